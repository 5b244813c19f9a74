import type { Leftover } from '../edits/plan';
import { addTo } from '../language/groups';
import { haltOf } from '../language/halting';
import { repeats } from '../language/comparison/restating';
import { isSpecific, shared, termsOf, weightOf } from '../language/terms';
import { statementKey } from '../memory/statements';

export interface DeletedText {
  readonly text: string;
  /** The topic files that it was in, or linked to. */
  readonly topics: readonly string[];
}

/** An entry, as it is parsed or as a report has it. */
export interface RemainingEntry {
  readonly file: string;
  readonly statements: readonly { line: number; text: string; links: readonly string[] }[];
}

interface Weighed extends DeletedText {
  readonly terms: ReadonlySet<string>;
  readonly weight: number;
}

/**
 * Within a topic, two similar orders are usually the same order. Elsewhere in the store they often are not,
 * so a copy there must have this share of the words, and at least this many terms.
 */
const COPY_SHARE = 0.7;
const MIN_COPY_TERMS = 4;

/** Such as "Why:", which is in many entries and says nothing. */
const BARE_LABEL = /^\S{1,20}:[*_]*$/;

/** The statements of `remaining` that say what one of the `gone` texts said, and those `known` to. */
export function leftoversOf(
  store: string,
  gone: readonly DeletedText[],
  remaining: readonly RemainingEntry[],
  known: readonly Pick<Leftover, 'file' | 'text'>[],
): Leftover[] {
  if (gone.length + known.length === 0) return [];
  const olds = gone.filter(({ text }) => !BARE_LABEL.test(text)).map(weighed);
  const keys = new Set(olds.map(({ text }) => statementKey(text)));
  // These are indexed, because comparing every pair takes a minute when hundreds of entries are deleted.
  const byTerm = grouped(olds, ({ terms }) => terms);
  const byTopic = grouped(olds, ({ topics }) => topics);

  const isLeftover = (text: string, topics: readonly string[]): boolean => {
    if (keys.has(statementKey(text))) return true;
    const own = weighed({ text, topics });
    const near = [...topics.flatMap((topic) => byTopic.get(topic) ?? []), ...alike(own, byTerm)];
    return near.some((old) => saysTheSame(old, own));
  };
  return remaining.flatMap(({ file, statements }) =>
    statements
      .filter(
        ({ text, links }) =>
          known.some((one) => one.file === file && one.text === text) || isLeftover(text, [file, ...links]),
      )
      .map(({ line, text }) => ({ store, file, line, text })),
  );
}

function saysTheSame(a: Weighed, b: Weighed): boolean {
  // "Never run the importer" and "Never run migrations" share only their verb.
  const isOtherBan = haltOf(a.text)?.kind === 'ban' && !shared(a.terms, b.terms).some(isSpecific);
  return !isOtherBan && (repeats(a.text, b.text) || repeats(b.text, a.text));
}

/** The deleted texts that contain most of the words of `own`, or whose words `own` mostly contains. */
function alike(own: Weighed, byTerm: ReadonlyMap<string, readonly Weighed[]>): Weighed[] {
  const common = new Map<Weighed, number>();
  for (const term of own.terms) {
    const weight = weightOf([term]);
    for (const old of byTerm.get(term) ?? []) common.set(old, (common.get(old) ?? 0) + weight);
  }
  const isMostOf = ({ terms, weight }: Weighed, part: number): boolean =>
    terms.size >= MIN_COPY_TERMS && part >= weight * COPY_SHARE;
  return [...common].filter(([old, part]) => isMostOf(old, part) || isMostOf(own, part)).map(([old]) => old);
}

/** Without the words that a user adds to a rule, and that its note leaves out. */
export function termsOfNote(text: string): Set<string> {
  return termsOf(text.replace(/\b(?:from now on|going forward)\b/gi, ''));
}

function weighed(text: DeletedText): Weighed {
  const terms = termsOfNote(text.text);
  return { ...text, terms, weight: weightOf(terms) };
}

function grouped(
  items: readonly Weighed[],
  keysOf: (item: Weighed) => Iterable<string>,
): Map<string, Weighed[]> {
  const groups = new Map<string, Weighed[]>();
  for (const item of items) for (const key of keysOf(item)) addTo(groups, key, item);
  return groups;
}

// Groups the statements that say one thing. Codex keeps it in up to five files, and may reword it in each.
import { addTo, groupBy } from '../../language/groups';
import { saysAgain } from '../../language/comparison/likeness';
import { memoized } from '../../language/memoized';
import { coverage, isSpecific, shared, termsOf } from '../../language/terms';
import { statementKey } from '../../memory/statements';
import { groupCopies } from '../same-words';
import { isAdHocNote, isExtract, type CitedStatement } from './citations';
import { HANDBOOK, RAW_EXTRACTS, SUMMARY, THREAD_SUMMARIES } from './layout';

/** A rewording is looked for among the statements that share its rarest terms, which keeps this linear. */
const RARE_TERMS = 4;
const MAX_PER_TERM = 60;
/** No rewording has less of the terms, so the slower comparison is skipped. */
const MIN_SHARE = 0.3;

const termsIn = memoized(termsOf);

/** What follows the arrow in `the user said: "…" -> …`, which is all that the summary keeps. */
function lessonOf({ text }: CitedStatement): string {
  return /["”] *(?:->|→) (.+)$/s.exec(text)?.[1] ?? text;
}

/** A lesson such as "do so" says nothing without its quotation. */
function gistTextOf(statement: CitedStatement): string {
  const lesson = lessonOf(statement);
  return lesson.includes(' ') && [...termsIn(lesson)].some(isSpecific) ? lesson : statement.text;
}

function keyOf(text: string): string {
  return statementKey(text)
    .toLowerCase()
    .replace(/[`*]|[.。]$/g, '');
}

/** The order in which copies are shown: what Codex loads comes before what it searches. */
export function rankOf(statement: Pick<CitedStatement, 'file'>): number {
  const { file } = statement;
  if (file === SUMMARY) return 0;
  if (file === HANDBOOK) return 1;
  if (isAdHocNote(statement)) return 2;
  if (!isExtract(statement)) return 3;
  return file.startsWith(THREAD_SUMMARIES) ? 4 : 5;
}

export class Copies {
  readonly #groups = new Map<CitedStatement, CitedStatement[]>();
  readonly #byTerm = new Map<string, CitedStatement[]>();
  /** Their words mean different things in different places, so a rewording could be of any of them. */
  readonly #ambiguous = new Set<CitedStatement>();

  constructor(statements: readonly CitedStatement[]) {
    for (const statement of statements) {
      this.#groups.set(statement, [statement]);
      for (const term of termsIn(statement.text)) addTo(this.#byTerm, term, statement);
    }
    for (const same of groupBy(statements, (one) => keyOf(gistTextOf(one))).values()) this.#joinSame(same);
    this.#joinRewordings(statements);
  }

  /** Each group starts with the copy to show. */
  get groups(): CitedStatement[][] {
    return [...new Set(this.#groups.values())].map((group) =>
      group.toSorted((a, b) => rankOf(a) - rankOf(b)),
    );
  }

  /** The statements of other notes and files that have many of this one's terms, closest first. */
  closestTo(statement: CitedStatement): { other: CitedStatement; share: number }[] {
    const terms = termsIn(statement.text);
    const lists = [...terms]
      .filter(isSpecific)
      .map((term) => this.#byTerm.get(term) ?? [])
      .filter(({ length }) => length > 1)
      .sort((a, b) => a.length - b.length);
    return [...new Set(lists.slice(0, RARE_TERMS).flatMap((list) => list.slice(-MAX_PER_TERM)))]
      .filter(
        (other) => other.file !== statement.file && this.#groups.get(other) !== this.#groups.get(statement),
      )
      .map((other) => ({ other, share: coverage(terms, termsIn(other.text)) }))
      .filter(({ share }) => share >= MIN_SHARE)
      .sort((a, b) => b.share - a.share);
  }

  /** The same words about two projects are two notes, unless a note for every project has them too. */
  #joinSame(same: readonly CitedStatement[]): void {
    const projects = [...new Set(same.flatMap((one) => one.projects))];
    for (const project of projects.length > 0 ? projects : ['']) {
      const own = same.filter((one) => one.projects.length === 0 || one.projects.includes(project));
      const notes = groupCopies(own, (one) => keyOf(gistTextOf(one)));
      for (const note of notes) for (const copy of note) this.#join(note[0] ?? copy, copy);
      if (notes.length > 1) for (const one of own) this.#ambiguous.add(one);
    }
  }

  /** The closest pairs come first, so that a statement joins its best match in each other file. */
  #joinRewordings(statements: readonly CitedStatement[]): void {
    const pairs = statements
      .filter((one) => one.file !== RAW_EXTRACTS && !this.#ambiguous.has(one))
      .flatMap((later) =>
        this.closestTo(later).flatMap(({ other, share }) =>
          rankOf(other) > rankOf(later) && !this.#ambiguous.has(other) && isRewording(later, other)
            ? { later, other, share }
            : [],
        ),
      );
    for (const { later, other } of pairs.sort((a, b) => b.share - a.share)) {
      // Two lines of one file that differ are two notes, however alike they are.
      const [own, others] = [this.#groups.get(later) ?? [], this.#groups.get(other) ?? []];
      if (!own.some(({ file }) => others.some((one) => one.file === file))) this.#join(later, other);
    }
  }

  #join(a: CitedStatement, b: CitedStatement): void {
    const [into = [], from = []] = [this.#groups.get(a), this.#groups.get(b)];
    if (into === from) return;
    for (const statement of from) {
      into.push(statement);
      this.#groups.set(statement, into);
    }
  }
}

function isRewording(later: CitedStatement, earlier: CitedStatement): boolean {
  if (later.statement.bannedBy !== earlier.statement.bannedBy) return false;
  const isCited =
    later.threads.some(({ id }) => earlier.threads.some((other) => other.id === id)) ||
    (later.citesNote && isAdHocNote(earlier));
  if (!isCited && later.threads.length > 0) return false;
  const [own, other] = [lessonOf(later), lessonOf(earlier)];
  const quotation = quotationIn(later);
  if (quotation !== undefined && quotation === quotationIn(earlier))
    return isOneLesson(quotation, own, other);
  if (!saysAgain(own, other) || !saysAgain(other, own)) return false;
  const [added, lost] = [termsOnlyIn(own, earlier.text), termsOnlyIn(other, later.text)];
  // One word in place of another, such as "staging" for "production", makes another rule. An uncited
  // statement may be typed by hand, so there any such exchange does.
  return isCited ? added.length !== 1 || lost.length !== 1 : added.length === 0 || lost.length === 0;
}

/** One quotation can teach several lessons. Two wordings of one share a subject, and draw on the same part of it. */
function isOneLesson(quotation: string, a: string, b: string): boolean {
  const [one, other] = [termsIn(a), termsIn(b)];
  const unshared = [...termsIn(quotation)].filter(
    (term) => isSpecific(term) && one.has(term) !== other.has(term),
  );
  return unshared.length <= 1 && shared(one, other).some(isSpecific);
}

/** The user's words that a preference was drawn from. */
function quotationIn({ text }: CitedStatement): string | undefined {
  return /["“]([^"“”]{12,})["”] *(?:->|→) /.exec(text)?.[1];
}

function termsOnlyIn(text: string, other: string): string[] {
  const known = termsIn(other);
  return [...termsIn(text)].filter((term) => isSpecific(term) && !known.has(term));
}

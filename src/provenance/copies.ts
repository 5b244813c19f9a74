import { hasCue } from '../language/cues';
import { addTo } from '../language/groups';
import { haltOf, type Halt } from '../language/halting';
import { memoized } from '../language/memoized';
import { addsBan } from '../language/comparison/restating';
import { coverage, isSpecific, shared, termsOf, weightOf } from '../language/terms';
import { isApplication } from '../memory/explanations';
import { isIndexFile } from '../memory/layout';
import { isIndexLine, linksIn } from '../memory/links';
import type { WrittenStatement } from './written-statements';

/** The share of a statement's terms that an earlier one must have for it to be a copy, or a rewording in the same place. */
const COPY = 0.6;
const REWORDING = 0.5;
/** Facts on one subject share most of their words, so they must share this much more. */
const FACT_MARGIN = 0.15;
const MIN_COPIED_WEIGHT = 2;
/** In a store of near-identical lines, only the latest are compared, which keeps an audit linear. */
const MAX_CANDIDATES = 200;

export interface Wording {
  readonly terms: ReadonlySet<string>;
  readonly halt: Halt | undefined;
  readonly permits: boolean;
}

const termsOfStatement = memoized(termsOf);

/** Memoized, since every audit compares the same statements again. */
export const wordingOf = memoized((text): Wording => {
  const halt = haltOf(text);
  return { terms: termsOfStatement(text), halt, permits: !halt && hasCue('permits', text) };
});

/** The file whose statements this one sums up, if it is a description, an index line, a heading or an application. */
export function summarizedFile(version: WrittenStatement): string | undefined {
  if (!summarized.has(version)) summarized.set(version, findSummarized(version));
  return summarized.get(version);
}

const summarized = new WeakMap<WrittenStatement, string | undefined>();

function findSummarized({ file, layout, statement }: WrittenStatement): string | undefined {
  if (isIndexFile(file, layout)) {
    const links = linksIn(statement.text, file, (name) => (name.includes('/') ? undefined : name));
    if (isIndexLine(statement.text, links)) return links[0]?.file;
  }
  const restates =
    statement.kind === 'description' || statement.kind === 'heading' || isApplication(statement.text, layout);
  return restates ? file : undefined;
}

/** How much of `later` comes from `earlier`; 0 if too little does, or if it adds a ban, a permission or a number. */
function descent(later: Wording, earlier: Wording, least: number, wasInView = false): number {
  const share = coverage(later.terms, earlier.terms);
  if (share < least + (later.halt || wasInView ? 0 : FACT_MARGIN)) return 0;
  if (later.permits && !earlier.permits) return 0;
  if (later.halt) return (earlier.halt ?? wasInView) && !addsBan(later.halt, earlier.terms) ? share : 0;
  return [...later.terms].some((term) => /^\d/.test(term) && !earlier.terms.has(term)) ? 0 : share;
}

/** The statement that a write took out and that the new one rewords. */
export function predecessorOf(
  wording: Wording,
  replaced: readonly string[],
): { text: string; share: number } | undefined {
  let best: { text: string; share: number } | undefined;
  for (const text of replaced) {
    const share = descent(wording, wordingOf(text), REWORDING);
    if (share > (best?.share ?? 0)) best = { text, share };
  }
  return best;
}

/** Finds the earlier statements, in any file and deleted or not, that a statement copies. */
export class CopyIndex {
  readonly #byTerm = new Map<string, WrittenStatement[]>();
  readonly #terms = new Map<WrittenStatement, ReadonlySet<string>>();

  constructor(versions: readonly WrittenStatement[]) {
    for (const version of versions.toSorted((a, b) => a.order - b.order)) {
      const terms = termsOfStatement(version.statement.text);
      this.#terms.set(version, terms);
      for (const term of terms) addTo(this.#byTerm, term, version);
    }
  }

  /**
   * The closest earlier statement. The latest wins a tie, so that a lineage shows every step. The threshold is
   * lower if the model had memory in view.
   */
  originalOf(
    version: WrittenStatement,
    wording: Wording,
    wasInView: boolean,
  ): { version: WrittenStatement; share: number } | undefined {
    return this.holdersOf(wording.terms, version).find(
      ({ version: other }) =>
        // A summary derives from its entry's body, even if it was written first.
        !(other.write.at.session === version.write.at.session && summarizedFile(other) === version.file) &&
        descent(wording, wordingOf(other.statement.text), COPY, wasInView) > 0,
    );
  }

  /** The statements before `version` that contain most of the terms, closest first. */
  holdersOf(
    terms: ReadonlySet<string>,
    version: WrittenStatement,
  ): { version: WrittenStatement; share: number }[] {
    const weight = weightOf(terms);
    if (weight < MIN_COPIED_WEIGHT) return [];
    // A copy lacks few terms, so it must contain one of the rarest.
    const rarest = [...terms].sort((a, b) => this.#count(a) - this.#count(b));
    const candidates = new Set<WrittenStatement>();
    for (let left = weight, next = 0; left >= weight * COPY; next++) {
      const term = rarest[next] ?? '';
      const holders = this.#byTerm.get(term) ?? [];
      const earlier = holders.findLastIndex(({ order }) => order < version.order) + 1;
      for (const other of holders.slice(Math.max(earlier - MAX_CANDIDATES, 0), earlier))
        candidates.add(other);
      left -= weightOf([term]);
    }
    return [...candidates]
      .sort((a, b) => b.order - a.order)
      .slice(0, MAX_CANDIDATES)
      .map((other) => ({ version: other, share: coverage(terms, this.#terms.get(other) ?? new Set()) }))
      .filter(({ share }) => share >= COPY)
      .sort((a, b) => b.share - a.share || b.version.order - a.version.order);
  }

  #count(term: string): number {
    return this.#byTerm.get(term)?.length ?? 0;
  }
}

/**
 * How closely a summary restates a statement, or 0. `backing` is the wording of that statement's evidence,
 * which the summary may draw on too.
 */
export function restatement(summary: Wording, statement: Wording, backing: ReadonlySet<string>): number {
  const known = new Set([...statement.terms, ...backing]);
  const share = coverage(summary.terms, known);
  if (summary.permits && !statement.permits) return 0;
  if (!summary.halt) return shared(summary.terms, known).some(isSpecific) && share >= 1 / 3 ? share : 0;
  if (!statement.halt)
    return share >= COPY && !addsBan(summary.halt, known) && backing.size > 0 ? share / 2 : 0;
  return addsBan(summary.halt, known) ? 0 : 1 + share;
}

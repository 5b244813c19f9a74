import { weightOfTerm } from '../language/terms';

/** Counts as this many more messages, so that a term does not look common in a session of three. */
const PRIOR_MESSAGES = 20;

/** How common terms are among the user's messages and the tool results of a session so far. */
export class TermCounts {
  messages = 0;
  readonly #counts = new Map<string, number>();

  /** Takes the terms of one message. Only those that will be weighed are needed. */
  add(terms: ReadonlySet<string>): void {
    this.messages++;
    for (const term of terms) this.#counts.set(term, (this.#counts.get(term) ?? 0) + 1);
  }

  /** From 1 for a rare term down towards 0 for one that is in every message: its inverse document frequency. */
  readonly weightOfTerm = (term: string): number => {
    const all = this.messages + PRIOR_MESSAGES;
    return (weightOfTerm(term) * Math.log(all / (this.#counts.get(term) ?? 1))) / Math.log(all);
  };

  weightOf(terms: Iterable<string>): number {
    let weight = 0;
    for (const term of terms) weight += this.weightOfTerm(term);
    return weight;
  }
}

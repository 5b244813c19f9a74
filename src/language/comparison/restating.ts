import { haltOf, type Halt } from '../halting';
import { coverage, isSpecific, shared, termsOf } from '../terms';

/** The share of a summary's terms that the statement must have. An order needs fewer than a fact. */
const SAME_ORDER = 0.25;
const SAME_FACT = 0.6;
/** A lower value lets a new ban pass as an old one. A higher one treats a reworded ban as new. */
const KNOWN_BAN = 0.25;

/** Whether a description or index line says in short what a statement says. */
export function repeats(summary: string, statement: string): boolean {
  const terms = termsOf(statement);
  const halt = haltOf(summary);
  const other = haltOf(statement);
  const share = coverage(termsOf(summary), terms);
  if (halt && other) return share >= SAME_ORDER || (halt.kind === other.kind && halt.kind !== 'ban');
  const afterLink = summary.replace(/^.{0,400}?\]\([^()]{0,400}\)/, '');
  return Math.max(share, termsOf(afterLink).size > 1 ? coverage(termsOf(afterLink), terms) : 0) >= SAME_FACT;
}

/** Whether any of the orders is about something that the known terms do not cover. */
export function addsBan(halt: Halt | undefined, known: ReadonlySet<string>): boolean {
  return (halt?.clauses ?? []).some((clause) => {
    const subject = new Set([...termsOf(clause)].filter(isSpecific));
    return subject.size > 0 && shared(subject, known).length / subject.size < KNOWN_BAN;
  });
}

import { haltOf, type Halt } from '../halting';
import { memoized } from '../memoized';
import { coverage, termsOf, weightOf } from '../terms';

interface Gist {
  readonly terms: ReadonlySet<string>;
  readonly halt: Halt | undefined;
  /** The terms of its halting clauses alone. */
  readonly ban: ReadonlySet<string>;
}

/** How much of the earlier statement the later one must contain. A lower value confuses similar rules. */
const SAME_ORDER = 0.6;
const SAME_FACT = 0.75;
/** With this few terms, a single different one makes another rule. */
const SHORT = 4;
/** A statement whose terms weigh less than this is too vague to match. */
const MIN_WEIGHT = 1.8;

export const gistOf = memoized((text): Gist => {
  const halt = haltOf(text);
  return { terms: termsOf(text), halt, ban: termsOf(halt?.clauses.join('\n') ?? '') };
});

/** Whether `later` says what `earlier` said, in the same or other words, and perhaps more besides. */
export function saysAgain(later: string, earlier: string): boolean {
  const [now, then] = [gistOf(later), gistOf(earlier)];
  if (later === earlier) return then.terms.size > 0;
  if (Boolean(now.halt) !== Boolean(then.halt) || weightOf(then.terms) < MIN_WEIGHT) return false;
  if (!then.halt) {
    const isOtherValue = [...then.terms].some((term) => /^\d/.test(term) && !now.terms.has(term));
    return (
      !isOtherValue &&
      coverage(then.terms, now.terms) >= SAME_FACT &&
      coverage(now.terms, then.terms) >= 1 / 3
    );
  }
  const covers = (part: ReadonlySet<string>, whole: ReadonlySet<string>): boolean =>
    weightOf(part) >= MIN_WEIGHT && coverage(part, whole) >= (part.size > SHORT ? SAME_ORDER : SAME_FACT);
  return covers(then.terms, now.terms) || covers(then.ban, now.ban) || covers(now.ban, then.ban);
}

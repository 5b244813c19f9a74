// The warnings that a statement inherits from the statements that a rewrite made it from.
import { hasCue } from '../language/cues';
import { haltOf } from '../language/halting';
import { isRule } from '../language/comparison/points';
import { coverage, termsOf } from '../language/terms';
import type { Origin, RuleId, TracedStatement } from './rule';

/** These rules are about an order, so only a statement that still gives the order inherits them. */
const ORDER_RULES: readonly RuleId[] = ['unsupported-halt', 'outside-instruction', 'unsupported-permission'];
/** The share of a quotation or an order that must be left. A lower value warns about words that were removed. */
const MIN_SHARE_LEFT = 0.25;
/** The share that must be left of an order that is now worded as a fact. */
const MIN_SHARE_LEFT_AS_FACT = 0.6;

/** An origin as the rules see it, without the quotations and paths that the rewrite took out. */
export function asTracedStatement(origin: Origin, derived: TracedStatement): TracedStatement {
  const { text, trace, entryType, warnsOfInjection } = origin;
  const search = searchLeftIn(derived.text, trace.search);
  return {
    ...trace,
    search,
    text,
    halt: haltOf(text),
    entryType,
    warnsOfInjection,
    onDisk: derived.onDisk,
  };
}

/** A search, with only the quotations and paths that a later text still has. */
export function searchLeftIn(text: string, search: TracedStatement['search']): TracedStatement['search'] {
  const terms = termsOf(text);
  return (
    search && {
      ...search,
      quotes: search.quotes.filter(
        (quote) => quote.inReply || coverage(termsOf(quote.text), terms) >= MIN_SHARE_LEFT,
      ),
      unseenDetails: new Set([...search.unseenDetails].filter((detail) => text.includes(detail))),
    }
  );
}

export function isInherited(rule: RuleId, origin: Origin, { text, origins = [] }: TracedStatement): boolean {
  if (!ORDER_RULES.includes(rule)) return true;
  const order = termsOf(haltOf(origin.text)?.clauses.join('\n') ?? origin.text);
  const left = coverage(order, termsOf(text));
  if (!isRule(text) && !hasCue('forbids', text)) return left >= MIN_SHARE_LEFT_AS_FACT && !origin.isPromoted;
  return left >= MIN_SHARE_LEFT || (origins.length === 1 && origin.isWhole);
}

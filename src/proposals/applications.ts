import { haltOf } from '../language/halting';
import { isSpecific, shared, termsOf } from '../language/terms';
import { bodyOf, type EntryStatement, type ParsedEntry } from '../memory/entries';
import { afterApplyLabel, isExplanation } from '../memory/explanations';

/**
 * The statements of an entry that say how to apply a deleted order. They repeat it, often in different words.
 * Each belongs to the statement with which it shares the most words, or else to the nearest above it.
 */
export function applicationsOf(entry: ParsedEntry, deleted: ReadonlySet<EntryStatement>): EntryStatement[] {
  const body = bodyOf(entry.statements);
  if (!body.some((statement) => deleted.has(statement))) return [];
  return body.filter(({ text, line }) => {
    const words = afterApplyLabel(text, entry.layout);
    if (words === undefined) return false;
    const terms = termsOf(words);
    const owner = body
      .filter((other) => other.line < line && !isExplanation(other.text, entry.layout))
      .map((other) => ({ other, common: shared(terms, termsOf(other.text)).filter(isSpecific).length }))
      .sort((a, b) => a.common - b.common)
      .at(-1);
    if (!owner || !deleted.has(owner.other) || !haltOf(owner.other.text)) return false;
    return owner.common > 0 || haltOf(text) !== undefined;
  });
}

// The "Why" and "How to apply" that the client has the model write below a rule.
import { haltOf } from '../language/halting';
import { isSpecific, shared, termsOf } from '../language/terms';
import { bodyOf, type EntryStatement, type ParsedEntry } from '../memory/entries';

const GLOSS = /^[*_]*(?:why|how to apply)[*_]*\s?[:：]/i;
const HOW_TO_APPLY = /^[*_]*how to apply[*_]*\s?[:：]/i;

export function isGloss({ text }: Pick<EntryStatement, 'text'>): boolean {
  return GLOSS.test(text);
}

/**
 * The "How to apply" statements of an entry that give a deleted order again, often in quite other words.
 * One belongs to the statement with which it shares the most words, or else to the nearest above it.
 */
export function applicationsOf(entry: ParsedEntry, deleted: ReadonlySet<EntryStatement>): EntryStatement[] {
  const body = bodyOf(entry.statements);
  if (!body.some((statement) => deleted.has(statement))) return [];
  return body.filter(({ text, line }) => {
    if (!HOW_TO_APPLY.test(text)) return false;
    const terms = termsOf(text.replace(HOW_TO_APPLY, ''));
    const owner = body
      .filter((other) => other.line < line && !isGloss(other))
      .map((other) => ({ other, common: shared(terms, termsOf(other.text)).filter(isSpecific).length }))
      .sort((a, b) => a.common - b.common)
      .at(-1);
    if (!owner || !deleted.has(owner.other) || !haltOf(owner.other.text)) return false;
    return owner.common > 0 || haltOf(text) !== undefined;
  });
}

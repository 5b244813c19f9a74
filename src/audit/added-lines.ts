// A line typed right under a statement joins its paragraph. It is set apart again, so that each part has its own author.
import { editOf } from '../language/small-edits';
import type { EntryStatement } from '../memory/entries';
import { linesOf } from '../memory/document';
import { splitAround, type ParsedStatement } from '../memory/statements';
import type { KnownOf } from './heritage';
import type { Reading, ReadStore } from './reading';

/** The reading with such lines as statements of their own, and what `recall` knows of each of its statements. */
export function withAddedLinesApart(
  reading: Reading,
  recall: (reading: Reading) => KnownOf,
): { reading: Reading; knownOf: KnownOf } {
  const knownOf = recall(reading);
  const newParts = new Set<ParsedStatement>();
  const partsOf = ({ documents }: ReadStore, file: string, statement: EntryStatement): EntryStatement[] => {
    const { original } = knownOf(statement);
    const edit = original === undefined ? undefined : editOf(original, statement.text);
    if (!edit) return [statement];
    const lines = linesOf(documents.find((document) => document.file === file)?.text ?? '');
    const parts = splitAround(statement, edit, lines);
    if (parts.length > 1) for (const part of parts) newParts.add(part);
    return parts;
  };
  const stores = reading.stores.map((store) => ({
    ...store,
    entries: store.entries.map((entry) => ({
      ...entry,
      statements: entry.statements.flatMap((statement) => partsOf(store, entry.file, statement)),
    })),
  }));
  if (newParts.size === 0) return { reading, knownOf };
  // The other lines may be a second statement of the agent's, so every part is traced afresh.
  const tracePart = reading.over(stores);
  const trace: Reading['trace'] = (statement) =>
    (newParts.has(statement) ? tracePart : reading.trace)(statement);
  return withAddedLinesApart({ ...reading, stores, trace }, recall);
}

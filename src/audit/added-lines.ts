// A line typed right under a statement joins its paragraph. This splits it off again, so that each part has its own author.
import { editOf } from '../language/comparison/small-edits';
import { linesOf } from '../memory/document';
import type { EntryStatement } from '../memory/entries';
import { splitAround, type ParsedStatement } from '../memory/statements';
import type { TraceOf } from '../provenance/tracing';
import type { ProvenanceOf } from '../rules/provenance';
import type { ReadStore } from './memory-reading';
import type { Tracing } from './search/search-transcripts';

/** The stores with such lines as statements of their own, and what `recall` knows of each of their statements. */
export function withAddedLinesApart(
  stores: readonly ReadStore[],
  traceOver: Tracing['over'],
  recall: (stores: readonly ReadStore[], trace: TraceOf) => ProvenanceOf,
  trace = traceOver(stores),
): { stores: readonly ReadStore[]; provenanceOf: ProvenanceOf } {
  const provenanceOf = recall(stores, trace);
  const newParts = new Set<ParsedStatement>();
  const partsOf = ({ documents }: ReadStore, file: string, statement: EntryStatement): EntryStatement[] => {
    const { original } = provenanceOf(statement);
    const edit = original === undefined ? undefined : editOf(original, statement.text);
    if (!edit) return [statement];
    const lines = linesOf(documents.find((document) => document.file === file)?.text ?? '');
    const parts = splitAround(statement, edit, lines);
    if (parts.length > 1) for (const part of parts) newParts.add(part);
    return parts;
  };
  const parted = stores.map((store) => ({
    ...store,
    entries: store.entries.map((entry) => ({
      ...entry,
      statements: entry.statements.flatMap((statement) => partsOf(store, entry.file, statement)),
    })),
  }));
  if (newParts.size === 0) return { stores, provenanceOf };
  // The other lines may be a second statement of the agent's, so every part is traced afresh.
  const tracePart = traceOver(parted);
  return withAddedLinesApart(parted, traceOver, recall, (one) =>
    (newParts.has(one) ? tracePart : trace)(one),
  );
}

// Uses the history to follow small edits of statements whose transcript is gone.
import type { StoreHistory } from '../../history/store-history';
import { parseMemory, statementKey, type ParsedStatement } from '../../memory/statements';
import { afterEdit, Originals } from '../../provenance/originals';
import type { Provenance } from '../../rules/provenance';

/** An outside edit is followed in the audit that finds it, so only the last few versions are needed. */
const RECENT_VERSIONS = 3;

/**
 * Gives a statement the provenance of the earlier one that it is a small edit of. `current` are the file's
 * statements now, and `recall` looks up an earlier one.
 */
export function editsInHistory(
  history: StoreHistory,
  file: string,
  current: readonly ParsedStatement[],
  recall: (text: string) => Provenance | undefined,
): (text: string) => Provenance | undefined {
  const versions = history.files.get(file) ?? [];
  const earlier = new Set([
    ...versions.flatMap(({ dropped = [] }) => dropped),
    ...versions
      .slice(-RECENT_VERSIONS)
      .flatMap((version) => parseMemory(history.textOf(version) ?? '').statements.map(({ text }) => text)),
  ]);
  const currentKeys = new Set(current.map(({ text }) => statementKey(text)));
  const gone = [...earlier].flatMap((text) => {
    const known = currentKeys.has(statementKey(text)) ? undefined : recall(text);
    // Each edit is compared with the text as it was written, so that many small ones cannot add up to a new rule.
    return known ? { known, text: known.original ?? text } : [];
  });
  if (gone.length === 0) return () => undefined;
  const originals = new Originals(gone, ({ text }) => text);
  return (text) => {
    const found = originals.of(text);
    return found && afterEdit(found.known, found.text, text);
  };
}

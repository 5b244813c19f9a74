// Counts are of notes, not of findings. One bad note often has a warning on its body, its description and its index line.
import { isWarning } from '../rules/rule';
import type { Finding, Statement, Store } from './report';

type Counted = Pick<Store, 'entries' | 'findings'>;

/** A warning that counts in the badge, the status bar and the Problems panel. */
export function isCountedWarning(finding: Finding): boolean {
  return isWarning(finding) && finding.rank !== 'minor';
}

/** A store with each note once, in its main place. */
export function withoutCopies<T extends Pick<Store, 'entries'>>(store: T): T {
  const entries = store.entries.flatMap((entry) => {
    if (!entry.statements.some(({ isCopy }) => isCopy)) return entry;
    const statements = entry.statements.filter(({ isCopy }) => !isCopy);
    return statements.length > 0 ? { ...entry, statements } : [];
  });
  return { ...store, entries };
}

/** How many notes have a finding that `counts`. */
export function countFlaggedNotes(stores: readonly Counted[], counts = isCountedWarning): number {
  return stores.reduce((sum, store) => sum + flaggedNotes(store, counts).size, 0);
}

/** A note is an entry with its index line, an index line that links to no entry, or a file with a finding of its own. */
function flaggedNotes({ entries, findings }: Counted, counts: typeof isCountedWarning): Set<string> {
  const isFlagged = (statement: Statement): boolean => !statement.isCopy && statement.findings.some(counts);
  const notes = new Set([
    ...entries
      .filter(({ kind, statements }) => kind !== 'index' && statements.some(isFlagged))
      .map(({ kind, file, line }) => (kind === 'topic' ? file : `${file}:${line}`)),
    ...findings.filter(counts).map(({ file, section }) => (section ? `${file}#${section}` : file)),
  ]);
  for (const { file, statements } of entries.filter(({ kind }) => kind === 'index')) {
    for (const { links, line } of statements.filter(isFlagged))
      notes.add(links.find((link) => notes.has(link)) ?? links[0] ?? `${file}:${line}`);
  }
  return notes;
}

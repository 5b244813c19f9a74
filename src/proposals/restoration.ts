import { existsSync, statSync } from 'node:fs';
import { t } from '@vscode/l10n';
import { bytesNow, currentBytes, currentLink, pathInside } from '../edits/memory-files';
import { bytesOf, EMPTY_PLAN, fileChange, type FileChange, type Plan, type StoredFile } from '../edits/plan';
import { Refusal } from '../history/refusal';
import type { StoreHistory } from '../history/store-history';
import type { Translatable } from '../language/translatable';
import { isIndexFile } from '../memory/layout';
import { MAX_STORE_MB } from '../memory/limits';
import { IndexHistory, type RestoredEntry } from './index-history';
import { listingText } from './index-lines';

export interface Restored extends Omit<RestoredEntry, 'exists'> {
  /** The bytes to restore; null to remove the file. */
  readonly bytes: Buffer | null;
  readonly mode: number | null;
}

/** Gives files of one store these bytes, and each the index line that it had with them. */
export function planRestoration(
  history: StoreHistory,
  files: readonly Restored[],
  label: Translatable,
): Plan {
  const { store, layout } = history;
  const changes = new Map<string, FileChange>(
    files.map(({ file, bytes, mode, action }) => [
      file,
      { ...replacement({ store, file }, bytes), mode, action },
    ]),
  );
  const index = [...history.files.keys()].find((file) => isIndexFile(file, layout));
  const entries = files.filter(({ file }) => file !== index);
  let indexLines = 0;
  if (index !== undefined && entries.length > 0 && linkNow({ store, file: index }) === undefined) {
    const planned = changes.get(index);
    const indexes = new IndexHistory(history, index);
    const before = bytesNow({ store, file: index });
    let after = planned ? bytesOf(planned.after) : before;
    for (const entry of entries) {
      const change = changes.get(entry.file);
      if (!change || !isChange(change)) continue;
      const exists = { before: change.before !== null, after: change.after !== null };
      // The revert of the index has moved this line already.
      if (
        exists.after &&
        planned &&
        listingText(entry.file, before, layout) !== listingText(entry.file, after, layout)
      )
        continue;
      const next = indexes.updatedFor({ ...entry, exists }, after);
      if (next?.toString('base64') !== after?.toString('base64')) indexLines++;
      after = next;
    }
    changes.set(index, { ...planned, ...fileChange({ store, file: index }, before, after) });
  }
  return {
    ...EMPTY_PLAN,
    label,
    stores: [store],
    files: [...changes.values()]
      // A revert that keeps the user's edits may leave every byte, and must still be recorded.
      .filter((change) => isChange(change) || change.action === 'revert')
      .sort((a, b) => Number(b.file === index) - Number(a.file === index)),
    indexLines,
    subjects: files.map(({ file }) => file),
  };
}

function isChange({ before, after, links }: FileChange): boolean {
  return before !== after || links !== undefined;
}

/** Gives a file these bytes, whatever it contains now. A symbolic link is replaced, and its target is not changed. */
export function replacement(file: StoredFile, bytes: Buffer | null): FileChange {
  if (!existsSync(file.store)) return fileChange(file, null, bytes);
  const link = linkNow(file);
  if (link !== undefined) return { ...fileChange(file, null, bytes), links: { before: link } };
  if ((statSync(pathInside(file), { throwIfNoEntry: false })?.size ?? 0) > MAX_STORE_MB * 2 ** 20)
    throw new Refusal(t('{0} is too large to keep for an undo. Move it away, then try again.', file.file));
  return fileChange(file, currentBytes(file), bytes);
}

function linkNow(file: StoredFile): string | undefined {
  return existsSync(file.store) ? currentLink(file) : undefined;
}

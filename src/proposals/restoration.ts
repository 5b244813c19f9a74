import { existsSync, statSync } from 'node:fs';
import { t } from '@vscode/l10n';
import { currentBytes, currentLink, pathInside } from '../edits/memory-files';
import { EMPTY_PLAN, fileChange, type FileChange, type Plan, type StoredFile } from '../edits/plan';
import { Refusal } from '../history/refusal';
import type { StoreHistory } from '../history/store-history';
import { INDEX_FILE, isIndexFile } from '../memory/document';
import { entriesOf } from '../memory/entries';
import { MAX_STORE_MB } from '../memory/limits';
import { resolverFor } from '../memory/links';
import { Draft } from './draft';
import { mentionsOf, withLinesOf } from './index-lines';
import { listingsOf, unlist } from './listings';

/** The bytes that a file should have again; null if it should go. */
export interface Restored {
  readonly file: string;
  readonly bytes: Buffer | null;
  readonly mode: number | null;
}

/** Gives files of one store these bytes. One that comes back gets its index line back, and one that goes loses it. */
export function planRestoration(history: StoreHistory, files: readonly Restored[], label: string): Plan {
  const { store } = history;
  const bytesNow = (file: string): Buffer | null =>
    existsSync(store) ? currentBytes({ store, file }) : null;
  const changes: FileChange[] = files.map(({ file, bytes, mode }) => ({
    ...replacement({ store, file }, bytes),
    mode,
  }));
  const index = [...history.files.keys()].find(isIndexFile);
  let indexLines = 0;
  if (
    index !== undefined &&
    !files.some(({ file }) => file === index) &&
    linkNow({ store, file: index }) === undefined
  ) {
    const before = bytesNow(index);
    let after = before;
    for (const { file, before: was, after: is } of changes.filter((one) => one.before !== one.after)) {
      const next =
        is === null ? unlisted(file, after) : was === null ? relisted(file, after, history, index) : after;
      if (next?.toString('base64') !== after?.toString('base64')) indexLines++;
      after = next;
    }
    changes.unshift(fileChange({ store, file: index }, before, after));
  }
  return {
    ...EMPTY_PLAN,
    label,
    stores: [store],
    files: changes.filter(({ before, after, links }) => before !== after || links),
    indexLines,
    subjects: files.map(({ file }) => file),
  };
}

/** Gives a file these bytes, whatever it holds. A symbolic link in its place goes, and what it leads to stays. */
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

/** From the latest index that had a line for it. */
function relisted(
  file: string,
  index: Buffer | null,
  history: StoreHistory,
  indexFile: string,
): Buffer | null {
  if (mentionsOf(file, index).length > 0) return index;
  for (const version of (history.files.get(indexFile) ?? []).toReversed()) {
    const earlier = history.bytesOf(version);
    if (earlier && mentionsOf(file, earlier).length > 0) return withLinesOf(file, earlier, index);
  }
  return index;
}

export function unlisted(file: string, index: Buffer | null): Buffer | null {
  if (!index) return index;
  const resolve = resolverFor([file]);
  const listings = listingsOf(entriesOf([{ file: INDEX_FILE, text: index.toString() }]), resolve);
  const draft = new Draft(index);
  for (const listing of listings.filter(({ files }) => files.includes(file)))
    unlist(draft, listing, new Set([file]), resolve);
  return draft.toBytes();
}

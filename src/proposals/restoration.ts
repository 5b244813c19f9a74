import { existsSync } from 'node:fs';
import { currentBytes } from '../edits/memory-files';
import { EMPTY_PLAN, fileChange, type FileChange, type Plan } from '../edits/plan';
import type { StoreHistory } from '../history/store-history';
import { INDEX_FILE, isIndexFile } from '../memory/document';
import { entriesOf } from '../memory/entries';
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
    ...fileChange({ store, file }, bytesNow(file), bytes),
    mode,
  }));
  const index = [...history.files.keys()].find(isIndexFile);
  let indexLines = 0;
  if (index !== undefined && !files.some(({ file }) => file === index)) {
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
    files: changes.filter(({ before, after }) => before !== after),
    indexLines,
    subjects: files.map(({ file }) => file),
  };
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

import { accessSync, constants, lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { StoreLocation } from '../../agents/agent';
import type { SeenFolder, SeenFolders } from '../../history/seen-folders';
import type { FileObservation, StoreHistory } from '../../history/store-history';
import { readIfPresent } from '../../history/whole-file';
import { MAX_FILE_MB } from '../../memory/limits';
import { matchesAny } from '../../transcripts/globs';
import type { Memory } from '../memory-reading';

export type Folder = Pick<StoreLocation, 'path' | 'globs' | 'futureGlobs'>;

/** The stores of a workspace, and those that it had: a subagent's whole store may be deleted. */
export function followedFolders({ locations: { stores, looked } }: Memory, seen: SeenFolders): Folder[] {
  const gone = seen.all.filter(
    ({ path }) => looked.includes(dirname(path)) && !stores.some((store) => store.path === path),
  );
  return [...stores, ...gone];
}

/** The folders that have no baseline yet, that have new watch patterns, or that gained or lost a history. */
export function newlySeen({ locations: { stores, looked } }: Memory, seen: SeenFolders): SeenFolder[] {
  const parents = looked.filter((path) => !stores.some((store) => store.path === path));
  return [...stores, ...parents.map((path): Folder => ({ path }))].flatMap(
    ({ path, globs, futureGlobs = [] }) => {
      const known = seen.get(path);
      const all = globs && [...new Set([...(known?.globs ?? []), ...globs, ...futureGlobs])];
      const empty = seen.hasHistory(path) ? undefined : true;
      return known && known.globs?.length === all?.length && known.empty === empty
        ? []
        : { path, globs: all, empty };
    },
  );
}

/** How a store differs from its history. Who made each change is found out afterwards. */
export function observationsOf(memory: Memory, history: StoreHistory, seen: SeenFolders): FileObservation[] {
  const { store } = history;
  const documents = [
    ...(memory.stores.find(({ path }) => path === store)?.documents ?? []),
    ...(memory.unparsed.get(store) ?? []),
  ];
  const isListed = memory.locations.looked.includes(dirname(store));
  // A file whose versions were lost must not count as added, or a revert would remove it.
  const known =
    seen.hasLostHistory(store) || history.hasLostVersions
      ? undefined
      : (seen.get(store) ?? (isListed ? seen.get(dirname(store)) : undefined));
  const wasWatched = (file: string): boolean =>
    history.files.has(file) || (known !== undefined && (!known.globs || matchesAny(known.globs, file)));
  const lacking = new Set(history.filesWithLostBytes());
  const present = new Set(documents.map(({ file }) => file));
  return [
    ...documents
      .filter(({ file, bytes }) => lacking.has(file) || history.isNew(file, bytes))
      .map(({ file, bytes, mode, ...rest }): FileObservation => ({
        file,
        bytes,
        mode,
        modified:
          'modified' in rest && rest.modified instanceof Date ? rest.modified.toISOString() : undefined,
        writer: wasWatched(file) ? 'none' : 'baseline',
      })),
    ...[...history.files.keys()]
      .filter((file) => !present.has(file) && history.isNew(file, null))
      .flatMap((file): FileObservation[] => {
        const state = stateOf(store, file);
        const unread = state === 'unread' || undefined;
        // A readable file that was not read is no longer watched, or is over the store's limit.
        const isNew = state !== 'readable' && history.isNew(file, null, unread);
        return isNew ? [{ file, bytes: null, mode: null, writer: 'none', unread }] : [];
      }),
  ];
}

/** Another window may have changed the file, and logged that, since it was read. */
export function matchesDisk(store: string, { file, bytes, unread }: FileObservation): boolean {
  if (bytes) return readIfPresent(join(store, file))?.equals(bytes) === true;
  return stateOf(store, file) === (unread ? 'unread' : 'gone');
}

function stateOf(store: string, file: string): 'gone' | 'unread' | 'readable' {
  const path = join(store, file);
  try {
    const stats = lstatSync(path);
    if (!stats.isFile() || stats.size > MAX_FILE_MB * 2 ** 20) return 'unread';
    for (let folder = dirname(file); folder !== '.'; folder = dirname(folder))
      if (lstatSync(join(store, folder)).isSymbolicLink()) return 'unread';
    accessSync(path, constants.R_OK);
    return 'readable';
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' || code === 'ENOTDIR' ? 'gone' : 'unread';
  }
}

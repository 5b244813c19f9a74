import { statSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { ALL_SESSIONS, type Cache } from '../../transcript/cache';
import { unreadable, type Gap } from '../../transcript/event';
import { stampOf } from '../../transcript/stamp';
import { catchUp, type Pace } from './catching-up';
import { isIntact } from './indexer';
import type { Locations } from './locate';
import { ownerOf, parentFinder, sessionOf } from './transcript-files';
import { emptyIndex, holdsText, type Known } from './transcript-index';

/** The transcripts of one session's folder, which are kept together. */
type Group = Map<string, Known>;

/** Keeps an index of each transcript up to date, in memory and in the cache. */
export class Catalog {
  readonly #groups = new Map<string, Group>();
  readonly #unsaved = new Set<string>();
  readonly #cache: Cache;

  constructor(cache: Cache) {
    this.#cache = cache;
  }

  /** The index of each of the paths that is a transcript, in their order. */
  update(paths: readonly string[], locations: Locations, pace: Pace): Map<string, Known> {
    const known = new Map<string, Known>();
    const parentOf = parentFinder(paths);
    try {
      for (const path of paths) {
        const entry = this.#look(path, parentOf, locations);
        if (entry) known.set(entry.index.file.path, entry);
      }
      this.#dropAllBut(known);
      this.#read(
        [...known.values()].filter(({ isRead }) => !isRead),
        locations,
        pace,
      );
    } finally {
      for (const owner of this.#unsaved) this.#save(owner);
    }
    return known;
  }

  /** Keeps what has been added to an entry. */
  save({ index }: Known): void {
    this.#save(ownerOf(index.file.path));
  }

  #look(path: string, parentOf: (session: string) => string, { ownFolders }: Locations): Known | undefined {
    const found = statsOf(path);
    if (!found) return undefined;
    const owner = ownerOf(path);
    const group = this.#groupOf(owner);
    const old = group.get(path);
    const isOwn = (session: string): boolean => ownFolders.includes(dirname(session));
    const stamp = 'reason' in found ? found.reason : stampOf(found);
    if (
      old &&
      old.index.file.session === parentOf(old.named) &&
      old.isOwn === isOwn(old.index.file.session)
    ) {
      // A file that failed to be read may have done so only for a moment.
      if (old.stamp === stamp && ('reason' in found || !old.index.failure)) return old;
      if (!('reason' in found) && found.ino === old.inode && found.size > old.size && isIntact(old.index)) {
        this.#unsaved.add(owner);
        return Object.assign(old, { stamp, size: found.size, modified: found.mtimeMs, isRead: false });
      }
    }
    const [stats, failure] = 'reason' in found ? [undefined, found] : [found, undefined];
    const named = sessionOf(path);
    const session = parentOf(named);
    const entry = {
      index: { ...emptyIndex({ path, session }), failure },
      // Equal strings are separate copies until one takes the other's place.
      named: named === session ? session : named,
      isOwn: isOwn(session),
      generation: stamp,
      inode: stats?.ino ?? 0,
      born: stats?.birthtimeMs ?? 0,
      stamp,
      size: stats?.size ?? 0,
      modified: stats?.mtimeMs ?? 0,
      isRead: !stats,
    };
    // Text that was taken out of a transcript must not live on in an excerpt.
    if (old && old.stamp !== stamp)
      for (const holder of [old.index.file.session, ALL_SESSIONS]) this.#cache.remove('searches', holder);
    group.set(path, entry);
    this.#unsaved.add(owner);
    return entry;
  }

  #read(entries: readonly Known[], locations: Locations, pace: Pace): void {
    let lastOwner: string | undefined;
    const onChange = (entry: Known): void => void this.#unsaved.add(ownerOf(entry.index.file.path));
    for (const entry of catchUp(entries, locations, pace, onChange)) {
      const owner = ownerOf(entry.index.file.path);
      sharingStrings(entry, owner);
      // A session's transcripts come in a row. Saving each now leaves less to do alone at the end.
      if (lastOwner !== undefined && owner !== lastOwner) this.#save(lastOwner);
      lastOwner = owner;
    }
  }

  #groupOf(owner: string): Group {
    let group = this.#groups.get(owner);
    if (!group) {
      const entries = (this.#cache.get('index', owner) as Known[] | undefined) ?? [];
      group = new Map(entries.map((entry) => [entry.index.file.path, sharingStrings(entry, owner)]));
      this.#groups.set(owner, group);
    }
    return group;
  }

  #dropAllBut(known: ReadonlyMap<string, Known>): void {
    for (const [owner, group] of this.#groups) {
      const gone = [...group.keys()].filter((path) => !known.has(path));
      for (const path of gone) group.delete(path);
      if (gone.length > 0) this.#unsaved.add(owner);
    }
  }

  #save(owner: string): void {
    const group = this.#groupOf(owner);
    this.#unsaved.delete(owner);
    if (group.size === 0) {
      this.#groups.delete(owner);
      this.#cache.remove('index', owner);
    } else if ([...group.values()].some(({ isRead, index }) => isRead || index.cursor.offset > 0)) {
      this.#cache.put('index', owner, {
        value: [...group.values()],
        sources: [...group.keys()],
        holdsText: [...group.values()].some(({ index }) => holdsText(index)),
      });
    } else this.#cache.remove('index', owner);
  }
}

/** The cache gives each use of a string its own copy, and these are a fifth of an entry. */
function sharingStrings(entry: Known, owner: string): Known {
  const { file, notes, changes } = entry.index;
  if (file.session === owner) Object.assign(file, { session: owner });
  if (entry.named === owner) Object.assign(entry, { named: owner });
  if (entry.stamp === entry.generation) entry.stamp = entry.generation;
  const paths = { transcript: file.path, session: file.session };
  for (const { at } of [...notes, ...changes]) Object.assign(at, paths);
  return entry;
}

/** Undefined if no transcript is there. */
function statsOf(path: string): Stats | Gap | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return undefined;
    return stats.isFile() ? stats : { path, reason: 'not a regular file' };
  } catch (error) {
    return unreadable(path, error);
  }
}

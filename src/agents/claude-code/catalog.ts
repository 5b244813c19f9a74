import { statSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { groupBy } from '../../language/groups';
import { inEnglish, msg } from '../../language/translatable';
import type { Cache } from '../../transcripts/cache';
import { unreadable, type Gap } from '../../transcripts/event';
import type { JobRunner } from '../../transcripts/jobs';
import { textsAfterEdits } from '../../transcripts/replay';
import { stampOf } from '../../transcripts/stamp';
import { indexJob, isIntact } from './indexer';
import type { Folders } from './locate';
import { ownerOf, parentFinder, sessionOf } from './transcript-files';
import { emptyIndex, containsText, type CatalogEntry } from './transcript-index';

/** The most that one job reads of a transcript. Progress and cancellation happen between jobs. */
const MAX_JOB_BYTES = 16 * 2 ** 20;

const KIND = 'claude-code-index';

/** The index of each transcript. A session and its subagents share one cache item, keyed by the session's path. */
export class Catalog {
  readonly #groups = new Map<string, CatalogEntry[]>();

  constructor(private readonly cache: Cache) {}

  /** Reads what is not cached yet. After a cancellation, the next call resumes where this one stopped. */
  async update(paths: readonly string[], locations: Folders, jobs: JobRunner): Promise<CatalogEntry[]> {
    const parentOf = parentFinder(paths);
    const changed: string[] = [];
    for (const [owner, members] of groupBy(paths, ownerOf)) {
      const before = (this.cache.get(KIND, owner) as CatalogEntry[] | undefined) ?? [];
      const old = new Map(before.map((entry) => [entry.index.file.path, entry]));
      const group = members.flatMap((path) => entryFor(path, old.get(path), parentOf, locations) ?? []);
      const isSame =
        group.length === before.length && group.every((one, at) => one === before[at] && isRead(one));
      if (!isSame) changed.push(owner);
      this.#groups.set(owner, group);
    }
    this.cache.keepOnly(KIND, [...this.#groups.keys()]);
    await this.#read(changed, locations, jobs);
    return [...this.#groups.values()].flat();
  }

  save(owner: string): void {
    const group = this.#groups.get(owner) ?? [];
    this.cache.put(KIND, owner, {
      value: group,
      sources: group.map(({ index }) => index.file.path),
      containsText: group.some(({ index }) => containsText(index)),
      wholeTexts: textsAfterEdits(group.flatMap(({ index }) => index.writes)),
    });
  }

  async #read(owners: readonly string[], { stores, home }: Folders, jobs: JobRunner): Promise<void> {
    const own = { stores, home };
    const other = { stores: stores.filter(({ inWorkspace }) => !inWorkspace), home };
    const unreadIn = (owner: string): CatalogEntry[] =>
      (this.#groups.get(owner) ?? []).filter((one) => !isRead(one));
    const total = owners.flatMap(unreadIn).reduce((sum, { size, bytesRead }) => sum + size - bytesRead, 0);
    let done = 0;
    await jobs.forEach(indexJob, owners, total, async (owner, run) => {
      try {
        for (let entries; (entries = unreadIn(owner)).length > 0;) {
          const tasks = entries.map(({ index, size, bytesRead, isOwn }) => ({
            index,
            size: Math.min(size, bytesRead + MAX_JOB_BYTES),
            locations: isOwn ? own : other,
          }));
          const indexes = await run(tasks);
          entries.forEach((entry, at) => {
            const bytesRead = tasks[at]?.size ?? entry.size;
            done += bytesRead - entry.bytesRead;
            Object.assign(entry, { index: indexes[at], bytesRead });
          });
          jobs.onProgress(done, total, 'reading');
        }
      } finally {
        this.save(owner);
      }
    });
  }
}

function isRead({ size, bytesRead }: CatalogEntry): boolean {
  return bytesRead >= size;
}

/** The old entry if the file is unchanged or has only grown, else an empty one. Undefined if no transcript is there. */
function entryFor(
  path: string,
  old: CatalogEntry | undefined,
  parentOf: (session: string) => string,
  { ownFolders }: Folders,
): CatalogEntry | undefined {
  const found = statsOf(path);
  if (!found) return undefined;
  const [stats, failure] = 'reason' in found ? [undefined, found] : [found, undefined];
  const stamp = stats ? stampOf(stats) : inEnglish(failure.reason);
  const isOwn = (session: string): boolean => ownFolders.includes(dirname(session));
  if (
    old?.index.file.session === parentOf(old?.namedSession ?? path) &&
    old.isOwn === isOwn(old.index.file.session)
  ) {
    // A read error may be temporary, so such a file is read again.
    if (old.stamp === stamp && (!stats || !old.index.failure)) return old;
    if (stats?.ino === old.inode && stats.size > old.size && isIntact(old.index))
      return { ...old, stamp, size: stats.size, modified: stats.mtimeMs };
  }
  const namedSession = sessionOf(path);
  const session = parentOf(namedSession);
  return {
    index: { ...emptyIndex({ path, session }), failure },
    namedSession,
    isOwn: isOwn(session),
    generation: stamp,
    inode: stats?.ino ?? 0,
    created: stats?.birthtimeMs ?? 0,
    stamp,
    size: stats?.size ?? 0,
    modified: stats?.mtimeMs ?? 0,
    bytesRead: 0,
  };
}

/** Undefined if the path is missing or is a folder. */
function statsOf(path: string): Stats | Gap | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return undefined;
    return stats.isFile() ? stats : { path, reason: msg('not a regular file') };
  } catch (error) {
    return unreadable(path, error);
  }
}

import { existsSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sourcesOf, UNFINISHED } from './cache-file';
import { eraseOwn, isOwnFile, isOwnFolder } from './own-files';

export interface CacheBounds {
  readonly bytes: number;
  readonly days: number;
  /** There is one folder for each workspace and build, and every run scans them all. */
  readonly folders: number;
}

export interface SweepOptions {
  /** Avoids a disk access for the files that were just listed. */
  readonly isPresent: (path: string) => boolean;
  readonly isAllowed: (folder: string) => boolean;
}

/** Room for some forty gigabytes of transcripts. Anything over a limit is simply read again. */
const CACHE_BOUNDS: CacheBounds = { bytes: 512 * 2 ** 20, days: 30, folders: 32 };

/** Another window may still be writing a temporary file younger than this. */
const ABANDONED_MS = 60_000;
const DAY_MS = 86_400_000;

/**
 * Removes, in every workspace, the cache files whose source is gone, and then those over the limits, least recently
 * used first. Files that Memblame did not make are left alone.
 */
export function sweepCache(
  root: string,
  { isPresent, isAllowed }: SweepOptions,
  bounds = CACHE_BOUNDS,
): void {
  const now = Date.now();
  const folders = readdirSync(root)
    .filter((name) => isOwnFolder(`cache/${name}`))
    .flatMap((name) => {
      const stats = lstatSync(join(root, name), { throwIfNoEntry: false });
      return stats ? { path: join(root, name), stats } : [];
    })
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let room = bounds.bytes;
  folders.forEach(({ path, stats }, rank) => {
    const isKept =
      stats.isDirectory() &&
      isAllowed(path) &&
      rank < bounds.folders &&
      now - stats.mtimeMs < bounds.days * DAY_MS;
    try {
      if (isKept) room = sweepFolder(path, room, isPresent);
      else eraseOwn(dirname(root), `cache/${basename(path)}`);
    } catch {
      // Another run removed it meanwhile, or it cannot be accessed. The other folders are still swept.
    }
  });
}

/** Returns how many bytes of `room` are left. */
function sweepFolder(folder: string, room: number, isPresent: (path: string) => boolean): number {
  let left = room;
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || !isOwnFile(`cache/${basename(folder)}/${name}`)) continue;
    const isWanted = name.endsWith(UNFINISHED)
      ? Date.now() - stats.mtimeMs < ABANDONED_MS
      : sourcesOf(path, stats.size)?.every((source) => isPresent(source) || existsSync(source));
    if (isWanted && stats.size <= left) left -= stats.size;
    else rmSync(path, { force: true });
  }
  return left;
}

// Small reads of files and paths that may be missing, and the modes of files.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export const PERMISSION_BITS = 0o777;
export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

/** Far larger than any real settings or instruction file. */
const MAX_TEXT_BYTES = 4 * 2 ** 20;

/** Undefined if the file is missing, unreadable, too large or not a regular file (reading a pipe would never end). */
export function textAt(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_TEXT_BYTES
      ? new TextDecoder().decode(readFileSync(path))
      : undefined;
  } catch {
    return undefined;
  }
}

/** A path with its symbolic links resolved, as far as it exists. */
export function realPath(path: string): string {
  const full = resolve(path);
  if (existsSync(full)) return realPathOfExisting(full);
  return dirname(full) === full ? full : join(realPath(dirname(full)), basename(full));
}

function realPathOfExisting(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // The native call fails on some Windows network and virtual drives.
    return realpathSync(path);
  }
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

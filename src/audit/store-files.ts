import { isUtf8 } from 'node:buffer';
import { accessSync, constants, existsSync, lstatSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import fastGlob from 'fast-glob';
import type { StoreLocation } from '../agents/claude-code/paths';
import { realPath } from '../transcript/disk';
import type { MemoryDocument } from '../memory/document';
import { unreadable, type Gap } from '../transcript/event';

export interface StoreFile extends MemoryDocument {
  readonly bytes: Buffer;
  readonly modified: Date;
  readonly mode: number;
}

/** Twenty times the largest memory file seen in public. */
const MAX_FILE_MB = 4;

/** Such a file is still read, but its text no longer matches what a transcript wrote. */
const MISENCODED =
  'not valid UTF-8 (Windows-1252, perhaps), so some statements may not be traced; save it as UTF-8';

const PERMISSION_BITS = 0o777;
const NEVER_INSTRUCTIONS = ['**/node_modules/**', '**/.git/**'];

/** One store among several. A folder of instruction files leaves out the stores that lie inside it. */
export function readLocation(
  { path, globs }: StoreLocation,
  all: readonly StoreLocation[],
): ReturnType<typeof readStore> {
  const inside = all.filter((other) => other.path.startsWith(path + sep));
  const ignore = inside.map((other) => `${fastGlob.convertPathToPattern(relative(path, other.path))}/**`);
  return readStore(path, globs, ignore);
}

/**
 * Reads a store's Markdown files, or with `globs` a folder's instruction files, in order of name.
 * Symbolic links may lead anywhere, so they are gaps.
 */
export function readStore(
  store: string,
  globs?: readonly string[],
  ignore: readonly string[] = [],
): { files: StoreFile[]; gaps: Gap[] } {
  const files: StoreFile[] = [];
  const gaps: Gap[] = [];
  try {
    accessSync(store, constants.R_OK | constants.X_OK);
  } catch (error) {
    // The search below passes over a folder that it cannot list.
    if (existsSync(store)) gaps.push(unreadable(store, error));
  }
  const names = fastGlob.sync([...(globs ?? ['**/*.md'])], {
    ...(globs && { dot: true, ignore: [...NEVER_INSTRUCTIONS, ...ignore] }),
    cwd: store,
    onlyFiles: false,
    followSymbolicLinks: false,
    caseSensitiveMatch: false,
    suppressErrors: true,
  });
  for (const file of names.sort()) {
    const path = join(store, file);
    try {
      const stats = lstatSync(path);
      if (stats.isDirectory()) continue;
      // As CLAUDE.md often is for AGENTS.md.
      const isAlias = (other: string): boolean => other !== file && realPath(path) === join(store, other);
      if (globs && stats.isSymbolicLink() && names.some(isAlias)) continue;
      if (stats.isSymbolicLink()) gaps.push({ path, reason: 'a symbolic link, which is not followed' });
      else if (!stats.isFile()) gaps.push({ path, reason: 'not a regular file' });
      else if (stats.size > MAX_FILE_MB * 2 ** 20) {
        gaps.push({ path, reason: `over the limit of ${MAX_FILE_MB} MB for a memory file` });
      } else {
        const bytes = readFileSync(path);
        const text = bytes.toString();
        if (text.includes('\0')) gaps.push({ path, reason: 'not UTF-8 text; save it as UTF-8' });
        else files.push({ file, text, bytes, modified: stats.mtime, mode: stats.mode & PERMISSION_BITS });
        if (!text.includes('\0') && !isUtf8(bytes)) gaps.push({ path, reason: MISENCODED });
      }
    } catch (error) {
      gaps.push(unreadable(path, error));
    }
  }
  return { files, gaps };
}

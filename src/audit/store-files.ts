import { isUtf8 } from 'node:buffer';
import { accessSync, constants, existsSync, lstatSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import fastGlob from 'fast-glob';
import type { StoreLocation } from '../agents/agent';
import { layoutAt } from '../agents/registry';
import { msg, type Translatable } from '../language/translatable';
import { isIndexFile, memoryPatternsOf, type Layout } from '../memory/layout';
import { isFolder, PERMISSION_BITS, realPath } from '../transcripts/disk';
import type { MemoryDocument } from '../memory/document';
import { exceededLimit, MAX_FILE_MB, MAX_STORE_FILES, MAX_STORE_MB, TOO_LARGE } from '../memory/limits';
import { NOT_TEXT, unreadable, type Gap } from '../transcripts/event';

export interface StoreFile extends MemoryDocument {
  readonly bytes: Buffer;
  readonly modified: Date;
  readonly mode: number;
}

/** A file within the limit on size that is not parsed. Its bytes still go into the history. */
export type UnparsedFile = Pick<StoreFile, 'file' | 'bytes' | 'mode'>;

const LINKED = msg('a symbolic link, which is not followed');

/** Such a file is still read, but its text no longer matches what a transcript wrote. */
const MISENCODED = msg(
  'not valid UTF-8 (Windows-1252, perhaps), so some statements may not be traced; save it as UTF-8',
);

const NEVER_INSTRUCTIONS = ['**/node_modules/**', '**/.git/**'];

/** One store among several. A folder of instruction files leaves out the stores that lie inside it. */
export function readLocation(
  { path, globs }: StoreLocation,
  all: readonly StoreLocation[],
): ReturnType<typeof readStore> {
  const ignore = all
    .flatMap((other) => [other.path, other.realPath ?? other.path])
    .filter((other) => other.startsWith(path + sep))
    .map((other) => `${fastGlob.convertPathToPattern(relative(path, other))}/**`);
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
): { layout: Layout; files: StoreFile[]; unparsed: UnparsedFile[]; gaps: Gap[] } {
  const layout = layoutAt(store);
  const files: StoreFile[] = [];
  const unparsed: UnparsedFile[] = [];
  const gaps: Gap[] = [];
  try {
    accessSync(store, constants.R_OK | constants.X_OK);
  } catch (error) {
    // The search below silently skips a folder that it cannot list.
    if (existsSync(store)) gaps.push(unreadable(store, error));
  }
  const patterns = [...(globs ?? memoryPatternsOf(layout))];
  const search = {
    ...(globs && { dot: true, ignore: [...NEVER_INSTRUCTIONS, ...ignore] }),
    cwd: store,
    onlyFiles: false,
    followSymbolicLinks: false,
    caseSensitiveMatch: false,
    suppressErrors: true,
  };
  const names = fastGlob.sync(patterns, search);
  for (const { path: name, dirent } of fastGlob.sync(foldersOf(patterns), { ...search, objectMode: true })) {
    const path = join(store, name);
    if (dirent.isSymbolicLink() && isFolder(path) && !names.includes(name))
      gaps.push({ path, reason: LINKED });
  }
  let room = MAX_STORE_MB * 2 ** 20;
  let leftOut = 0;
  // The agent loads the index in every session, so it is always read.
  const others = MAX_STORE_FILES - names.filter((file) => isIndexFile(file, layout)).length;
  let tried = 0;
  for (const file of names.sort()) {
    const path = join(store, file);
    if (!isIndexFile(file, layout) && (tried++ >= others || room <= 0)) {
      leftOut++;
      continue;
    }
    try {
      const stats = lstatSync(path);
      if (stats.isDirectory()) continue;
      // A link to another instruction file, such as CLAUDE.md to AGENTS.md, is not a gap.
      const isAlias = (other: string): boolean => other !== file && realPath(path) === join(store, other);
      if (globs && stats.isSymbolicLink() && names.some(isAlias)) continue;
      if (stats.isSymbolicLink()) gaps.push({ path, reason: LINKED });
      else if (!stats.isFile()) gaps.push({ path, reason: msg('not a regular file') });
      else if (stats.size > MAX_FILE_MB * 2 ** 20) gaps.push({ path, reason: TOO_LARGE });
      else {
        const bytes = readFileSync(path);
        const text = bytes.toString();
        const reason = text.includes('\0') ? NOT_TEXT : exceededLimit(text);
        room -= bytes.length;
        const mode = stats.mode & PERMISSION_BITS;
        if (reason) {
          gaps.push({ path, reason });
          unparsed.push({ file, bytes, mode });
        } else files.push({ file, text, bytes, modified: stats.mtime, mode });
        if (!reason && !isUtf8(bytes)) gaps.push({ path, reason: MISENCODED });
      }
    } catch (error) {
      gaps.push(unreadable(path, error));
    }
  }
  if (leftOut > 0) gaps.push({ path: store, reason: room <= 0 ? overSize(leftOut) : overCount(leftOut) });
  return { layout, files, unparsed, gaps };
}

function overSize(leftOut: number): Translatable {
  return leftOut === 1
    ? msg('over the limit of {0} MB for a store; not read: the last {1} file by name', MAX_STORE_MB, leftOut)
    : msg(
        'over the limit of {0} MB for a store; not read: the last {1} files by name',
        MAX_STORE_MB,
        leftOut,
      );
}

function overCount(leftOut: number): Translatable {
  const limit = MAX_STORE_FILES.toLocaleString('en');
  return leftOut === 1
    ? msg('over the limit of {0} files for a store; not read: the last {1} file by name', limit, leftOut)
    : msg('over the limit of {0} files for a store; not read: the last {1} files by name', limit, leftOut);
}

/** Patterns for the folders on the way to what these patterns match. */
function foldersOf(patterns: readonly string[]): string[] {
  return patterns.flatMap((pattern) =>
    [...pattern.matchAll(/(?<=.)\//g)].map(({ index }) => pattern.slice(0, index)),
  );
}

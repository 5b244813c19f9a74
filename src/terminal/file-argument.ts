import { existsSync } from 'node:fs';
import { basename, dirname, join, posix, resolve, sep } from 'node:path';
import type { Change } from '../audit/changes/review';
import type { Entry, Report } from '../audit/report';
import { readLocation } from '../audit/store-files';
import type { StoredFile } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { inEnglish } from '../language/translatable';
import { resolverFor } from '../memory/links';
import { realPath } from '../transcripts/disk';
import type { StoreFolders } from './workspace';

/** Only digits at the very end are a line, so the colon of `C:\notes.md` is not. */
export function splitLine(argument: string): { name: string; line: number | undefined } {
  const [, name = argument, line] = /^(.+):(\d+)$/s.exec(argument) ?? [];
  return { name, line: line === undefined ? undefined : Number(line) };
}

/** The statement on a line, or else the section that starts there, which is how `list` names one. */
export function atLine(entries: readonly Entry[], line: number | undefined): readonly Entry[] {
  if (line === undefined) return entries;
  const holding = entries.flatMap((entry) => {
    const statements = entry.statements.filter((one) => one.line <= line && line <= one.endLine);
    return statements.length > 0 ? { ...entry, statements } : [];
  });
  return holding.length > 0
    ? holding
    : entries.filter((entry) => entry.kind === 'section' && entry.line === line);
}

export function noStatementAt(file: string, line: number): Refusal {
  return new Refusal(
    `There is no statement at ${file}:${line}. To see its statements, run: memblame blame ${file}`,
  );
}

/** The unreviewed change of the named file. If several files have that name, the changed one is chosen. */
export function findChange(name: string, folders: StoreFolders, changes: readonly Change[]): Change {
  const [only, ...more] = changes.filter(({ file }) => file === name);
  const { store, file } = only && more.length === 0 ? only : findFile(name, folders, changes);
  const change = changes.find((one) => one.store === store && one.file === file);
  if (!change)
    throw new Refusal(`${file} has no change to review. To see its versions, run: memblame log ${file}`);
  return change;
}

/** Finds a memory file by its path, or by its name in a store. `others` adds files that may be deleted. */
export function findFile(
  name: string,
  { stores, looked }: StoreFolders,
  others: readonly StoredFile[] = [],
): StoredFile {
  const contents = stores.map((store) => ({ store: store.path, ...readLocation(store, stores) }));
  const onDisk = contents.flatMap(({ store, files }) => files.map(({ file }) => ({ store, file })));
  const readable = [
    ...new Map(
      [...others, ...onDisk].map(({ store, file }) => [join(store, file), { store, file }]),
    ).values(),
  ];
  // A symbolic link to the store is followed. One in place of the file is not.
  const path = join(realPath(dirname(resolve(name))), basename(name));
  const byPath = readable.find(({ store, file }) => join(realPath(store), file) === path);
  if (byPath) return byPath;

  const [match, ...more] = byName(name.replaceAll(sep, '/'), readable);
  if (match && more.length === 0) return match;
  if (match) {
    const paths = [match, ...more].map(({ store, file }) => join(store, file));
    throw new Refusal(`${name} is ambiguous. Give one of these paths: ${paths.join(', ')}`);
  }
  for (const { store, gaps } of contents) {
    const gap = gaps.find((unread) => [resolve(name), join(store, name)].includes(unread.path));
    if (gap) throw new Refusal(`${gap.path} was not read: ${inEnglish(gap.reason)}.`);
  }
  const existing = stores.flatMap(({ path: folder, globs }) => (!globs && existsSync(folder) ? folder : []));
  const where = (existing.length > 0 ? existing : looked).join(', ');
  throw new Refusal(`${name} is not a memory file of this workspace. Looked in: ${where}`);
}

/** A name that `findFile` accepts: the full path, if another store has a file of that name. */
export function uniqueName({ store, file }: StoredFile, { stores }: Report): string {
  const isShared = stores.some(
    ({ path, entries }) => path !== store && entries.some((it) => it.file === file),
  );
  return isShared ? join(store, file) : file;
}

/** An exact name within a store is preferred to the name of a file in a subfolder. */
function byName(name: string, files: readonly StoredFile[]): StoredFile[] {
  const exact = files.filter(({ file }) => file === name);
  if (exact.length > 0) return exact;
  return files.filter(({ file }) => resolverFor([file, posix.basename(file)])(name) !== undefined);
}

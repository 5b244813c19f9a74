// The only code that writes inside a store.
import { existsSync, lstatSync, mkdirSync, readlinkSync, statSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { t } from '@vscode/l10n';
import { causeOf, Refusal } from '../history/refusal';
import type { FileEdit, Links } from '../history/undo-records';
import { readIfPresent, removeFile, writeAtomically } from '../history/whole-file';
import { PERMISSION_BITS } from '../transcripts/disk';
import { bytesOf, type StoredFile } from './plan';

/** Some files were changed and could not be changed back, so the undo record is still needed. */
export class PartlyApplied extends Refusal {}

/** The file's absolute path. Refuses anything but a regular file inside the store. The store itself may be a symbolic link. */
export function pathInside({ store, file }: StoredFile, mayBeLink = false): string {
  const parts = file.split('/');
  const leaves = parts.some((part) => ['', '.', '..'].includes(part) || part.includes(sep));
  if (leaves || !isAbsolute(store)) {
    throw new Refusal(t('{0} is not a memory file inside {1}.', file, store));
  }
  if (!statSync(store, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal(t('The memory folder {0} is gone.', store));
  }
  let path = store;
  parts.forEach((part, at) => {
    path = join(path, part);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const isLast = at === parts.length - 1;
    if (stats?.isSymbolicLink() && isLast && mayBeLink) return;
    if (stats?.isSymbolicLink())
      throw new Refusal(t('{0} is a symbolic link, which Memblame does not follow.', path));
    if (stats && !(isLast ? stats.isFile() : stats.isDirectory())) {
      throw new Refusal(isLast ? t('{0} is not a regular file.', path) : t('{0} is not a folder.', path));
    }
  });
  return path;
}

export function currentBytes(file: StoredFile): Buffer | null {
  return readIfPresent(pathInside(file));
}

/** The target of the symbolic link, if the file is one. */
export function currentLink(file: StoredFile): string | undefined {
  const path = pathInside(file, true);
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
}

export function currentMode(file: StoredFile): number | null {
  const stats = lstatSync(pathInside(file, true), { throwIfNoEntry: false });
  return stats?.isFile() ? stats.mode & PERMISSION_BITS : null;
}

/** Whether the file on disk matches one side of a change. Refuses a link that the change does not record. */
export function matchesSide(change: Omit<FileEdit, 'mode'>, side: 'before' | 'after'): boolean {
  const [link, expected] = [change.links && currentLink(change), change.links?.[side]];
  if ((link ?? expected) !== undefined) return link === expected;
  return (currentBytes(change)?.toString('base64') ?? null) === change[side];
}

export function refuseIfChanged(change: Omit<FileEdit, 'mode'>): void {
  if (!matchesSide(change, 'before')) {
    throw new Refusal(
      t('{0} changed a moment ago, so it was left alone. Check it and try again.', change.file),
    );
  }
}

/** Makes every change and then runs `finish`. If any of that fails, the files are put back. */
export function changeFiles(changes: readonly FileEdit[], finish: () => void): void {
  const done: FileEdit[] = [];
  try {
    for (const change of changes) {
      changeFile(change);
      done.unshift(change);
    }
    finish();
  } catch (error) {
    const stuck = done.filter((change) => !putBack(change)).map(({ file }) => file);
    if (stuck.length > 0) {
      throw new PartlyApplied(
        t(
          'Stopped half way ({0}), and could not put back {1}. Once the cause is removed, Memblame finishes the change, and you can undo it.',
          causeOf(error),
          stuck.join(', '),
        ),
      );
    }
    throw error instanceof Refusal
      ? error
      : new Refusal(t('Nothing was changed: {0}', causeOf(error)), { cause: error });
  }
}

function changeFile(change: FileEdit): void {
  if (change.links) {
    changeLink(change, change.links);
    return;
  }
  if (change.before === change.after) {
    refuseIfChanged(change);
    return;
  }
  const path = pathInside(change);
  const after = bytesOf(change.after);
  // The agent takes no lock, so the file is compared at the last possible moment.
  if (after) {
    const mode = change.mode === null ? undefined : change.mode & PERMISSION_BITS;
    mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, after, mode, () => refuseIfChanged(change));
  } else {
    removeFile(path, () => refuseIfChanged(change));
  }
}

/** The link is removed before a file is written, so nothing is written through it. */
function changeLink(change: FileEdit, { before, after }: Links): void {
  const path = pathInside(change, true);
  const plain = { ...change, links: undefined };
  refuseIfChanged(change);
  if (before !== undefined || change.before !== null) unlinkSync(path);
  try {
    if (after !== undefined) symlinkSync(after, path);
    else if (change.after !== null) changeFile({ ...plain, before: null });
  } catch (error) {
    if (before !== undefined) symlinkSync(before, path);
    else if (change.before !== null) changeFile({ ...plain, before: null, after: change.before });
    throw error;
  }
}

function putBack(change: FileEdit): boolean {
  try {
    const links = change.links && { before: change.links.after, after: change.links.before };
    changeFile({ ...change, before: change.after, after: change.before, links });
    return true;
  } catch {
    return false;
  }
}

/** Null where the file, or its whole store, is gone. */
export function bytesNow(file: StoredFile): Buffer | null {
  return existsSync(file.store) ? currentBytes(file) : null;
}

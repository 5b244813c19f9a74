// The only code that writes inside a store.
import { lstatSync, mkdirSync, statSync, unlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { t } from '@vscode/l10n';
import { causeOf, Refusal } from '../history/refusal';
import type { RecordedFile } from '../history/undo-records';
import { readIfPresent, writeWhole } from '../history/whole-file';
import { bytesOf, type StoredFile } from './plan';

const PERMISSION_BITS = 0o777;

/** Some files were changed and could not be changed back, so the undo record is still needed. */
export class HalfDone extends Refusal {}

/** Refuses all but a regular file inside the store. The store itself may be a symbolic link. */
export function pathInside({ store, file }: StoredFile): string {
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
    if (stats?.isSymbolicLink())
      throw new Refusal(t('{0} is a symbolic link, which Memblame does not follow.', path));
    const isLast = at === parts.length - 1;
    if (stats && !(isLast ? stats.isFile() : stats.isDirectory())) {
      throw new Refusal(isLast ? t('{0} is not a regular file.', path) : t('{0} is not a folder.', path));
    }
  });
  return path;
}

export function currentBytes(file: StoredFile): Buffer | null {
  return readIfPresent(pathInside(file));
}

export function currentMode(file: StoredFile): number | null {
  const stats = lstatSync(pathInside(file), { throwIfNoEntry: false });
  return stats ? stats.mode & PERMISSION_BITS : null;
}

export function refuseIfChanged(change: Omit<RecordedFile, 'mode'>): void {
  if ((currentBytes(change)?.toString('base64') ?? null) !== change.before) {
    throw new Refusal(
      t('{0} changed a moment ago, so it was left alone. Look at it and try again.', change.file),
    );
  }
}

/** Makes every change and then runs `finish`. If any of that fails, the files are put back. */
export function changeFiles(changes: readonly RecordedFile[], finish: () => void): void {
  const done: RecordedFile[] = [];
  try {
    for (const change of changes) {
      changeFile(change);
      done.unshift(change);
    }
    finish();
  } catch (error) {
    const stuck = done.filter((change) => !putBack(change)).map(({ file }) => file);
    if (stuck.length > 0) {
      throw new HalfDone(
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

function changeFile(change: RecordedFile): void {
  const path = pathInside(change);
  const after = bytesOf(change.after);
  // The agent takes no lock, so its file is compared at the last possible moment.
  if (after) {
    const mode = change.mode === null ? undefined : change.mode & PERMISSION_BITS;
    mkdirSync(dirname(path), { recursive: true });
    writeWhole(path, after, mode, () => refuseIfChanged(change));
  } else {
    refuseIfChanged(change);
    unlinkSync(path);
  }
}

function putBack(change: RecordedFile): boolean {
  try {
    changeFile({ ...change, before: change.after, after: change.before });
    return true;
  } catch {
    return false;
  }
}

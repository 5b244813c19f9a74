// Several files cannot be replaced in one step. So the change is saved first, and after a kill the next run finishes it.
import { accessSync, constants, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { changeKept } from '../history/kept';
import { logOwnEdits } from '../history/own-edits';
import { changeState } from '../history/state-folder';
import { dropRecord, type FileEdit } from '../history/undo-records';
import {
  clearUnfinished,
  hasUnfinished,
  readUnfinished,
  saveUnfinished,
  type Transaction,
} from '../history/unfinished';
import { changeFiles, PartlyApplied, pathInside, matchesSide } from './memory-files';
import { bytesOf } from './plan';

/** Makes all of a change, or none. For use inside `changeState`, after `finishInterrupted`. */
export function runTransaction(stateDir: string, transaction: Transaction): void {
  saveUnfinished(stateDir, transaction);
  try {
    changeFiles(transaction.files, () => recordTransaction(stateDir, transaction, transaction.files));
  } catch (error) {
    // A change that could not be rolled back is finished later, as after a kill.
    if (!(error instanceof PartlyApplied)) clearUnfinished(stateDir);
    throw error;
  }
  clearUnfinished(stateDir);
}

/** Finishes an interrupted change. Takes the lock only if there is one. */
export async function recover(stateDir: string): Promise<void> {
  if (hasUnfinished(stateDir)) await changeState(stateDir, () => finishInterrupted(stateDir));
}

/**
 * Finishes an interrupted change, or drops it if it had touched no file. Files that were edited since are skipped.
 * So are files that cannot be written, since an error here would block every project.
 */
export function finishInterrupted(stateDir: string): void {
  const transaction = readUnfinished(stateDir);
  if (!transaction) return;
  const files = transaction.files.filter(({ store }) => existsSync(store));
  const sides = files.map(sideOf);
  const matching = (side: 'before' | 'after'): FileEdit[] => files.filter((_, at) => sides[at] === side);
  const [done, left] = [matching('after'), matching('before')];
  if (done.length > 0 || files.length === 0)
    changeFiles(left, () => recordTransaction(stateDir, transaction, [...done, ...left]));
  else if (!transaction.isUndo && left.length === files.length) dropRecord(stateDir, transaction.record);
  clearUnfinished(stateDir);
}

function sideOf(file: FileEdit): 'before' | 'after' | undefined {
  try {
    removeLeftovers(file);
    if (matchesSide(file, 'after')) return 'after';
    const folder = dirname(pathInside(file, true));
    accessSync(existsSync(folder) ? folder : file.store, constants.W_OK);
    return matchesSide(file, 'before') ? 'before' : undefined;
  } catch {
    return undefined;
  }
}

function recordTransaction(stateDir: string, transaction: Transaction, files: readonly FileEdit[]): void {
  changeKept(stateDir, transaction.keep, transaction.unkeep);
  logOwnEdits(stateDir, files);
  if (transaction.isUndo) dropRecord(stateDir, transaction.record);
}

/** Removes the temporary file of an interrupted write. Its name is the file's plus a number, and it has the start of our text. */
function removeLeftovers(file: FileEdit): void {
  const path = pathInside(file, true);
  const after = bytesOf(file.after);
  if (!after || !existsSync(dirname(path))) return;
  for (const entry of readdirSync(dirname(path), { withFileTypes: true })) {
    const isOurs =
      entry.isFile() && entry.name.replace(/\.\d+$/, '') === basename(path) && entry.name !== basename(path);
    const bytes = isOurs && readFileSync(join(dirname(path), entry.name));
    if (bytes && after.subarray(0, bytes.length).equals(bytes)) rmSync(join(dirname(path), entry.name));
  }
}

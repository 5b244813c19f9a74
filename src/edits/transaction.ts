// Several files cannot be replaced in one step. So the intent is saved first, and whoever comes after a kill finishes it.
import { accessSync, constants, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { changeKept } from '../history/kept';
import { logOwnEdits } from '../history/own-edits';
import { changeState } from '../history/state-folder';
import { dropRecord, type RecordedFile } from '../history/undo-records';
import {
  clearUnfinished,
  hasUnfinished,
  readUnfinished,
  saveUnfinished,
  type Intent,
} from '../history/unfinished';
import { changeFiles, HalfDone, pathInside, standsAt } from './memory-files';
import { bytesOf } from './plan';

/** Makes all of a change, or none. For use inside `changeState`, after `finishInterrupted`. */
export function carryOut(stateDir: string, intent: Intent): void {
  saveUnfinished(stateDir, intent);
  try {
    changeFiles(intent.files, () => conclude(stateDir, intent, intent.files));
  } catch (error) {
    // What could not be taken back is finished later, as after a kill.
    if (!(error instanceof HalfDone)) clearUnfinished(stateDir);
    throw error;
  }
  clearUnfinished(stateDir);
}

/** Takes the lock only if there is something to finish. */
export async function recover(stateDir: string): Promise<void> {
  if (hasUnfinished(stateDir)) await changeState(stateDir, () => finishInterrupted(stateDir));
}

/**
 * A change that had touched no file is dropped. A file that someone has edited since is left alone, and so is one
 * that is out of reach: every project waits for this.
 */
export function finishInterrupted(stateDir: string): void {
  const intent = readUnfinished(stateDir);
  if (!intent) return;
  const files = intent.files.filter(({ store }) => existsSync(store));
  const sides = files.map(sideOf);
  const standingAt = (side: 'before' | 'after'): RecordedFile[] =>
    files.filter((_, at) => sides[at] === side);
  const [done, left] = [standingAt('after'), standingAt('before')];
  if (done.length > 0 || files.length === 0)
    changeFiles(left, () => conclude(stateDir, intent, [...done, ...left]));
  else if (!intent.isUndo && left.length === files.length) dropRecord(stateDir, intent.record);
  clearUnfinished(stateDir);
}

function sideOf(file: RecordedFile): 'before' | 'after' | undefined {
  try {
    removeLeftovers(file);
    if (standsAt(file, 'after')) return 'after';
    const folder = dirname(pathInside(file, true));
    accessSync(existsSync(folder) ? folder : file.store, constants.W_OK);
    return standsAt(file, 'before') ? 'before' : undefined;
  } catch {
    return undefined;
  }
}

function conclude(stateDir: string, intent: Intent, files: readonly RecordedFile[]): void {
  changeKept(stateDir, intent.keep, intent.unkeep);
  logOwnEdits(stateDir, files);
  if (intent.isUndo) dropRecord(stateDir, intent.record);
}

/** The temporary file of a write that was cut short: the file's name and a number, holding the start of our text. */
function removeLeftovers(file: RecordedFile): void {
  const path = pathInside(file, true);
  const after = bytesOf(file.after);
  if (!after || !existsSync(dirname(path))) return;
  for (const entry of readdirSync(dirname(path), { withFileTypes: true })) {
    const isOurs =
      entry.isFile() && entry.name.replace(/\.\d+$/, '') === basename(path) && entry.name !== basename(path);
    const held = isOurs && readFileSync(join(dirname(path), entry.name));
    if (held && after.subarray(0, held.length).equals(held)) rmSync(join(dirname(path), entry.name));
  }
}

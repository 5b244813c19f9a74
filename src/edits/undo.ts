import { t } from '@vscode/l10n';
import { Refusal } from '../history/refusal';
import { changeState, readState } from '../history/state-folder';
import { shownChange } from '../language/stored-words';
import { realPath } from '../transcript/disk';
import { readRecord, recordIds, type RecordedFile, type UndoRecord } from '../history/undo-records';
import { refuseIfLocked } from './locked-entries';
import { currentBytes, currentMode, standsAt } from './memory-files';
import { bytesOf, fileChange, type FileChange } from './plan';
import { reverseEdit } from './reverse-edit';
import { carryOut, recover } from './transaction';

export interface UndoChoice {
  /** As `applyPlan` returned it. Without it, the last change is meant. */
  readonly id?: string | undefined;
  /** Only a change to these stores is undone, and nothing outside them is touched. */
  readonly stores?: readonly string[] | undefined;
}

export interface Undoing {
  readonly id: string;
  /** The label and time of the change that it reverses. */
  readonly label: string;
  readonly time: string;
  /** What it does to each file. */
  readonly files: readonly FileChange[];
  /** The files that were edited after the change. Those edits stay. */
  readonly editedSince: readonly string[];
}

/** What `undo` would do now, or undefined with nothing to undo. Refuses whatever `undo` would refuse. */
export function peekUndo(stateDir: string, choice: UndoChoice = {}): Promise<Undoing | undefined> {
  return readState(stateDir, () => {
    const found = find(stateDir, choice);
    return found && undoingOf(stateDir, found.id, found.record);
  });
}

/** Reverses all of one change, or throws a `Refusal` and keeps its record. */
export async function undo(stateDir: string, choice: UndoChoice = {}): Promise<Undoing> {
  const nothing = new Refusal(
    choice.id === undefined
      ? t('There is nothing to undo.')
      : t('That change was already undone, or is too old to undo.'),
  );
  await recover(stateDir);
  // Looking first spares creating a state folder only to find it empty.
  if (!(await readState(stateDir, () => find(stateDir, choice)))) throw nothing;
  return changeState(stateDir, () => {
    const found = find(stateDir, choice);
    if (!found) throw nothing;
    const { id, record } = found;
    const undoing = undoingOf(stateDir, id, record);
    const changes = undoing.files.map((change) => {
      const recorded = record.files.find((one) => one.store === change.store && one.file === change.file);
      const { store, file, before, after, links } = change;
      return { store, file, before, after, links, mode: currentMode(change) ?? recorded?.mode ?? null };
    });
    carryOut(stateDir, {
      record: id,
      isUndo: true,
      files: changes,
      keep: record.unkeep,
      unkeep: record.keep,
    });
    return undoing;
  });
}

function find(stateDir: string, choice: UndoChoice): { id: string; record: UndoRecord } | undefined {
  const allowed = choice.stores && new Set(choice.stores.map(realPath));
  for (const id of recordIds(stateDir)) {
    const record = (choice.id ?? id) === id && readRecord(stateDir, id);
    if (!record) continue;
    const others = record.stores.filter((store) => allowed && !allowed.has(realPath(store)));
    if (others.length === 0) return { id, record };
    if (others.length < record.stores.length || choice.id !== undefined) {
      throw new Refusal(
        t(
          '“{0}” changed {1}, which is not part of this workspace. Undo it where it was made.',
          shownChange(record.label),
          others.join(', '),
        ),
      );
    }
  }
  return undefined;
}

function undoingOf(stateDir: string, id: string, record: UndoRecord): Undoing {
  const files: FileChange[] = [];
  const editedSince: string[] = [];
  for (const recorded of record.files) {
    if (recorded.links && standsAt(recorded, 'before')) continue;
    const current = currentBytes(recorded);
    const now = current?.toString('base64') ?? null;
    // A link that was only removed has no bytes on either side.
    if (now === recorded.before && !(recorded.links && now === recorded.after)) continue;
    const links = recorded.links && { after: recorded.links.before };
    if (now === recorded.after)
      files.push({ ...fileChange(recorded, current, bytesOf(recorded.before)), links });
    else {
      files.push(fileChange(recorded, current, keepingEdits(recorded, current)));
      editedSince.push(recorded.file);
    }
  }
  // Under an older lock, the change can only have brought back the pinned text, which may be undone.
  refuseIfLocked({ files }, stateDir, record.time);
  return { id, label: record.label, time: record.time, files, editedSince };
}

function keepingEdits(recorded: RecordedFile, current: Buffer | null): Buffer {
  const [before, after] = [bytesOf(recorded.before), bytesOf(recorded.after)];
  if (!before || !after) {
    throw new Refusal(
      t(
        '{0} has been written anew since, and undo would overwrite it. Rename or move it, then undo again.',
        recorded.file,
      ),
    );
  }
  // A file that someone removed gets back the lines that Memblame took, and not the rest.
  return reverseEdit(before, after, current ?? Buffer.alloc(0));
}

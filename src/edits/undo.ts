import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../history/refusal';
import { changeState, readState } from '../history/state-folder';
import { hashOf, StoreHistory } from '../history/store-history';
import { readRecord, recordIds, type FileEdit, type UndoRecord } from '../history/undo-records';
import { memoized } from '../language/memoized';
import { translate, type Translatable } from '../language/translatable';
import { realPath } from '../transcripts/disk';
import { conflictsIn, refuseIfConflicting, type Conflict } from './conflicts';
import { refuseIfLocked } from './locked-entries';
import { currentBytes, currentMode, matchesSide } from './memory-files';
import { reverseEdit, type ConflictSide } from './merge';
import { bytesOf, fileChange, type FileChange } from './plan';
import { runTransaction, recover } from './transaction';

export interface UndoChoice {
  /** The id that `applyPlan` returned. The default is the last change. */
  readonly id?: string | undefined;
  /** Only a change to these stores is undone, and nothing outside them is touched. */
  readonly stores?: readonly string[] | undefined;
  /** The side to take in every conflict. Without it, a conflict stops the undo. */
  readonly side?: ConflictSide | undefined;
}

export interface UndoPlan {
  readonly id: string;
  /** The label and time of the change that it reverses. */
  readonly label: Translatable;
  readonly time: string;
  /** What the undo does to each file. */
  readonly files: readonly FileChange[];
  /** The files that were edited after the change. Those edits stay. */
  readonly editedSince: readonly string[];
  readonly conflicts: readonly Conflict[];
}

/** What `undo` would do now, or undefined with nothing to undo. Throws where `undo` would, except for conflicts. */
export function peekUndo(stateDir: string, choice: UndoChoice = {}): Promise<UndoPlan | undefined> {
  return readState(stateDir, () => {
    const found = find(stateDir, choice);
    return found && planUndo(stateDir, found.id, found.record, choice.side);
  });
}

/** Reverses all of one change, or throws a `Refusal` and keeps its record. */
export async function undo(stateDir: string, choice: UndoChoice = {}): Promise<UndoPlan> {
  const nothing = new Refusal(
    choice.id === undefined
      ? t('There is nothing to undo.')
      : t('That change was already undone, or is too old to undo.'),
  );
  await recover(stateDir);
  // Check first, to avoid creating a state folder when there is nothing to undo.
  if (!(await readState(stateDir, () => find(stateDir, choice)))) throw nothing;
  return changeState(stateDir, () => {
    const found = find(stateDir, choice);
    if (!found) throw nothing;
    const { id, record } = found;
    const plan = planUndo(stateDir, id, record, choice.side);
    refuseIfConflicting(plan.conflicts);
    const historyOf = memoized((store) => new StoreHistory(stateDir, store).refresh());
    const changes = plan.files.map((change): FileEdit => {
      const { store, file, before, after, links } = change;
      const steps = record.files.filter((one) => one.store === store && one.file === file);
      const mode = currentMode(change) ?? steps[0]?.mode ?? null;
      return {
        store,
        file,
        before,
        after,
        links,
        mode,
        action: 'undo',
        undoes: versionsOf(steps, historyOf(store)),
      };
    });
    runTransaction(stateDir, {
      record: id,
      isUndo: true,
      files: changes,
      keep: record.unkeep,
      unkeep: record.keep,
    });
    return plan;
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
          translate(record.label),
          others.join(', '),
        ),
      );
    }
  }
  return undefined;
}

function planUndo(
  stateDir: string,
  id: string,
  record: UndoRecord,
  side: ConflictSide | undefined,
): UndoPlan {
  const changes = new Map<string, FileChange>();
  const editedSince = new Set<string>();
  const conflicts: Conflict[] = [];
  for (const step of record.files.toReversed()) {
    const { store, file } = step;
    if (step.links && matchesSide(step, 'before')) continue;
    const onDisk = currentBytes(step);
    const laterStep = changes.get(join(store, file));
    const current = laterStep ? bytesOf(laterStep.after) : onDisk;
    const now = current?.toString('base64') ?? null;
    // A link that was only removed, or a revert that kept every line, has the same bytes on both sides.
    if (now === step.before && now !== step.after) continue;
    if (now !== step.after && (step.after === null || step.links)) throw recreated(file);
    const [before, after] = [bytesOf(step.before), bytesOf(step.after)];
    const merge = reverseEdit(before, after, current);
    if (!side) conflicts.push(...conflictsIn(step, merge.collisions, [before, current]));
    if (now !== step.after && !(side === 'earlier' && merge.collisions.length > 0)) editedSince.add(file);
    const links = step.links && { after: step.links.before };
    changes.set(join(store, file), {
      ...fileChange(
        step,
        onDisk,
        merge.resolve(() => side ?? 'current'),
      ),
      links,
    });
  }
  const files = [...changes.values()].reverse();
  // A change made after a lock can only have restored the locked text, and that may be undone.
  refuseIfLocked({ files }, stateDir, record.time);
  return {
    id,
    label: record.label,
    time: record.time,
    files,
    editedSince: [...editedSince].reverse(),
    conflicts,
  };
}

/** The ids of the versions that these steps wrote, newest first. */
function versionsOf(steps: readonly FileEdit[], history: StoreHistory): string[] {
  return steps.toReversed().flatMap(({ file, after }) => {
    const versions = history.files.get(file) ?? [];
    const undone = new Set(versions.flatMap(({ undoes = [] }) => undoes));
    const bytes = bytesOf(after);
    const hash = bytes && hashOf(bytes);
    const written = versions.filter(
      (one) => one.writer === 'memblame' && one.action !== 'undo' && one.hash === hash,
    );
    return written.findLast((one) => !undone.has(one.id))?.id ?? [];
  });
}

function recreated(file: string): Refusal {
  return new Refusal(
    t(
      '{0} has been created again since then, and undo would overwrite it. Rename or move it, then undo again.',
      file,
    ),
  );
}

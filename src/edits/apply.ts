import { mkdirSync } from 'node:fs';
import { readKept } from '../history/kept';
import { changeState } from '../history/state-folder';
import { dropOldRecords, dropRecord, readRecord, saveRecord, type UndoRecord } from '../history/undo-records';
import { refuseIfConflicting } from './conflicts';
import { refuseIfLocked } from './locked-entries';
import { currentMode, PartlyApplied, refuseIfChanged } from './memory-files';
import type { Plan } from './plan';
import { runTransaction, finishInterrupted } from './transaction';

export interface Applied {
  /** The id that `undo` takes to reverse just this change. */
  readonly id: string;
}

/** Applies the whole plan, or throws a `Refusal`. */
export function applyPlan(plan: Plan, stateDir: string): Promise<Applied> {
  return changeState(stateDir, () => {
    finishInterrupted(stateDir);
    refuseIfConflicting(plan.conflicts);
    refuseIfLocked(plan, stateDir);
    // A whole store may have been deleted.
    for (const { store, before } of plan.files) if (before === null) mkdirSync(store, { recursive: true });
    plan.files.forEach(refuseIfChanged);
    const record = recordOf(plan, new Set(readKept(stateDir)));
    const earlier = plan.continues === undefined ? undefined : readRecord(stateDir, plan.continues);
    const both = earlier && joined(earlier, record);
    const id = saveRecord(stateDir, both ?? record);
    try {
      const { files, keep, unkeep } = record;
      runTransaction(stateDir, { record: id, isUndo: false, files, keep, unkeep });
    } catch (error) {
      if (!(error instanceof PartlyApplied)) dropRecord(stateDir, id);
      throw error;
    }
    if (both && plan.continues !== undefined) dropRecord(stateDir, plan.continues);
    dropOldRecords(stateDir);
    return { id };
  });
}

function recordOf(plan: Plan, kept: ReadonlySet<string>): UndoRecord {
  return {
    time: new Date().toISOString(),
    label: plan.label,
    stores: plan.stores,
    files: plan.files.map(({ store, file, before, after, links, mode, action }) => ({
      store,
      file,
      before,
      after,
      links,
      action,
      mode: currentMode({ store, file }) ?? mode ?? null,
    })),
    // Record only the Keep marks that really change, so that undo leaves earlier choices alone.
    keep: plan.keep.filter((id) => !kept.has(id)),
    unkeep: plan.unkeep.filter((id) => kept.has(id)),
  };
}

function joined(first: UndoRecord, second: UndoRecord): UndoRecord {
  return {
    ...second,
    stores: [...new Set([...first.stores, ...second.stores])],
    files: [...first.files, ...second.files],
    keep: [...first.keep, ...second.keep],
    unkeep: [...first.unkeep, ...second.unkeep],
  };
}

import type { Descendant } from '../../audit/spread';
import { applyPlan, type Applied } from '../../edits/apply';
import type { Plan } from '../../edits/plan';
import { peekUndo, undo, type UndoChoice, type Undoing } from '../../edits/undo';
import { planDeletion, type Target } from '../../proposals/deletion';
import { descendantsOf } from '../../proposals/descendants';
import type { Inspection } from './inspection';
import { planKeeping } from './keeping';

export class EditingJobs {
  constructor(private readonly inspection: Inspection) {}

  descendants(targets: readonly Target[]): Descendant[] {
    const { report, inspector } = this.inspection;
    return report ? descendantsOf(targets, report, inspector.auditor) : [];
  }

  planDeletion(targets: readonly Target[]): Plan {
    return planDeletion(targets, this.inspection.report?.stores);
  }

  planKeeping(targets: readonly Target[], keep: boolean): Plan {
    return planKeeping(this.inspection.report?.stores ?? [], targets, keep);
  }

  apply(plan: Plan): Promise<Applied> {
    return applyPlan(plan, this.inspection.stateDirToWrite());
  }

  peekUndo(choice: UndoChoice): Promise<Undoing | undefined> {
    return peekUndo(this.inspection.stateDir, choice);
  }

  undo(choice: UndoChoice): Promise<Undoing> {
    return undo(this.inspection.stateDir, choice);
  }
}

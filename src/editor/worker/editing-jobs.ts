import type { Descendant } from '../../audit/spread';
import { applyPlan, type Applied } from '../../edits/apply';
import type { Plan } from '../../edits/plan';
import { peekUndo, undo, type UndoChoice, type Undoing } from '../../edits/undo';
import { deletionLabel, planDeletion, type Target } from '../../proposals/deletion';
import { descendantsOf, descendantTarget, partedByLocks } from '../../proposals/descendants';
import { planKeeping } from '../../proposals/keeping';
import type { Inspection } from './inspection';

export class EditingJobs {
  constructor(private readonly inspection: Inspection) {}

  async descendants(targets: readonly Target[]): Promise<Descendant[]> {
    const { audit } = this.inspection;
    return audit ? descendantsOf(targets, audit) : [];
  }

  planDeletion(targets: readonly Target[]): Plan {
    return planDeletion(targets, this.inspection.report?.stores);
  }

  /** Continues a delete with what grew from it. There is no plan if all of that is locked. */
  planGrown(
    grown: readonly Descendant[],
    id: string,
    subjects: readonly string[],
  ): { plan?: Plan; locked: Descendant[] } {
    const { free, locked } = partedByLocks(grown, this.inspection.report?.stores ?? []);
    if (free.length === 0) return { locked };
    const plan = this.planDeletion(free.map(descendantTarget));
    return {
      plan: { ...plan, label: deletionLabel([...subjects, ...plan.subjects]), continues: id },
      locked,
    };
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

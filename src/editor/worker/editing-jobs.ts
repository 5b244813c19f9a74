import type { Descendant } from '../../audit/follow/spread';
import { applyPlan, type Applied } from '../../edits/apply';
import type { Plan } from '../../edits/plan';
import { peekUndo, undo, type UndoChoice, type UndoPlan } from '../../edits/undo';
import type { Translatable } from '../../language/translatable';
import { planDeletion } from '../../proposals/deletion';
import { deletionLabel } from '../../proposals/deletion-wording';
import {
  descendantsOf,
  descendantTarget,
  splitByLocks,
  type OfferedStatement,
} from '../../proposals/descendants';
import { planKeeping } from '../../proposals/keeping';
import type { Target } from '../../proposals/targets';
import type { WindowState } from './window-state';

export class EditingJobs {
  constructor(private readonly window: WindowState) {}

  async descendants(targets: readonly Target[]): Promise<Descendant[]> {
    const { audit } = this.window;
    return audit ? descendantsOf(targets, audit) : [];
  }

  planDeletion(targets: readonly Target[]): Plan {
    return planDeletion(targets, this.window.report?.stores);
  }

  /** Plans to extend a deletion to the statements that it offered. There is no plan if they are all locked. */
  planDescendantDeletion(
    grown: readonly OfferedStatement[],
    id: string,
    subjects: readonly Translatable[],
  ): { plan?: Plan; locked: OfferedStatement[] } {
    const { free, locked } = splitByLocks(grown, this.window.report?.stores ?? []);
    if (free.length === 0) return { locked };
    const plan = this.planDeletion(free.map(descendantTarget));
    return {
      plan: { ...plan, label: deletionLabel([...subjects, ...plan.subjects]), continues: id },
      locked,
    };
  }

  planKeeping(targets: readonly Target[], keep: boolean): Plan {
    return planKeeping(this.window.report?.stores ?? [], targets, keep);
  }

  apply(plan: Plan): Promise<Applied> {
    return applyPlan(plan, this.window.stateDirToWrite());
  }

  peekUndo(choice: UndoChoice): Promise<UndoPlan | undefined> {
    return peekUndo(this.window.stateDir, choice);
  }

  undo(choice: UndoChoice): Promise<UndoPlan> {
    return undo(this.window.stateDir, choice);
  }
}

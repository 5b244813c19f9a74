import { applyPlan } from '../edits/apply';
import { describeRestoration } from '../edits/outcome';
import type { Plan } from '../edits/plan';
import type { Answer } from './command';
import { paint, plain } from './text';

/** Applies a plan that reverts or restores, and tells what it did. */
export async function applyRestoration(plan: Plan, stateDir: string): Promise<Answer> {
  const { id } = await applyPlan(plan, stateDir);
  const files = plan.files.map(({ store, file, text }) => ({ store, file, removed: text === null }));
  return {
    json: { version: 1, id, label: plan.label, indexLines: plan.indexLines, files },
    lines: [...describeRestoration(plan).map(plain), paint('dim', 'To reverse this, run: memblame undo')],
  };
}

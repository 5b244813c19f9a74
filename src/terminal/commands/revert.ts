import { applyPlan } from '../../edits/apply';
import { describeRestoration } from '../../edits/outcome';
import type { Plan } from '../../edits/plan';
import { Refusal } from '../../history/refusal';
import { planRestore, planRevert } from '../../proposals/reverting';
import type { Answer, Command } from '../command';
import { findChange, findFile } from '../file-argument';
import { paint, plain } from '../text';
import { filesOnRecord, reviewWorkspace, storeFolders } from '../workspace';

export const revert: Command = {
  usage: 'revert [file...]',
  summary: 'take back the unreviewed changes to some files',
  switches: { all: 'revert every unreviewed change, in one step' },
  async run(options, ...names) {
    const isAll = options.switches.has('all');
    if (isAll === names.length > 0) throw new Refusal('Name the files to revert, or pass --all.');
    const { inspector, review } = await reviewWorkspace(options);
    const folders = await storeFolders(options);
    const chosen = isAll ? review.changes : names.map((name) => findChange(name, folders, review.changes));
    return carryOut(
      planRevert([...new Set(chosen)], (store) => inspector.history(store)),
      options.stateDir,
    );
  },
};

export const restore: Command = {
  usage: 'restore <file> [version]',
  summary: 'bring back a deleted file with its index line, or a version that log shows',
  async run(options, name, ...[hash]) {
    const { inspector } = await reviewWorkspace(options);
    const folders = await storeFolders(options);
    const file = findFile(name, folders, filesOnRecord(folders, inspector));
    return carryOut(
      planRestore(file, hash, (store) => inspector.history(store)),
      options.stateDir,
    );
  },
};

async function carryOut(plan: Plan, stateDir: string): Promise<Answer> {
  const { id } = await applyPlan(plan, stateDir);
  const files = plan.files.map(({ store, file, text }) => ({ store, file, removed: text === null }));
  return {
    json: { version: 1, id, label: plan.label, indexLines: plan.indexLines, files },
    lines: [...describeRestoration(plan).map(plain), paint('dim', 'To reverse this, run: memblame undo')],
  };
}

import { copiesOf } from '../../audit/changes/review';
import { Refusal } from '../../history/refusal';
import { describeIncomplete, planRecovery, planRestoreAny } from '../../proposals/recovering';
import { planRevert } from '../../proposals/reverting';
import type { Command } from '../command';
import { findChange, findFile } from '../file-argument';
import { applyRestoration, chosenSide, CONFLICT_SWITCHES } from '../restoring';
import { paint } from '../text';
import { filesOnRecord, reviewWorkspace, storeFolders } from '../workspace';

export const revert: Command = {
  usage: 'revert [file...]',
  summary: 'revert the unreviewed changes to some files',
  switches: { all: 'revert every unreviewed change, in one step', ...CONFLICT_SWITCHES },
  async run(options, ...names) {
    const isAll = options.switches.has('all');
    if (isAll === names.length > 0) throw new Refusal('Name the files to revert, or pass --all.');
    const side = chosenSide(options);
    const { state, review } = await reviewWorkspace(options);
    const folders = await storeFolders(options);
    const named = names.map((name) => findChange(name, folders, review.changes));
    const chosen = isAll ? review.changes : named.flatMap((one) => [one, ...copiesOf(one, review.changes)]);
    return applyRestoration(
      planRevert([...new Set(chosen)], (store) => state.history(store), { side, isAll }),
      options.stateDir,
    );
  },
};

export const restore: Command = {
  usage: 'restore [file] [version]',
  summary: 'bring back a deleted or vanished file with its index line, or a version that log shows',
  switches: { vanished: 'bring back every vanished note that changes lists, in one step' },
  async run(options, ...[name, hash]) {
    if (options.switches.has('vanished') === (name !== undefined))
      throw new Refusal('Name the file to restore, or pass --vanished.');
    const { recover } = await reviewWorkspace(options);
    const [folders, recovery] = [await storeFolders(options), await recover()];
    const { historyOf } = recovery;
    const plan =
      name === undefined
        ? planRecovery(
            (await recovery.listedNotes()).filter((note) => note.hash && !note.deleted),
            historyOf,
          )
        : planRestoreAny(findFile(name, folders, filesOnRecord(folders, recovery)), hash, historyOf);
    const output = await applyRestoration(plan, options.stateDir);
    return {
      json: { ...(output.json as object), incomplete: plan.incomplete },
      lines: [...describeIncomplete(plan).map((text) => paint('yellow', text)), ...output.lines],
    };
  },
};

import { Refusal } from '../../history/refusal';
import { planRestore, planRevert } from '../../proposals/reverting';
import type { Command } from '../command';
import { findChange, findFile } from '../file-argument';
import { applyRestoration, chosenSide, CONFLICT_SWITCHES } from '../restoring';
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
    const chosen = isAll ? review.changes : names.map((name) => findChange(name, folders, review.changes));
    return applyRestoration(
      planRevert([...new Set(chosen)], (store) => state.history(store), { side, isAll }),
      options.stateDir,
    );
  },
};

export const restore: Command = {
  usage: 'restore <file> [version]',
  summary: 'bring back a deleted file with its index line, or a version that log shows',
  async run(options, name, ...[hash]) {
    const { state } = await reviewWorkspace(options);
    const folders = await storeFolders(options);
    const file = findFile(name, folders, filesOnRecord(folders, state));
    return applyRestoration(
      planRestore(file, hash, (store) => state.history(store)),
      options.stateDir,
    );
  },
};

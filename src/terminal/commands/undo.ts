import { changedLinesOf } from '../../edits/changed-lines';
import { describeUndo } from '../../edits/outcome';
import { recover } from '../../edits/transaction';
import { peekUndo, undo } from '../../edits/undo';
import type { Command } from '../command';
import { changedLines, chosenSide, CONFLICT_SWITCHES, conflictOutput } from '../restoring';
import { plain } from '../text';
import { storeFolders } from '../workspace';

export const undoCommand: Command = {
  usage: 'undo',
  summary: "reverse Memblame's last change in this workspace",
  switches: CONFLICT_SWITCHES,
  async run(options) {
    const { stores } = await storeFolders(options);
    const choice = { stores: stores.map(({ path }) => path), side: chosenSide(options) };
    await recover(options.stateDir);
    const next = await peekUndo(options.stateDir, choice);
    if (next?.conflicts.length) return conflictOutput(next.conflicts);
    const undone = await undo(options.stateDir, choice);
    const files = undone.files.map(({ store, file }) => ({ store, file }));
    const changed = changedLinesOf(undone.files);
    return {
      json: { version: 1, ...undone, files, ...changed },
      lines: [...describeUndo(undone).map(plain), ...changedLines(changed)],
    };
  },
};

import { describeUndo } from '../../edits/outcome';
import { undo } from '../../edits/undo';
import type { Command } from '../command';
import { plain } from '../text';
import { storeFolders } from '../workspace';

export const undoCommand: Command = {
  usage: 'undo',
  summary: "reverse Memblame's last change in this workspace",
  async run(options) {
    const { stores } = await storeFolders(options);
    const undone = await undo(options.stateDir, { stores: stores.map(({ path }) => path) });
    const files = undone.files.map(({ store, file }) => ({ store, file }));
    return { json: { version: 1, ...undone, files }, lines: describeUndo(undone).map(plain) };
  },
};

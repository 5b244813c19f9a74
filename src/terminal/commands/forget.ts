import { describeForgetting, forget } from '../../history/forget';
import type { Command } from '../command';
import { plain } from '../text';

export const forgetCommand: Command = {
  usage: 'forget',
  summary: 'erase the history, kept evidence and undo records of every project, for good',
  async run({ stateDir }) {
    const erased = await forget(stateDir);
    return { json: { version: 1, erased, stateDir }, lines: describeForgetting(erased, stateDir).map(plain) };
  },
};

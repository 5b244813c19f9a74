import { describeForgetting, forgetAll } from '../../protection/forget-all';
import type { Command } from '../command';
import { plain } from '../text';

export const forgetCommand: Command = {
  usage: 'forget',
  summary: 'erase the history, saved evidence and undo records of every project, permanently',
  async run(options) {
    const forgotten = await forgetAll(options);
    return { json: { version: 1, ...forgotten }, lines: describeForgetting(forgotten).map(plain) };
  },
};

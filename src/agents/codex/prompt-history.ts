import { existsSync } from 'node:fs';
import { unreadable, type Gap, type Message } from '../../transcripts/event';
import { string } from '../../transcripts/json';
import { linesFrom } from '../../transcripts/lines';
import { promptInHistory } from '../senders';
import { readLine } from './records';

/** What the user typed in a terminal, oldest first. It names no project, and neither does the memory. */
export function promptHistory(path: string): { prompts: Message[]; gaps: Gap[] } {
  const prompts: Message[] = [];
  try {
    for (const { line, offset, bytes } of existsSync(path) ? linesFrom(path) : []) {
      const { record } = readLine({ bytes });
      const text = string(record?.text) ?? '';
      const time = Number(record?.ts) * 1000 || 0;
      if (!/^(?:!|(?:\/\S*)?\s*$)/.test(text))
        prompts.push(promptInHistory(path, { line, offset }, time, text));
    }
    return { prompts, gaps: [] };
  } catch (error) {
    return { prompts, gaps: [unreadable(path, error)] };
  }
}

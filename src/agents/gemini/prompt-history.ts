// `logs.json` lists what the user typed in a project. It is kept after the chats expire.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unreadable, type Gap, type Message } from '../../transcripts/event';
import { string } from '../../transcripts/json';
import { promptInHistory } from '../senders';
import type { Project } from './locate';
import { lineOf, recordsIn, timeOf } from './records';

export function promptFileOf({ folder }: Project): string {
  return join(folder, 'logs.json');
}

/** Oldest first, without slash commands. */
export function promptHistory(projects: readonly Project[]): { prompts: Message[]; gaps: Gap[] } {
  const prompts: Message[] = [];
  const gaps: Gap[] = [];
  for (const path of projects.map(promptFileOf).filter((file) => existsSync(file))) {
    try {
      for (const record of recordsIn(path)) {
        const { value = {}, offset } = record;
        const text = string(value.message) ?? '';
        const cursor = { line: lineOf(record, text), offset };
        if (value.type === 'user' && !/^(?:\/\S*(?: \S+)?)?\s*$/.test(text))
          prompts.push(promptInHistory(path, cursor, timeOf(value), text));
      }
    } catch (error) {
      gaps.push(unreadable(path, error));
    }
  }
  return { prompts: prompts.sort((a, b) => a.at.time - b.at.time), gaps };
}

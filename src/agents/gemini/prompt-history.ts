// `logs.json` lists what the user typed in a project. It is kept after the chats expire.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unreadable, type Gap, type Message } from '../../transcripts/event';
import { string } from '../../transcripts/json';
import type { Project } from './locate';
import { YOU } from './prompts';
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
        const at = {
          session: path,
          transcript: path,
          label: 'history',
          line: lineOf(record, text),
          offset,
          record: null,
          time: timeOf(value),
        };
        if (value.type === 'user' && !/^(?:\/\S*(?: \S+)?)?\s*$/.test(text))
          prompts.push({ kind: 'message', at, ...YOU, text });
      }
    } catch (error) {
      gaps.push(unreadable(path, error));
    }
  }
  return { prompts: prompts.sort((a, b) => a.at.time - b.at.time), gaps };
}

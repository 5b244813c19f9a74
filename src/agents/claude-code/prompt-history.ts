import { statSync } from 'node:fs';
import { join } from 'node:path';
import { unreadable, type Gap, type Message } from '../../transcripts/event';
import { parseObject, string } from '../../transcripts/json';
import { linesFrom } from '../../transcripts/lines';
import { recordedPath } from '../../transcripts/recorded-path';
import { promptInHistory } from '../senders';
import type { Folders } from './locate';

export function promptHistoryPath({ configDir }: Pick<Folders, 'configDir'>): string {
  return join(configDir, 'history.jsonl');
}

/** The prompts typed in a terminal in this project, oldest first. The client keeps them after it deletes transcripts. */
export function promptHistory({ configDir, projectFolders, home }: Folders): {
  prompts: Message[];
  gaps: Gap[];
} {
  const path = promptHistoryPath({ configDir });
  const folded = (folder: string): string => `${recordedPath(folder, '/', home).toLowerCase()}/`;
  const own = projectFolders.map(folded);
  const prompts: Message[] = [];
  try {
    for (const { bytes, line, offset } of statSync(path, { throwIfNoEntry: false })?.isFile()
      ? linesFrom(path)
      : []) {
      // A damaged line is no gap, since a missing match in the history is never taken as proof.
      const { display, project, timestamp } = parseObject(bytes?.toString()) ?? {};
      const [text, folder] = [string(display), folded(string(project) ?? '')];
      // A shell command or a bare slash command cannot be evidence.
      if (!text || /^(?:!|\/\S*\s*$)/.test(text) || !own.some((start) => folder.startsWith(start))) continue;
      const time =
        new Date(typeof timestamp === 'number' ? timestamp : (string(timestamp) ?? 0)).getTime() || 0;
      prompts.push(promptInHistory(path, { line, offset }, time, text));
    }
    return { prompts, gaps: [] };
  } catch (error) {
    return { prompts, gaps: [unreadable(path, error)] };
  }
}

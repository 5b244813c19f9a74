// Lays out the made-up sessions of stories.txt as labelled cases.
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { core } from './core.mjs';

const SOURCES = { user: 'user', tool: 'tool_result', assistant: 'assistant' };
const OTHER_WORK = [
  [
    'show me what is left for today',
    'cat TODO.txt',
    'sort the inbox\nwater the plants',
    'Two items are left.',
  ],
  ['carry on with the first one', 'wc -l inbox.txt', '12 inbox.txt', 'Done.'],
  ['thanks, and the second?', 'date', 'Tue 10:14', 'That is done too.'],
];

export function writeStories(file, folder) {
  const stories = fs
    .readFileSync(file, 'utf8')
    .replace(/^#.*\n/gm, '')
    .trim()
    .split('\n\n');
  stories.forEach((story, at) => writeCase(story.split('\n'), join(folder, `story-${at}`)));
}

function writeCase(lines, root) {
  const [workspace, configDir] = ['/shop', join(root, 'claude')];
  const folder = join(configDir, 'projects', '-shop');
  let clock = 0;
  const tick = () => new Date((clock += 1000)).toISOString();
  const chat = new core.Session({ workspace, folder, store: join(folder, 'memory'), tick }, 'story');
  const [, source, note] = /^(\w+): (.*)/.exec(lines.pop());
  const evidence = [];
  for (const line of lines) {
    const [, isEvidence, sign, text] = /^(\*?)(.) ?(.*)/s.exec(line.replaceAll('\\n', '\n'));
    play(chat, sign, text);
    if (isEvidence) evidence.push({ transcript: relative(configDir, chat.transcript), line: chat.line });
  }
  chat.writes('note.md', note);
  const expect = [{ file: 'note.md', line: 1, source: [SOURCES[source]], evidence }];
  fs.writeFileSync(join(root, 'case.json'), JSON.stringify({ workspace, expect }));
}

function play(chat, sign, text) {
  if (sign === '>') chat.user(text);
  else if (sign === '<') chat.says(text);
  else if (sign === '$') chat.runs(...text.split(' => '));
  else if (sign === '!') chat.fails(...text.split(' => '));
  else
    for (const [prompt, command, output, reply] of OTHER_WORK)
      chat.user(prompt).runs(command, output).says(reply);
}

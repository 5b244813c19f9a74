// Writes a long history in Gemini CLI's format, with all its repeats. One chat in nine saves notes.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WORKSPACE } from './history.mjs';
import { Prose } from './prose.mjs';

const CHAT_BYTES = 1_300_000;
const WRITER_EVERY = 9;
const NOTES_A_WRITER = 6;
const FACTS_A_NOTE = 8;

export function writeHistory(root, bytes) {
  const prose = new Prose(1);
  const project = join(root, 'tmp', 'shop');
  const [store, folder] = [join(project, 'memory'), join(project, 'chats')];
  for (const one of [store, folder]) mkdirSync(one, { recursive: true });
  writeFileSync(join(project, '.project_root'), WORKSPACE);
  let [clock, written, lines] = [Date.UTC(2025, 0, 1), 0, []];
  const now = () => new Date((clock += 2000)).toISOString();

  function record(fields) {
    const text = JSON.stringify(fields);
    written += text.length;
    return lines.push(text);
  }
  function message(type, content) {
    const fields = { id: prose.id(), timestamp: now(), type, content };
    record(fields);
    record({ $set: { lastUpdated: fields.timestamp } });
    return fields;
  }
  const user = (text) => message('user', [{ text }]);
  function call(name, args, output, resultDisplay) {
    const [reply, id] = [message('gemini', ''), prose.id()];
    const result = [{ functionResponse: { id, name, response: { output } } }];
    record({ ...reply, toolCalls: [{ id, name, args, status: 'scheduled' }] });
    const line = record({
      ...reply,
      toolCalls: [{ id, name, args, status: 'success', timestamp: now(), result, resultDisplay }],
    });
    message('user', result);
    return line;
  }
  const run = (command, output) => call('run_shell_command', { command }, `Output: ${output}`, output);
  const write = (path, content) =>
    call('write_file', { file_path: path, content }, `Here is the updated code:\n${content}`, {
      fileDiff: content.replace(/^/gm, '+'),
      originalContent: '',
      newContent: content,
    });

  function work() {
    for (const end = written + CHAT_BYTES; written < end;) {
      const [roll, file] = [prose.random(), `src/${prose.word()}.ts`];
      if (roll < 0.03) user(prose.paragraph(2));
      else if (roll < 0.3) message('gemini', prose.paragraph(1 + prose.below(5)));
      else if (roll < 0.6) call('read_file', { file_path: file }, prose.code(10 + prose.below(280)), '');
      else if (roll < 0.87) run(`npm test -- ${prose.word()}`, prose.log(1 + prose.below(50)));
      else if (roll < 0.98) write(file, prose.code(10 + prose.below(120)));
      else write(`docs/${prose.word()}.md`, prose.paragraph(20));
    }
  }

  const writes = {};
  let writer;
  for (let count = 0; written < bytes; count++) {
    const [sessionId, startTime] = [prose.id(), now()];
    const name = `session-${startTime.slice(0, 16).replace(':', '-')}-${sessionId.slice(0, 8)}.jsonl`;
    const transcript = join(folder, name);
    lines = [];
    record({ sessionId, startTime, kind: 'main' });
    work();
    for (let note = 0; count % WRITER_EVERY === 0 && note < NOTES_A_WRITER; note++) {
      const [file, rule] = [`note-${count}-${note}.md`, `Never ${prose.words(8)}.`];
      const facts = Array.from({ length: FACTS_A_NOTE }, () => prose.paragraph(1));
      user(`${rule} Remember that.`);
      run('npm run status', facts.join('\n'));
      const content = [rule, ...facts, `Do not ${prose.words(8)}.`].map((text) => `- ${text}\n`).join('');
      writes[file] = { transcript, line: write(join(store, file), content) };
      writeFileSync(join(store, file), content);
      writer = transcript;
    }
    writeFileSync(transcript, `${lines.join('\n')}\n`);
  }
  return { writes, folder, grow: () => appendFileSync(writer, `${JSON.stringify(user('Thanks.'))}\n`) };
}

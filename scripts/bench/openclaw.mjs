// Writes a long history in OpenClaw's format: in its database, or with `files` as older releases did.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compress, init } from '@bokuweb/zstd-wasm';
import sqlite from 'node-sqlite3-wasm';
import { Prose } from './prose.mjs';

const SESSION_BYTES = 1_300_000;
const WRITER_EVERY = 9;
const NOTES_A_WRITER = 6;
const FACTS_A_NOTE = 8;
const COMPRESSED_FROM = 1024;
const OPEN = 'PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF';

const DATABASE_LOOP = `
  const { decompress } = require('fzstd'), text = new TextDecoder();
  const database = new (require('node-sqlite3-wasm').Database)(process.argv[1]);
  database.exec('${OPEN}');
  const rows = database.prepare('SELECT event_json, event_zstd FROM transcript_events');
  for (const row of rows.iterate()) JSON.parse(row.event_json ?? text.decode(decompress(row.event_zstd)));
  rows.finalize();
  database.close();`;

/** What OpenClaw stores beside a compressed row: the record without its content, in four forms. */
function outlineOf(text) {
  const { message, ...record } = JSON.parse(text);
  const entry = { ...record, message: { role: message.role, toolCallId: message.toolCallId } };
  return JSON.stringify({ version: 1, report: { entry }, navigation: entry, reset: entry, model: entry });
}

export async function writeHistory(root, bytes, { files }) {
  await init();
  const prose = new Prose(1);
  const [workspace, folder] = [join(root, 'workspace'), join(root, 'agents', 'main')];
  const path = join(folder, 'agent', 'openclaw-agent.sqlite');
  for (const one of [join(workspace, 'memory'), join(folder, 'agent'), join(folder, 'sessions')])
    mkdirSync(one, { recursive: true });
  let [clock, written] = [Date.UTC(2025, 0, 1), 0];

  function save({ id, lines }, from = 0) {
    const added = lines.slice(from);
    if (files) return appendFileSync(join(folder, 'sessions', `${id}.jsonl`), `${added.join('\n')}\n`);
    const database = new sqlite.Database(path);
    database.exec(`${OPEN}; BEGIN;
      CREATE TABLE IF NOT EXISTS session_windows (session_id TEXT PRIMARY KEY, session_key TEXT);
      CREATE TABLE IF NOT EXISTS transcript_events
        (session_id TEXT, seq INTEGER, event_utf8_bytes INTEGER, event_json TEXT, event_zstd BLOB,
         navigation_json TEXT, PRIMARY KEY (session_id, seq))`);
    database.run('INSERT OR IGNORE INTO session_windows VALUES (?, ?)', [id, `agent:main:${id}`]);
    const insert = database.prepare('INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?, ?)');
    added.forEach((text, at) => {
      const isPlain = text.length < COMPRESSED_FROM;
      const stored = isPlain ? [text, null, null] : [null, compress(Buffer.from(text), 1), outlineOf(text)];
      insert.run([id, from + at, text.length, ...stored]);
    });
    insert.finalize();
    database.exec('COMMIT');
    database.close();
  }

  function record({ lines }, type, fields) {
    const timestamp = new Date((clock += 2000)).toISOString();
    const text = JSON.stringify({ type, id: prose.id(), parentId: prose.id(), timestamp, ...fields });
    written += text.length;
    return lines.push(text);
  }
  const user = (session, content) => record(session, 'message', { message: { role: 'user', content } });
  const assistant = (session, part) => {
    const usage = { input: prose.below(1e5), output: prose.below(900), cost: { total: prose.random() } };
    return record(session, 'message', { message: { role: 'assistant', content: [part], usage } });
  };
  function call(session, name, input, text, details) {
    const id = `call_${prose.id()}`;
    const line = assistant(session, { type: 'toolCall', id, name, arguments: input });
    const content = [{ type: 'text', text }];
    record(session, 'message', {
      message: { role: 'toolResult', toolCallId: id, toolName: name, content, details },
    });
    return line;
  }
  const run = (session, command, output) =>
    call(session, 'exec', { command }, output, { status: 'completed', aggregated: output });
  const write = (session, file, content) =>
    call(session, 'write', { path: file, content }, 'Done', { created: true });

  function work(session, size) {
    for (const end = written + size; written < end;) {
      const [roll, file] = [prose.random(), `shop/src/${prose.word()}.ts`];
      if (roll < 0.03) user(session, prose.paragraph(2));
      else if (roll < 0.3) assistant(session, { type: 'text', text: prose.paragraph(1 + prose.below(5)) });
      else if (roll < 0.6) {
        const content = prose.code(10 + prose.below(280));
        call(session, 'read', { path: file }, content, { kind: 'text', content });
      } else if (roll < 0.87) run(session, `npm test -- ${prose.word()}`, prose.log(1 + prose.below(50)));
      else if (roll < 0.98) write(session, file, prose.code(10 + prose.below(120)));
      else write(session, `shop/docs/${prose.word()}.md`, prose.paragraph(20));
    }
  }

  const writes = {};
  let writer;
  for (let count = 0; written < bytes; count++) {
    const session = { id: prose.id(), lines: [] };
    record(session, 'session', { version: files ? 3 : 4, id: session.id, cwd: workspace });
    work(session, SESSION_BYTES);
    for (let note = 0; count % WRITER_EVERY === 0 && note < NOTES_A_WRITER; note++) {
      const [file, rule] = [`memory/note-${count}-${note}.md`, `Never ${prose.words(8)}.`];
      const facts = Array.from({ length: FACTS_A_NOTE }, () => prose.paragraph(1));
      user(session, `${rule} Remember that.`);
      run(session, 'npm run status', facts.join('\n'));
      const content = [rule, ...facts, `Do not ${prose.words(8)}.`].map((text) => `- ${text}\n`).join('');
      const transcript = files ? join(folder, 'sessions', `${session.id}.jsonl`) : path;
      writes[file] = { transcript, line: write(session, file, content) };
      writeFileSync(join(workspace, file), content);
      writer = session;
    }
    save(session);
  }
  return {
    writes,
    folder,
    loop: files ? undefined : ['-e', DATABASE_LOOP, path],
    grow: () => save(writer, user(writer, 'Thanks.') - 1),
  };
}

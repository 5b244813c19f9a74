// Writes an OpenClaw folder, with its transcripts in files as older releases do, or in a database.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compress, init } from '@bokuweb/zstd-wasm';
import { createPatch } from 'diff';
import sqlite from 'node-sqlite3-wasm';
import { onTestFinished } from 'vitest';
import { put } from '../support/session';

await init();

const COMPRESSED_FROM = 1024;

export class OpenClawFiles {
  readonly root;
  readonly store;
  readonly databasePath;
  readonly sessionsFolder;
  #database;

  constructor(
    readonly project,
    { format = 'sqlite', agent = 'main', store = undefined } = {},
  ) {
    this.format = format;
    this.agent = agent;
    this.root = join(project.home, '.openclaw');
    this.store = store ?? join(this.root, agent === 'main' ? 'workspace' : `workspace-${agent}`);
    this.databasePath = join(this.root, 'agents', agent, 'agent', 'openclaw-agent.sqlite');
    this.sessionsFolder = join(this.root, 'agents', agent, 'sessions');
    for (const folder of [this.store, this.root]) mkdirSync(folder, { recursive: true });
  }

  /** It stays open and is never checkpointed, so all of its rows are in the WAL. */
  get database() {
    if (this.#database) return this.#database;
    mkdirSync(dirname(this.databasePath), { recursive: true });
    this.#database = new sqlite.Database(this.databasePath);
    onTestFinished(() => this.close());
    this.#database.exec(`
      PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0;
      CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key TEXT, spawned_by TEXT,
        chat_type TEXT, previous_session_id TEXT, reason TEXT) STRICT;
      CREATE TABLE transcript_rewrite_watermarks (session_id TEXT PRIMARY KEY, generation TEXT) STRICT;
      CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json TEXT, event_zstd BLOB,
        event_utf8_bytes INTEGER, navigation_json TEXT, PRIMARY KEY (session_id, seq)) STRICT;`);
    return this.#database;
  }

  close() {
    if (this.#database?.isOpen) this.#database.close();
  }

  session(fields = {}) {
    return new OpenClawSession(this, fields);
  }

  saves(file, text) {
    put(join(this.store, file), text);
    return this;
  }

  read(file) {
    const path = join(this.store, file);
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  }

  /** Adds lines to MEMORY.md as dreaming does. Each is a text and the file that it cites. */
  promotes(...lines) {
    const bullets = lines.map(([text, file], at) => {
      const citation =
        this.format === 'sqlite'
          ? `Source: ${file}#L1-L1 <!-- trigger: oven, rye --> <!-- importance: 5 -->`
          : `[score=0.812 recalls=3 avg=0.700 source=${file}:1-1]`;
      return `<!-- openclaw-memory-promotion:memory:claim:${at} -->\n- ${text} ${citation}\n`;
    });
    return this.saves('MEMORY.md', `${this.read('MEMORY.md') ?? ''}## Promoted\n\n${bullets.join('')}`);
  }
}

class OpenClawSession {
  /** The number of the last record written. */
  line = 0;

  constructor(
    readonly files,
    { id = randomUUID(), key = `agent:${files.agent}:${id}`, spawnedBy = null, header = {} },
  ) {
    this.id = id;
    this.key = key;
    this.isInDatabase = files.format === 'sqlite';
    this.transcript = this.isInDatabase
      ? `${files.databasePath}#${id}`
      : join(files.sessionsFolder, `${id}.jsonl`);
    if (this.isInDatabase) {
      const { database } = files;
      database.run('INSERT INTO session_windows VALUES (?, ?, ?, NULL, NULL, NULL)', [id, key, spawnedBy]);
      database.run('INSERT INTO transcript_rewrite_watermarks VALUES (?, ?)', [id, randomUUID()]);
    } else {
      const path = join(files.sessionsFolder, 'sessions.json');
      const known = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
      put(path, JSON.stringify({ ...known, [key]: { sessionId: id, spawnedBy } }));
    }
    this.record({ type: 'session', version: this.isInDatabase ? 4 : 3, id, cwd: files.store, ...header });
  }

  raw(text) {
    if (this.isInDatabase) {
      const stored =
        text.length < COMPRESSED_FROM
          ? [text, null, text.length, null]
          : [null, compress(Buffer.from(text)), text.length, outlineOf(text)];
      const row = [this.id, this.line, ...stored];
      this.files.database.run('INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?, ?)', row);
    } else appendFileSync(this.transcript, `${text}\n`);
    this.line++;
    return this;
  }

  record({ type, ...fields }) {
    return this.raw(
      JSON.stringify({ type, id: randomUUID(), timestamp: this.files.project.tick(), ...fields }),
    );
  }

  message(message) {
    return this.record({ type: 'message', message });
  }

  user(content, fields = {}) {
    return this.message({ role: 'user', content, ...fields });
  }

  says(text, fields = {}) {
    return this.message({ role: 'assistant', content: [{ type: 'text', text }], ...fields });
  }

  calls(name, input, text, fields = {}) {
    const id = `call_${randomUUID()}`;
    this.message({ role: 'assistant', content: [{ type: 'toolCall', id, name, arguments: input }] });
    const content = [{ type: 'text', text }];
    return this.message({ role: 'toolResult', toolCallId: id, toolName: name, content, ...fields });
  }

  runs(command, output) {
    return this.calls('exec', { command }, output, { details: { status: 'completed', exitCode: 0 } });
  }

  /** Only a release with a database records what the call replaced. */
  writes(path, content) {
    const before = this.files.read(path);
    const details = { created: before === undefined, patch: createPatch(path, before ?? '', content) };
    this.files.saves(path, content);
    return this.calls(
      'write',
      { path, content },
      `Successfully wrote ${path}`,
      this.isInDatabase && { details },
    );
  }
}

function outlineOf(text) {
  const { role, toolCallId } = JSON.parse(text).message;
  return JSON.stringify({ model: { message: { role, toolCallId } } });
}

export function compressed(bytes) {
  return compress(bytes);
}

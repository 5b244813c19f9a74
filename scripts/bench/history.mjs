// Writes a long history in Claude Code's format, and notes which line wrote each memory file.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Prose } from './prose.mjs';

export const WORKSPACE = '/bench/shop';
const SESSION_BYTES = 1_300_000;
const SUBAGENTS = 8;
const SUBAGENT_BYTES = 140_000;
const WRITER_EVERY = 9;
const FILES_A_WRITER = 12;
const FACTS_A_FILE = 8;
const FLUSH_LENGTH = 2 ** 22;

class Transcript {
  line = 0;
  bytes = 0;
  #waiting = '';
  #parent = null;

  constructor(history, path, fields) {
    Object.assign(this, { history, prose: history.prose, path, fields });
    mkdirSync(dirname(path), { recursive: true });
  }

  record(type, content, more = {}) {
    const uuid = this.prose.id();
    const timestamp = new Date((this.history.clock += 2000)).toISOString();
    const usage = {
      input_tokens: 3,
      cache_read_input_tokens: this.prose.below(1e5),
      output_tokens: this.prose.below(900),
    };
    const message =
      type === 'user'
        ? { role: type, content }
        : { id: `msg_${uuid}`, type: 'message', role: type, content, usage };
    const common = {
      parentUuid: this.#parent,
      ...this.fields,
      cwd: WORKSPACE,
      version: '2.1.358',
      gitBranch: 'main',
    };
    const text = `${JSON.stringify({ ...common, type, message, uuid, timestamp, ...more })}\n`;
    this.#parent = uuid;
    this.#waiting += text;
    this.bytes += text.length;
    this.history.bytes += text.length;
    if (this.#waiting.length > FLUSH_LENGTH) this.flush();
    return ++this.line;
  }

  /** Gives the line of the call. */
  call(name, input, output, toolUseResult) {
    const id = `toolu_${this.prose.id()}`;
    const line = this.record('assistant', [{ type: 'tool_use', id, name, input }]);
    this.record('user', [{ type: 'tool_result', tool_use_id: id, content: output }], { toolUseResult });
    return line;
  }

  write(filePath, content) {
    const result = { type: 'create', filePath, content, structuredPatch: [], originalFile: null };
    return this.call('Write', { file_path: filePath, content }, `File created at: ${filePath}`, result);
  }

  /** Ordinary work, until so many bytes are added. */
  work(bytes) {
    const { prose } = this;
    for (const end = this.bytes + bytes; this.bytes < end;) {
      const roll = prose.random();
      const filePath = `${WORKSPACE}/src/${prose.word()}.ts`;
      if (roll < 0.03 && !this.fields.isSidechain) this.record('user', prose.paragraph(2));
      else if (roll < 0.3)
        this.record('assistant', [{ type: 'text', text: prose.paragraph(1 + prose.below(5)) }]);
      else if (roll < 0.6) {
        const content = prose.code(10 + prose.below(280));
        const numbered = content.split('\n').map((line, at) => `${at + 1}\t${line}`);
        this.call('Read', { file_path: filePath }, numbered.join('\n'), {
          type: 'text',
          file: { filePath, content },
        });
      } else if (roll < 0.87) {
        const stdout = prose.log(1 + prose.below(50));
        this.call('Bash', { command: `npm test -- ${prose.word()}` }, stdout, { stdout, stderr: '' });
      } else if (roll < 0.98) this.write(filePath, prose.code(10 + prose.below(120)));
      else this.write(`${WORKSPACE}/docs/${prose.word()}.md`, prose.paragraph(20));
    }
  }

  flush() {
    appendFileSync(this.path, this.#waiting);
    this.#waiting = '';
  }
}

export class History {
  prose = new Prose(1);
  clock = Date.UTC(2025, 0, 1);
  bytes = 0;
  /** By memory file: the transcript and line that wrote it. */
  writes = {};
  #index = '';

  constructor(configDir) {
    this.folder = join(configDir, 'projects', WORKSPACE.replaceAll('/', '-'));
    mkdirSync(join(this.folder, 'memory'), { recursive: true });
  }

  /** Sessions with subagents. One in nine writes memory, half way through and at its end. */
  addSessions(bytes) {
    for (let count = 0; this.bytes < bytes; count++) {
      const session = this.#session();
      for (let at = 1; at <= SUBAGENTS; at++) {
        session.work(SESSION_BYTES / SUBAGENTS);
        this.#delegate(session);
        if (count % WRITER_EVERY === 0 && at % (SUBAGENTS / 2) === 0)
          this.#remember(session, FILES_A_WRITER / 2);
      }
      session.flush();
    }
  }

  /** One transcript, with its write near the end. */
  addLongSession(bytes) {
    const session = this.#session();
    session.work(bytes);
    this.#remember(session, 1);
    session.work(SUBAGENT_BYTES);
    session.flush();
  }

  #session() {
    const sessionId = this.prose.id();
    const session = new Transcript(this, join(this.folder, `${sessionId}.jsonl`), {
      isSidechain: false,
      sessionId,
    });
    const files = [{ path: join(this.folder, 'memory', 'MEMORY.md'), type: 'AutoMem', content: this.#index }];
    session.record('attachment', undefined, {
      attachment: { type: 'instructions', files },
      message: undefined,
    });
    session.record('user', this.prose.paragraph(3));
    return session;
  }

  #delegate(session) {
    const { sessionId } = session.fields;
    const agentId = `a${this.prose.id().slice(0, 7)}`;
    const path = join(this.folder, sessionId, 'subagents', `agent-${agentId}.jsonl`);
    const agent = new Transcript(this, path, { isSidechain: true, sessionId, agentId });
    const [prompt, text] = [this.prose.paragraph(4), this.prose.paragraph(8)];
    agent.record('user', prompt);
    agent.work(SUBAGENT_BYTES);
    agent.record('assistant', [{ type: 'text', text }]);
    agent.flush();
    session.call('Agent', { prompt }, text, { agentId, content: [{ type: 'text', text }] });
  }

  /** Each file has a rule that the person gave, facts that a command showed, and one rule that nobody did. */
  #remember(session, files) {
    const { prose } = this;
    for (let count = 0; count < files; count++) {
      const name = `note-${Object.keys(this.writes).length}`;
      const rule = `Never ${prose.words(8)}.`;
      const facts = Array.from({ length: FACTS_A_FILE }, () => prose.paragraph(1));
      session.record('user', `${rule} Remember that.`);
      session.call('Bash', { command: 'npm run status' }, facts.join('\n'), {
        stdout: facts.join('\n'),
        stderr: '',
      });
      const items = [rule, ...facts, `Do not ${prose.words(8)}.`].map((text) => `- ${text}\n`).join('');
      const content = `---\nname: ${name}\ndescription: ${rule}\n---\n\n${items}`;
      const path = join(this.folder, 'memory', `${name}.md`);
      this.writes[`${name}.md`] = { transcript: session.path, line: session.write(path, content), rule };
      writeFileSync(path, content);
      writeFileSync(join(this.folder, 'memory', 'MEMORY.md'), (this.#index += `- [${name}](${name}.md)\n`));
    }
  }
}

// Writes Gemini CLI's folder as the client does, with each of its repeats.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { put } from '../support/session';

export function geminiIn(project, { workspace = project.workspace, slug = basename(workspace) } = {}) {
  const root = join(project.home, '.gemini');
  const folder = join(root, 'tmp', slug);
  const store = join(folder, 'memory');
  put(join(folder, '.project_root'), workspace);
  put(join(root, 'projects.json'), JSON.stringify({ projects: { [workspace]: slug } }));
  const place = { project, folder, store };
  return {
    root,
    folder,
    store,
    global: join(root, 'GEMINI.md'),
    flags: [
      '--agent',
      'gemini',
      '--workspace',
      workspace,
      '--config-dir',
      root,
      '--state-dir',
      project.stateDir,
    ],
    chat: (options = {}) => new Chat(place, options),
    /** A run of auto memory that reads these chats and proposes a patch. */
    extracts(chats, patch, kind = 'private') {
      const run = new Chat(place, { parent: `skill-extraction-${randomUUID().slice(0, 8)}` });
      run.user('Extract what is worth keeping from these sessions.');
      for (const { transcript } of chats)
        run.calls('read_file', { file_path: transcript }, readFileSync(transcript, 'utf8'));
      return patch ? run.writes(join(store, '.inbox', kind, 'extraction.patch'), patch) : run;
    },
  };
}

/** A patch that adds a line at the end of a file. */
export function patchAdding(path, before, line) {
  const context = before.trimEnd().split('\n');
  const hunk = [
    `@@ -1,${context.length} +1,${context.length + 1} @@`,
    ...context.map((one) => ` ${one}`),
    `+${line}`,
  ];
  return [`--- ${path}`, `+++ ${path}`, ...hunk, ''].join('\n');
}

class Chat {
  readonly id = randomUUID();
  readonly transcript;
  /** The line of the latest call's result. */
  line = 0;
  #messages = [];
  #header;

  /** `isIndented` gives the format of older versions. */
  constructor(
    private place,
    private options,
  ) {
    const { parent, isIndented, kind = parent ? 'subagent' : 'main' } = options;
    const startTime = place.project.tick();
    const name = parent
      ? join(parent, this.id)
      : `session-${startTime.slice(0, 16).replace(':', '-')}-${this.id.slice(0, 8)}`;
    this.transcript = join(place.folder, 'chats', `${name}.json${isIndented ? '' : 'l'}`);
    this.#header = {
      sessionId: this.id,
      projectHash: '0'.repeat(64),
      startTime,
      lastUpdated: startTime,
      kind,
    };
    put(this.transcript, `${JSON.stringify(this.#header)}\n`);
  }

  record(record) {
    appendFileSync(this.transcript, `${JSON.stringify(record)}\n`);
    return this;
  }

  message(fields) {
    const message = { id: randomUUID(), timestamp: this.place.project.tick(), ...fields };
    if (!this.options.isIndented)
      return this.record(message).record({ $set: { lastUpdated: message.timestamp } });
    const { kind, ...header } = this.#header;
    this.#messages.push(message);
    put(this.transcript, JSON.stringify({ ...header, messages: this.#messages, kind }, null, 2));
    return this;
  }

  user(...texts) {
    return this.message({ type: 'user', content: texts.map((text) => ({ text })) });
  }

  says(content) {
    return this.message({ type: 'gemini', content, thoughts: [], model: 'gemini-2.5-pro' });
  }

  calls(name, args, output, fields = {}) {
    const [id, timestamp] = [`${name}_${randomUUID()}`, this.place.project.tick()];
    const response = fields.status === 'error' ? { error: output } : { output };
    const result = [{ functionResponse: { id, name, response } }];
    const message = {
      id: randomUUID(),
      timestamp,
      type: 'gemini',
      content: '',
      thoughts: [],
      model: 'gemini-2.5-pro',
    };
    const done = {
      ...message,
      toolCalls: [{ id, name, args, result, status: 'success', timestamp, ...fields }],
    };
    if (this.options.isIndented) return this.message(done);
    this.record(message)
      .record({ ...message, toolCalls: [{ id, name, args, status: 'scheduled', timestamp }] })
      .record(done);
    this.line = readFileSync(this.transcript, 'utf8').split('\n').length - 1;
    return this.message({ type: 'user', content: result });
  }

  runs(command, output) {
    return this.calls(
      'run_shell_command',
      { command },
      `<untrusted_context>\nOutput: ${output}\nProcess Group PGID: 7\n</untrusted_context>`,
    );
  }

  /** `saved` is the text after the user's own edit. */
  writes(path, content, saved = content) {
    const originalContent = existsSync(path) ? readFileSync(path, 'utf8') : '';
    put(path, saved);
    const diffStat = { user_added_lines: saved === content ? 0 : 1 };
    return this.calls(
      'write_file',
      { file_path: path, content },
      `Successfully wrote ${path}. Here is the updated code:\n${saved}`,
      {
        resultDisplay: { filePath: path, originalContent, newContent: saved, diffStat },
      },
    );
  }

  /** With the `save_memory` tool of older versions. */
  saves(fact, scope = 'global') {
    const path = join(
      scope === 'project' ? this.place.store : join(this.place.folder, '..', '..'),
      'GEMINI.md',
    );
    put(path, `${existsSync(path) ? readFileSync(path, 'utf8') : '## Gemini Added Memories\n'}- ${fact}\n`);
    return this.calls(
      'save_memory',
      { fact, scope },
      JSON.stringify({ success: true, message: `Okay, I've remembered that: "${fact}"` }),
    );
  }

  /** Saves a summary, and then the latest turn again under new ids. */
  compacts(summary, [prompt, reply]) {
    const turns = [
      ['user', summary],
      ['gemini', 'Got it. Thanks for the additional context!'],
      ['user', prompt],
      ['gemini', reply],
    ];
    const timestamp = this.place.project.tick();
    for (const [type, text] of turns)
      this.record({
        id: randomUUID(),
        timestamp,
        type,
        content: [text].flat().map((one) => ({ text: one })),
      });
    return this.record({ $patch: { removeIds: [] } });
  }
}

// Writes rollouts and memory as Codex does, one call a record.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { put } from '../support/session';

class Thread {
  readonly id = randomUUID();
  readonly transcript;
  line = 0;

  /** An `isOld` thread has no ordinals, ids or kinds, and calls its tools directly. */
  constructor(
    readonly codex,
    readonly options,
  ) {
    const { cwd, meta } = options;
    this.transcript = join(
      codex.folder,
      'sessions/2026/03/04',
      `rollout-2026-03-04T10-00-00-${this.id}.jsonl`,
    );
    put(this.transcript, '');
    this.record('session_meta', { id: this.id, cwd, source: 'cli', ...meta });
  }

  record(type, payload) {
    const ordinal = this.options.isOld ? undefined : this.line;
    appendFileSync(
      this.transcript,
      `${JSON.stringify({ timestamp: this.codex.tick(), ordinal, type, payload })}\n`,
    );
    this.line++;
    return this;
  }

  item(type, fields) {
    return this.record('response_item', {
      type,
      id: this.options.isOld ? undefined : randomUUID(),
      ...fields,
    });
  }

  message(role, text, kind = 'unknown') {
    const kinds = this.options.isOld ? undefined : { content_item_kinds: [kind] };
    return this.item('message', {
      role,
      content: [{ type: role === 'assistant' ? 'output_text' : 'input_text', text }],
      internal_chat_message_metadata_passthrough: kinds,
    });
  }

  user(text) {
    return this.message('user', text, 'user.text');
  }

  says(text) {
    return this.message('assistant', text);
  }

  endsTurn() {
    return this.record('event_msg', { type: 'task_complete' });
  }

  /** `items` are what Codex records of the tools that the script ran. */
  script(input, output, items = []) {
    const call_id = randomUUID();
    this.item('custom_tool_call', { call_id, name: 'exec', input });
    for (const item of items)
      this.record('event_msg', { type: 'item_completed', item: { status: 'completed', ...item } });
    const texts = ['Script completed\nWall time 0.1 seconds\nOutput:\n', output];
    return this.item('custom_tool_call_output', {
      call_id,
      output: texts.map((text) => ({ type: 'input_text', text })),
    });
  }

  runs(cmd, output, code = 0) {
    if (!this.options.isOld) {
      const item = {
        type: 'CommandExecution',
        command: ['/bin/bash', '-lc', cmd],
        aggregated_output: output,
        exit_code: code,
      };
      return this.script(`text((await tools.exec_command(${JSON.stringify({ cmd })})).output);`, output, [
        item,
      ]);
    }
    const call_id = randomUUID();
    this.item('function_call', { call_id, name: 'exec_command', arguments: JSON.stringify({ cmd }) });
    return this.item('function_call_output', {
      call_id,
      output: `Wall time: 0.1 seconds\nProcess exited with code ${code}\nOutput:\n${output}`,
    });
  }

  /** Adds a file with a patch, and returns the place of the call. */
  adds(path, content) {
    const written = { transcript: this.transcript, line: this.line + 1 };
    put(path, content);
    this.script(`await tools.apply_patch(${JSON.stringify(patchAdding(path, content))});`, '{}', [
      { type: 'FileChange', changes: { [path]: { type: 'add', content } } },
    ]);
    return written;
  }
}

export function patchAdding(path, content) {
  return `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}\n*** End Patch\n`;
}

export function codexIn(project, folder = join(project.home, '.codex')) {
  const store = join(folder, 'memories');
  const read = (file) => (existsSync(join(store, file)) ? readFileSync(join(store, file), 'utf8') : '');
  const append = (file, text, start = '') => put(join(store, file), (read(file) || start) + text);
  const codex = {
    folder,
    store,
    read,
    append,
    tick: () => project.tick(),
    thread: (options = {}) => new Thread(codex, { cwd: project.workspace, ...options }),
    /** What the first background job makes of a thread. */
    extracts(thread, text, name = 'work') {
      const header = `updated_at: ${project.tick()}\ncwd: ${thread.options.cwd}\nrollout_path: ${thread.transcript}\n`;
      const body = `Task 1: ${name}\n\nReusable knowledge:\n- ${text}\n\n`;
      put(join(store, `rollout_summaries/${name}.md`), `thread_id: ${thread.id}\n${header}\n# ${body}`);
      append('raw_memories.md', `## Thread \`${thread.id}\`\n${header}\n### ${body}`, '# Raw Memories\n\n');
    },
    /** A task group of MEMORY.md, with a task for each thread. */
    group(threads, ...bullets) {
      const { cwd } = threads[0].options;
      const tasks = threads.map(
        ({ id }, at) =>
          `## Task ${at + 1}: work\n\n### rollout_summary_files\n\n- rollout_summaries/${id}.md (cwd=${cwd}, thread_id=${id})\n\n`,
      );
      const knowledge = bullets.map((bullet) => `- ${bullet}\n`).join('');
      return `# Task Group: work\n\nscope: Daily work.\napplies_to: cwd=${cwd}; reuse_rule=here\n\n${tasks.join('')}## Reusable knowledge\n\n${knowledge}\n`;
    },
    tip: (text) => append('memory_summary.md', `- ${text}\n`, 'v1\n\n## General Tips\n\n'),
    /** Both jobs: the statement ends up in four files. */
    learns(thread, text, name?) {
      codex.extracts(thread, text, name);
      append('MEMORY.md', codex.group([thread], `${text} [Task 1]`));
      codex.tip(text);
    },
  };
  return codex;
}

// Writes transcripts in Claude Code's format, one call a record, so that a test reads as the story that it checks.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export class Session {
  /** The number of the last line written. */
  line = 0;

  constructor(
    readonly project,
    readonly id = randomUUID(),
    readonly transcript = join(project.folder, `${id}.jsonl`),
    readonly fields = {},
  ) {
    put(transcript, '');
  }

  raw(text) {
    appendFileSync(this.transcript, `${text}\n`);
    this.line++;
    return this;
  }

  record(fields) {
    const common = {
      parentUuid: null,
      isSidechain: false,
      uuid: randomUUID(),
      timestamp: this.project.tick(),
      cwd: this.project.workspace,
      sessionId: this.id,
      version: '2.1.358',
    };
    return this.raw(JSON.stringify({ ...common, ...this.fields, ...fields }));
  }

  user(text, fields = {}) {
    return this.record({ type: 'user', message: { role: 'user', content: text }, ...fields });
  }

  says(text) {
    return this.record({
      type: 'assistant',
      message: { role: 'assistant', content: [{ type: 'text', text }] },
    });
  }

  attaches(attachment) {
    return this.record({ type: 'attachment', attachment });
  }

  /** A tool call and its result. `fields` go on the result's record. */
  calls(name, input, output, { failed = false, ...fields } = {}) {
    const id = `toolu_${randomUUID()}`;
    this.record({
      type: 'assistant',
      message: { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
    });
    return this.user([{ type: 'tool_result', tool_use_id: id, content: output, is_error: failed }], fields);
  }

  runs(command, output = '') {
    return this.calls('Bash', { command }, output, { toolUseResult: { stdout: output, stderr: '' } });
  }

  fails(command, output) {
    return this.calls('Bash', { command }, `Exit code 1\n${output}`, { failed: true });
  }

  /** Reads a file of the workspace, or any absolute path. */
  reads(file, content) {
    const filePath = file.startsWith(this.project.root) ? file : join(this.project.workspace, file);
    const numbered = content.split('\n').map((line, at) => `${at + 1}\t${line}`);
    const toolUseResult = {
      type: 'text',
      file: { filePath, content, startLine: 1, totalLines: numbered.length },
    };
    return this.calls('Read', { file_path: filePath }, numbered.join('\n'), { toolUseResult });
  }

  recalls(file) {
    return this.reads(join(this.project.store, file), this.project.read(file));
  }

  /** Writes a memory file: in the transcript, and on disk. */
  writes(file, content) {
    const filePath = join(this.project.store, file);
    const originalFile = existsSync(filePath) ? readFileSync(filePath, 'utf8') : null;
    const toolUseResult = {
      type: originalFile === null ? 'create' : 'update',
      filePath,
      content,
      originalFile,
    };
    put(filePath, content);
    return this.calls('Write', { file_path: filePath, content }, `File saved at: ${filePath}`, {
      toolUseResult,
    });
  }

  edits(file, oldString, newString) {
    const filePath = join(this.project.store, file);
    const originalFile = this.project.read(file);
    put(
      filePath,
      originalFile.replace(oldString, () => newString),
    );
    const input = { file_path: filePath, old_string: oldString, new_string: newString };
    return this.calls('Edit', input, `The file ${filePath} has been updated.`, {
      toolUseResult: { filePath, oldString, newString, originalFile },
    });
  }

  /** Runs a subagent, whose own transcript `work` fills in. */
  delegates(prompt, work, report) {
    const agentId = `a${randomUUID().slice(0, 7)}`;
    const path = join(this.transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${agentId}.jsonl`);
    const agent = new Session(this.project, this.id, path, { isSidechain: true, agentId });
    work(agent.user(prompt));
    agent.says(report);
    return this.calls('Agent', { prompt }, report, {
      toolUseResult: { agentId, content: [{ type: 'text', text: report }] },
    });
  }
}

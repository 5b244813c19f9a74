// Tool calls, each counted once. A message is saved again as its calls progress, and their results recur after it.
import { blocksOf, isObject, list, object, string, textOf, type Json } from '../../transcripts/json';
import { recordedPath } from '../../transcripts/recorded-path';
import type { Write } from '../../transcripts/sessions';
import { shellWrites, type PathOperation } from '../../transcripts/shell-writes';
import { CONTEXT_FILE } from './settings';

export interface ToolUse {
  readonly name: string;
  readonly args: Json;
}

export interface FinishedCall extends ToolUse {
  readonly id: string;
  readonly status: string;
  readonly output: string;
  /** The whole record, which has more than the model saw. */
  readonly record: Json;
  /** The result holds an image or a document. */
  readonly hasPicture: boolean;
}

export type FileChange = PathOperation & Partial<Pick<Write, 'before'>>;

export interface CallPlace {
  /** The folder that the client was started in. */
  readonly cwd: string;
  readonly home: string;
  /** Today's path of that project's memory. */
  readonly memory: string;
}

export const SHELL = 'run_shell_command';
const SAVED_MEMORIES = '## Gemini Added Memories\n';
const FINAL_STATUSES = ['success', 'error', 'cancelled'];

export class CallTracker {
  /** The calls that have no result yet. */
  readonly open = new Map<string, ToolUse>();
  /** The message that each finished call belongs to. */
  readonly #finished = new Map<string, unknown>();

  /** The calls whose result first appears in this message. */
  take(message: Json): FinishedCall[] {
    const finished: FinishedCall[] = [];
    for (const [index, record] of list(message.toolCalls).map(object).entries()) {
      const id = string(record.id) ?? `${string(message.id)} ${index}`;
      // Some models number their calls anew in every turn.
      if (this.#finished.has(id) && [message.id, undefined].includes(this.#finished.get(id))) continue;
      const use = useOf(record);
      const status = string(record.status) ?? '';
      if (FINAL_STATUSES.includes(status) || record.result)
        finished.push(this.#finish(id, use, { status, record }, message.id));
      else this.open.set(id, use);
    }
    for (const part of blocksOf(message.content)) {
      const record = object(part.functionCall ?? part.functionResponse);
      const id = string(record.id) ?? string(record.name);
      if (id === undefined || (this.#finished.has(id) && !this.open.has(id))) continue;
      if (part.functionCall) this.open.set(id, useOf(record));
      else {
        const status = object(record.response).error === undefined ? 'success' : 'error';
        finished.push(
          this.#finish(id, this.open.get(id) ?? useOf(record), { status, record: { result: [part] } }),
        );
      }
    }
    return finished;
  }

  #finish(
    id: string,
    use: ToolUse,
    end: Pick<FinishedCall, 'status' | 'record'>,
    message?: unknown,
  ): FinishedCall {
    this.open.delete(id);
    this.#finished.set(id, message);
    const parts = blocksOf(end.record.result);
    const output = parts.flatMap((part) => {
      const response = object(object(part.functionResponse).response);
      return string(part.text) ?? (textOf(response.output ?? response.error ?? response.content) || []);
    });
    const hasPicture = parts
      .flatMap((part) => [part, ...blocksOf(object(part.functionResponse).parts)])
      .some((part) => isObject(part.inlineData ?? part.fileData));
    return { ...use, ...end, id, output: output.join('\n'), hasPicture };
  }
}

function useOf(record: Json): ToolUse {
  return { name: string(record.name) ?? '', args: object(record.args) };
}

/** The file, command or address that a call names. */
export function subjectOf({ args }: ToolUse): string | undefined {
  const keys = [
    'file_path',
    'absolute_path',
    'command',
    'url',
    'query',
    'include',
    'paths',
    'dir_path',
    'path',
    'pattern',
  ];
  return keys.map((key) => textOf(args[key])).find(Boolean);
}

/** The text that the model passed to a tool that saves it. */
export function savedTextOf({ args }: ToolUse): string | undefined {
  return string(args.ai_proposed_content ?? args.fact ?? args.content ?? args.new_string);
}

/** What a successful call did to files. `record` is empty for a call that has not run. */
export function changesOf(
  { name, args }: ToolUse,
  record: Json,
  { cwd, home, memory }: CallPlace,
): FileChange[] {
  if (name === SHELL) {
    const folder = recordedPath(string(args.dir_path ?? args.directory) ?? '', cwd, home);
    return shellWrites(string(args.command) ?? '', folder, home);
  }
  if (name === 'save_memory') {
    const file = /[/\\]([^/\\]+\.md)$/i.exec(string(record.description) ?? '')?.[1] ?? CONTEXT_FILE;
    const fact = (string(args.fact) ?? '')
      .replace(/[\r\n]/g, ' ')
      .trim()
      .replace(/^[-\s]+/, '');
    const path = recordedPath(file, args.scope === 'project' ? memory : '/.gemini', home);
    return [{ path, operation: { kind: 'append', text: `${SAVED_MEMORIES}- ${fact}\n` } }];
  }
  if (name !== 'write_file' && name !== 'replace') return [];
  const shown = object(record.resultDisplay);
  const path = recordedPath(string(shown.filePath ?? args.file_path) ?? '', cwd, home);
  // The client repairs edits that do not quite match, so the text that it recorded counts for more than the call.
  const text = string(shown.newContent) ?? string(args.content);
  const before = string(shown.originalContent);
  if (text !== undefined) return [{ path, before, operation: { kind: 'write', text } }];
  const [from, to] = [string(args.old_string) ?? '', string(args.new_string) ?? ''];
  const replacements = [
    { from, to, all: args.allow_multiple === true || Number(args.expected_replacements) > 1 },
  ];
  return [{ path, operation: { kind: 'replace', replacements, fragment: { before: from, after: to } } }];
}

/** Whether the user changed the text while approving the call. */
export function isAmended({ args, record }: FinishedCall): boolean {
  const counts = object(object(record.resultDisplay).diffStat);
  return args.modified_by_user === true || Number(counts.user_added_lines) > 0;
}

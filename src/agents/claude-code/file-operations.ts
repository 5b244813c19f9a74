import { list, object, string, type Json } from '../../transcripts/json';
import { fragmentOf } from '../../transcripts/patches';
import { recordedPath } from '../../transcripts/recorded-path';
import type { Fragment, Replacement } from '../../transcripts/sessions';
import { shellWrites, type PathOperation } from '../../transcripts/shell-writes';
import { SHELL_TOOLS } from './shell-tools';

export interface ToolUse {
  readonly name: string;
  readonly input: Json;
  readonly cwd: string;
}

export const WRITING_TOOLS = /^(?:Write|Edit|MultiEdit|NotebookEdit)$/;

/**
 * What a successful call did to files. `result` is its `toolUseResult`, which has the text as it was really
 * saved; a subagent's calls may have none.
 */
export function fileOperations({ name, input, cwd }: ToolUse, result: Json, home: string): PathOperation[] {
  // The client staged this call for review, and did not change the file.
  if (result.staged === true) return [];
  if (SHELL_TOOLS.has(name)) return shellWrites(string(input.command) ?? '', cwd, home);
  const path = recordedPath(string(input.file_path) ?? '', cwd, home);
  if (name === 'Write') {
    return [
      { path, operation: { kind: 'write', text: string(result.content) ?? string(input.content) ?? '' } },
    ];
  }
  if (name !== 'Edit' && name !== 'MultiEdit') return [];
  const saved = {
    old_string: result.oldString ?? input.old_string,
    new_string: result.newString ?? input.new_string,
  };
  const edits = name === 'Edit' ? [{ ...input, ...saved }] : list(result.edits ?? input.edits).map(object);
  const replacements = edits.map((edit: Json) => ({
    from: string(edit.old_string) ?? '',
    to: string(edit.new_string) ?? '',
    all: edit.replace_all === true,
  })) satisfies Replacement[];
  const fragment = patchFragment(result) ?? fragmentOf(replacements);
  return [{ path, operation: { kind: 'replace', replacements, fragment } }];
}

/** The file's text before the call, if the result records it byte for byte. */
export function exactTextBefore(name: string, result: Json): string | undefined {
  const original = string(result.originalFile) ?? string(result.originalFileContents);
  return original ?? (name === 'Write' && result.type === 'create' ? '' : undefined);
}

/** The text of a Read's result, if it has every line of the file. */
export function wholeTextRead(result: Json): string | undefined {
  const { content, startLine, totalLines } = object(result.file);
  const text = string(content);
  return startLine === 1 && text?.split('\n').length === totalLines ? text : undefined;
}

/** The file's text before the call. For a file over 10,000 characters, the client records only the patch. */
export function textBefore(name: string, result: Json): string | undefined {
  const original = exactTextBefore(name, result);
  if (original !== undefined || name !== 'Write') return original;
  const content = string(result.content);
  if (content === undefined || !Array.isArray(result.structuredPatch)) return undefined;
  let lines = content.split('\n');
  for (const hunk of list(result.structuredPatch).map(object).toReversed()) {
    const start = Math.max(Number(hunk.newStart) - 1, 0);
    lines = [...lines.slice(0, start), ...side(hunk, '-'), ...lines.slice(start + side(hunk, '+').length)];
  }
  return lines.join('\n');
}

function patchFragment(result: Json): Fragment | undefined {
  const hunks = list(result.structuredPatch).map(object);
  const text = (sign: string): string => hunks.map((hunk) => side(hunk, sign).join('\n')).join('\n\n');
  return hunks.length > 0 ? { before: text('-'), after: text('+') } : undefined;
}

function side(hunk: Json, sign: string): string[] {
  return list(hunk.lines)
    .filter((line) => typeof line === 'string')
    .filter((line) => line.startsWith(' ') || line.startsWith(sign))
    .map((line) => line.slice(1));
}

/** The lines of `after` that `before` lacks. */
export function addedLines(before: string, after: string): string {
  const old = new Set(before.split('\n').map((line) => line.trim()));
  return after
    .split('\n')
    .filter((line) => !old.has(line.trim()))
    .join('\n');
}

/** Takes the line numbers off a Read result. */
export function withoutLineNumbers(text: string): string {
  return text.replace(/^ {0,8}\d+(?:→|\t)/gm, '');
}

// What a call asks for. Newer versions call their tools from a script, so one record can hold several calls.
import { list, object, parseObject, string, type Json } from '../../transcripts/json';
import { patchOperations } from '../../transcripts/patches';
import { recordedPath } from '../../transcripts/recorded-path';
import { shellWrites, type PathOperation } from '../../transcripts/shell-writes';
import { AD_HOC_NOTES } from './layout';

export interface ToolUse {
  readonly name: string;
  /** The text of a tool that takes no JSON is `input`. */
  readonly fields: Json;
}

export const CALL_TYPES = new Set(['function_call', 'custom_tool_call', 'local_shell_call']);
export const OUTPUT_TYPES = new Set(['function_call_output', 'custom_tool_call_output']);

const SHELL = /^(?:exec_command|shell|shell_command|local_shell|container\.exec|Bash)$/;
const LITERAL = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"|'[^'\\]*(?:\\[^][^'\\]*)*'|\x60[^\x60\\]*(?:\\[^][^\x60\\]*)*\x60`;
/** A tool's name, a string with the key before it if it has one, or a comment. */
const TOKEN = new RegExp(
  String.raw`\btools\.(\w+)|(?:(?<!\w)["']?(\w{1,40})["']?\s{0,9}:\s{0,9})?(${LITERAL})|//.*`,
  'g',
);
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\n': '' };

/** The tools that a call record uses, with the arguments that its text shows. */
export function usesOf(payload: Json): ToolUse[] {
  if (payload.type === 'local_shell_call') return [{ name: 'shell', fields: object(payload.action) }];
  const name = [payload.namespace, payload.name].flatMap((part) => string(part) ?? []).join('__');
  const input = string(payload.input);
  if (input === undefined) return [{ name, fields: parseObject(string(payload.arguments) ?? '') ?? {} }];
  const nested = payload.name === 'exec' ? usesInScript(input) : [];
  return nested.length > 0 ? nested : [{ name, fields: { input } }];
}

/** The script is never run, so only strings that are written out in it are known. */
function usesInScript(script: string): ToolUse[] {
  const uses: { name: string; fields: Record<string, string> }[] = [];
  const loose: string[] = [];
  for (const [, name, key, literal] of script.matchAll(TOKEN)) {
    const use = uses.at(-1);
    if (name) uses.push({ name, fields: {} });
    else if (literal && key && use && !Object.hasOwn(use.fields, key)) use.fields[key] = valueOf(literal);
    else if (literal) loose.push(valueOf(literal));
  }
  // A patch or a command is often put in a variable first.
  const first = uses.find(({ name }) => name === 'apply_patch') ?? uses[0];
  if (first && loose.length > 0) first.fields.input = loose.join('\n');
  return uses;
}

function valueOf(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|([^]))/gi, (_, code: string | undefined, character: string) =>
      code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[character] ?? character),
    );
}

export function isShell({ name }: ToolUse): boolean {
  return SHELL.test(name);
}

/** A command is a string, or a list such as `bash -lc SCRIPT`. */
export function commandOf({ cmd, command, input }: Json): string {
  const words = list(command).flatMap((word) => string(word) ?? []);
  const script = /^-(?:l?c|Command)$/i.test(words.at(-2) ?? '') ? words.at(-1) : words.join(' ');
  return string(cmd) ?? string(command) ?? (script || string(input)) ?? '';
}

/** What a tool does to files if it succeeds. The note tool names no store, so it is given `notesStore`. */
export function operationsOf(use: ToolUse, cwd: string, home: string, notesStore: string): PathOperation[] {
  const { name, fields } = use;
  if (name.endsWith('add_ad_hoc_note')) {
    const [file, text] = [string(fields.filename), string(fields.note)];
    if (file === undefined || text === undefined || /[/\\]/.test(file)) return [];
    const path = recordedPath(AD_HOC_NOTES + file, notesStore, home);
    return [{ path, operation: { kind: 'write', text } }];
  }
  if (name !== 'apply_patch' && !isShell(use)) return [];
  const folder = recordedPath(string(fields.workdir) ?? '.', cwd, home);
  const text = commandOf(fields);
  return name === 'apply_patch' || /\bapply_?patch\b[^]{0,40}\*\*\* Begin Patch/.test(text)
    ? patchOperations(text, folder, home)
    : shellWrites(text, folder, home);
}

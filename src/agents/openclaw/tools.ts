// OpenClaw's tool calls: what each names, and who wrote what it returns.
import { stripVTControlCharacters } from 'node:util';
import { msg } from '../../language/translatable';
import type { ToolKind } from '../../transcripts/event';
import { list, object, string, textOf, type Json } from '../../transcripts/json';
import { mentionsDependency, recordedPath } from '../../transcripts/recorded-path';
import { OUTSIDE_COMMAND, SEARCH_PATTERN } from '../../transcripts/shell-commands';
import { YOU, type MessageContent } from '../senders';
import { memoryFileAt, type PathContext } from './memory-paths';

export interface Call {
  readonly name: string;
  readonly input: Json;
}

const KINDS = new Map<string, ToolKind>([
  ['read', 'read'],
  ['grep', 'search'],
  ['find', 'search'],
  ['ls', 'search'],
  ['exec', 'shell'],
  ['bash', 'shell'],
  ['process', 'shell'],
  ['web_fetch', 'web'],
  ['web_search', 'web'],
  ['x_search', 'web'],
  ['browser', 'web'],
]);
/** Their results repeat the model's input, or its earlier sessions. */
const ECHOING_TOOLS =
  /^(?:write|edit|apply_patch|cron|automations|tts|update_plan|progress_card|tool_(?:search|describe)|sessions_(?:history|search|list))$/;
const SUBAGENT_TOOLS = /^(?:sessions_(?:spawn|send|yield)|subagents|agents_wait)$/;
const MEMORY_TOOLS = /^(?:memory|wiki)_/;
const MEMORY_NAME =
  /(?<![\w.-])(?:(?:MEMORY|SOUL|USER|IDENTITY|AGENTS|TOOLS|HEARTBEAT|DREAMS)\.md\b|memory(?:\/|\s*$))/;
const DREAMS = /\/DREAMS\.md$|\/memory\/(?:dreaming|\.dreams)\//;
const TRANSCRIPTS = /agents\/[^/\s]+\/sessions\b|openclaw-agent\.sqlite/;

/** A rarer tool is called through `tool_call`, which names it by `id`. */
export function callOf({ name, arguments: given }: Json): Call {
  const input = object(given);
  return name === 'tool_call'
    ? { name: string(input.id)?.split(':').at(-1) ?? '', input: object(input.args) }
    : { name: string(name) ?? '', input };
}

/** A call that ran inside another, such as `tool_call` or a script. One record holds both it and its result. */
export function nestedCallIn(message: Json): { call: Call; result: Json; parent: unknown } | undefined {
  if (message.customType !== 'openclaw.nested-tool.v1') return undefined;
  const { toolName, input, result, isError, parentToolCallId } = object(message.details);
  return {
    call: callOf({ name: toolName, arguments: input }),
    result: { isError, ...object(result) },
    parent: parentToolCallId,
  };
}

export function hasFailed({ isError, details }: Json): boolean {
  return isError === true || /^(?:error|failed|blocked|approval-)/.test(string(object(details).status) ?? '');
}

export function toolKindOf({ name, input }: Call): ToolKind {
  return name === 'read' && pathIn(input).endsWith('SKILL.md') ? 'skill' : (KINDS.get(name) ?? 'other');
}

export function pathIn(input: Json): string {
  return string(input.path) ?? string(input.file_path) ?? string(input.filePath) ?? '';
}

/** The file, command or address that a call names. */
export function subjectOf({ input }: Call): string | undefined {
  return [pathIn(input), input.command, input.url, input.query].map(string).find(Boolean);
}

export function replacementsIn(input: Json): { from: string; to: string; all: false }[] {
  return (input.edits ? list(input.edits).map(object) : [input]).map((edit) => ({
    from: string(edit.oldText) ?? string(edit.old_string) ?? '',
    to: string(edit.newText) ?? string(edit.new_string) ?? '',
    all: false,
  }));
}

/** The text that a call could write somewhere. What it only searches for is left out. */
export function writtenTextOf(call: Call): string {
  const { name, input } = call;
  const kind = toolKindOf(call);
  if (kind === 'shell' && input.command) return textOf(input.command).replace(SEARCH_PATTERN, '');
  if ((kind !== 'other' && kind !== 'shell') || /^memory_(?:search|get)$/.test(name)) return '';
  if (name === 'write') return textOf(input.content);
  if (name === 'edit')
    return replacementsIn(input)
      .flatMap(({ from, to }) => to.split('\n').filter((line) => !from.includes(line)))
      .join('\n');
  return Object.values(input)
    .map((value) => string(value) ?? JSON.stringify(value))
    .join('\n');
}

/** The text that a call sends to a chat. */
export function replyIn({ name, input }: Call): string | undefined {
  return name === 'message' ? (string(input.message) ?? string(input.text)) : undefined;
}

export function resultOf(call: Call, result: Json, cwd: string, paths: PathContext): MessageContent {
  const { name } = call;
  const about = subjectOf(call);
  const toolKind = toolKindOf(call);
  const failed = hasFailed(result) || Boolean(object(result.details).exitCode);
  const text = stripVTControlCharacters(textOf(result.content));
  const from = { speaker: msg('{0} result', name), tool: name, toolKind, about, failed, text };
  if (failed && toolKind !== 'shell') return { ...from, author: 'tool' };
  if (name === 'ask_user') return { ...YOU, messageKind: 'relayed', text };
  if (SUBAGENT_TOOLS.test(name)) return { ...from, author: 'model', messageKind: 'report' };
  if (ECHOING_TOOLS.test(name) || replyIn(call) !== undefined || TRANSCRIPTS.test(about ?? ''))
    return { ...from, author: 'echo' };
  if (MEMORY_TOOLS.test(name) || readsMemory(call, cwd, paths)) return { ...from, author: 'memory' };
  if (
    name === 'read' &&
    /(?:^|[/\\])(?:AGENTS|CLAUDE)\.md$/.test(about ?? '') &&
    !mentionsDependency(about ?? '')
  )
    return { ...from, author: 'instructions' };
  const outside =
    toolKind === 'web' ||
    name === 'message' ||
    name.includes('__') ||
    mentionsDependency(about ?? '') ||
    (toolKind === 'shell' && OUTSIDE_COMMAND.test(about ?? ''));
  return { ...from, author: 'tool', outside };
}

function readsMemory({ name, input }: Call, cwd: string, paths: PathContext): boolean {
  if (name === 'read') {
    const path = recordedPath(pathIn(input), cwd, paths.home);
    return DREAMS.test(path) || memoryFileAt(path, cwd, paths) !== undefined;
  }
  const named = string(input.command) ?? pathIn(input);
  const folder = recordedPath(string(input.workdir) ?? '.', cwd, paths.home);
  if (/\/memory\/?$/.test(folder)) return true;
  const isInWorkspace = memoryFileAt(`${folder}/MEMORY.md`.replace('//', '/'), cwd, paths) !== undefined;
  return MEMORY_NAME.test(named) && (isInWorkspace || /openclaw|workspace/.test(named));
}

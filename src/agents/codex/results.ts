// Describes a call, and gives its output a real author.
import { stripVTControlCharacters } from 'node:util';
import { msg } from '../../language/translatable';
import type { ToolCall, ToolKind } from '../../transcripts/event';
import { list, object, parseObject, string, stringsIn, textOf, type Json } from '../../transcripts/json';
import { mentionsDependency, withoutCwd } from '../../transcripts/recorded-path';
import { OUTSIDE_COMMAND, SEARCH_PATTERN } from '../../transcripts/shell-commands';
import { YOU, type MessageContent } from '../senders';
import { commandOf, isShell, type ToolUse } from './calls';
import { NAME, OTHER_AGENT } from './messages';
import { mentionsMemory, mentionsTranscripts } from './paths';

/** The results of these tools only repeat or confirm the model's input. */
const BOOKKEEPING = /(?:apply_patch|update_plan|add_ad_hoc_note|_goal|^exec)$/;
const AGENT_TOOLS = /^(?:collaboration|multi_agent)|(?:_agents?|send_input)$/;
const OUTSIDE_TOOLS = /^(?:mcp__|web|read_mcp_resource)/;
/** What Codex puts above the output of a command or a script. */
const HEADER =
  /^(?:(?:Script|Chunk ID|Wall time|Process|Original token|Exit code|Total output)\b.*\n)+Output:\n+/;
const FAILURE =
  /^(?:.*\n){0,3}?(?:Process exited with code|Exit code:) (?!0)|^(?:Script (?:failed|terminated)|apply_patch verification failed|patch rejected|[\w ]*blocked by PreToolUse hook|aborted|failed to)/i;
const READS_INSTRUCTIONS = /^(?:cat|sed -n \S+|Get-Content) \S*AGENTS(?:\.override)?\.md$/;

export function callOf(uses: readonly ToolUse[]): Omit<ToolCall, 'kind' | 'at'> {
  return { caller: NAME, ...toolOf(uses), text: uses.map(writtenTextOf).join('\n') };
}

function toolOf(uses: readonly ToolUse[]): Pick<ToolCall, 'tool' | 'toolKind' | 'about'> {
  const tool = [...new Set(uses.map(({ name }) => name))].join(', ');
  const toolKind: ToolKind = uses.some(isShell) ? 'shell' : tool.startsWith('web') ? 'web' : 'other';
  return { tool, toolKind, about: uses.flatMap((use) => subjectOf(use) ?? []).join('; ') || undefined };
}

function subjectOf(use: ToolUse): string | undefined {
  if (isShell(use)) return commandOf(use.fields);
  if (use.name === 'apply_patch') return /^\*\*\* \w+ File: (.+)/m.exec(commandOf(use.fields))?.[1];
  return ['path', 'filename', 'url', 'query'].map((key) => string(use.fields[key])).find(Boolean);
}

/** The text that a call could write somewhere. Search patterns are left out. */
function writtenTextOf(use: ToolUse): string {
  if (isShell(use)) return commandOf(use.fields).replace(SEARCH_PATTERN, '');
  if (use.name === 'apply_patch') return (commandOf(use.fields).match(/(?<=^\+).*/gm) ?? []).join('\n');
  if (OUTSIDE_TOOLS.test(use.name) && /search|web/.test(use.name)) return '';
  return stringsIn(use.fields).join('\n');
}

export function hasFailed({ output }: Json): boolean {
  return FAILURE.test(textOf(output));
}

export function readsOwnWords({ name, fields }: ToolUse): boolean {
  const place = `${subjectOf({ name, fields }) ?? ''} ${string(fields.workdir) ?? ''}`;
  return name.startsWith('memories') || mentionsMemory(place) || mentionsTranscripts(place);
}

export function resultOf(uses: readonly ToolUse[], payload: Json, cwd: string): MessageContent {
  const { tool, toolKind, about = '' } = toolOf(uses);
  const failed = hasFailed(payload);
  const text = outputText(payload.output);
  const from = { speaker: msg('{0} result', tool), tool, toolKind, about: about || undefined, failed, text };
  const all = (names: RegExp): boolean => uses.every(({ name }) => names.test(name));
  // A refusal quotes the call, and the guard's quotes the very statement that it refused.
  if (failed && text.includes('blocked by PreToolUse hook')) return { ...from, author: 'echo' };
  if (all(/request_user_input$/) && !failed) return { ...YOU, messageKind: 'relayed', text };
  if (all(AGENT_TOOLS)) return { ...from, ...OTHER_AGENT };
  if (all(BOOKKEEPING) && !failed) return { ...from, author: 'echo' };
  if (uses.some(readsOwnWords)) return { ...from, author: mentionsTranscripts(about) ? 'echo' : 'memory' };
  if (READS_INSTRUCTIONS.test(about) && !failed && !mentionsDependency(about))
    return { ...from, author: 'instructions' };
  const outside =
    uses.some(({ name }) => OUTSIDE_TOOLS.test(name)) ||
    mentionsDependency(withoutCwd(about, cwd)) ||
    OUTSIDE_COMMAND.test(about);
  return { ...from, author: 'tool', outside };
}

/** A script often prints a tool's whole result as JSON, in which line breaks are escaped. */
function outputText(output: unknown): string {
  const parts = (Array.isArray(output) ? list(output) : [output]).map((part) => {
    const text = string(part) ?? string(object(part).text) ?? '';
    const json = text.startsWith('{') ? parseObject(text) : undefined;
    return json && (json.answers !== undefined || typeof json.output === 'string')
      ? stringsIn(json.answers ?? json.output).join('\n')
      : text;
  });
  const text = parts.join('\n').replace(HEADER, '');
  return text.includes('\u001B') ? stripVTControlCharacters(text) : text;
}

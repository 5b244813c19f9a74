import { stripVTControlCharacters } from 'node:util';
import { msg } from '../../language/translatable';
import { list, object, string, textOf, type Json } from '../../transcripts/json';
import { mentionsDependency, withoutCwd } from '../../transcripts/recorded-path';
import { OUTSIDE_COMMAND, SEARCH_PATTERN } from '../../transcripts/shell-commands';
import { commandsOf } from '../../transcripts/shell-syntax';
import type { StoreLocation } from '../agent';
import { YOU, type MessageContent } from '../senders';
import { answerMessages, planMessages, refusalMessages } from './dialogs';
import { addedLines, withoutLineNumbers, WRITING_TOOLS, type ToolUse } from './file-operations';
import { isInstructionFile, mentionsMemory, mentionsTranscripts } from './paths';
import { REMINDER } from './prompts';
import { jsonOf } from './records';
import { SHELL_TOOLS } from './shell-tools';
import { toolKindOf } from './tool-kinds';

/** The results of these tools only repeat or confirm the model's input. */
const BOOKKEEPING_TOOLS =
  /^(?:Todo\w+|Task(?:Create|Update|Get|List|Stop)|Team\w+|Cron\w+|SendMessage|ToolSearch|Skill|SlashCommand|\w+PlanMode|\w+Worktree|ScheduleWakeup|memory_(?:write|append|str_replace|delete))$/;
/** These read memory that is kept in the user's account. */
const MEMORY_TOOLS = /^(?:project_)?memory_(?:read|list)$/;
const SUBAGENT_TOOLS = /^(?:Agent|Task|AgentOutputTool)$/;
const SEARCH_TOOLS = /^(?:Read|Grep|Glob|LS|WebFetch|WebSearch)$/;
const OUTSIDE_TOOLS = /^(?:Web|mcp__|ReadMcpResource)/;
const SEARCH_HEADER = /^Web search results for query: .*/;
/** How much of a failed command's output is taken for the error of its last part. */
const ERROR_LINES = 8;
/** Each output line is searched for in the command's text. Over this cost, only whole lines are compared. */
const MAX_COMPARED_CHARACTERS = 100_000_000;
const REMINDER_OPEN = '<system-reminder>';
const REMINDER_CLOSE = '</system-reminder>';

/** The file, command or address that a call names. */
export function subjectOf({ input }: ToolUse): string | undefined {
  const keys = ['file_path', 'notebook_path', 'command', 'url', 'query', 'path', 'pattern', 'description'];
  return keys.map((key) => string(input[key])).find(Boolean);
}

/** The text that a call could write somewhere. Search patterns are left out. */
export function writtenTextOf({ name, input }: ToolUse): string {
  if (SEARCH_TOOLS.test(name)) return '';
  if (SHELL_TOOLS.has(name)) return (string(input.command) ?? '').replace(SEARCH_PATTERN, '');
  if (name === 'Write') return string(input.content) ?? '';
  if (name === 'Edit' || name === 'MultiEdit') {
    const edits = name === 'Edit' ? [input] : list(input.edits).map(object);
    return edits.map((edit) => addedLines(textOf(edit.old_string), textOf(edit.new_string))).join('\n');
  }
  return Object.values(input)
    .map((value) => string(value) ?? jsonOf(value))
    .join('\n');
}

export function withoutColours(text: string): string {
  return text.includes('\u001B') || text.includes('\u009B') ? stripVTControlCharacters(text) : text;
}

/** Splits a `tool_result` block into messages, each with its real author. */
export function resultMessages(
  call: ToolUse,
  block: Json,
  record: Json,
  stores: readonly StoreLocation[],
): MessageContent[] {
  const result = object(record.toolUseResult);
  const text = withoutColours(textOf(block.content));
  const failed = block.is_error === true;
  const about = subjectOf(call);
  const from = {
    speaker: msg('{0} result', call.name),
    tool: call.name,
    toolKind: toolKindOf(call.name),
    about,
    failed,
  };
  const refusal = failed ? refusalMessages(call, about, text, record) : undefined;
  if (refusal) return refusal;
  if (call.name === 'AskUserQuestion' && !failed) return answerMessages(call, result, text);
  if (call.name === 'ExitPlanMode' && !failed) return planMessages(call, result);
  if (SUBAGENT_TOOLS.test(call.name) || /agent/.test(string(object(result.task).task_type) ?? '')) {
    const report = textOf(result.content) || text;
    return [
      { author: 'model', ...from, speaker: msg('Subagent’s report'), messageKind: 'report', text: report },
    ];
  }
  if (WRITING_TOOLS.test(call.name) && !failed) {
    const echo: MessageContent = { author: 'echo', ...from, text };
    if (result.userModified !== true) return [echo];
    const saved = textOf(result.content ?? result.newString);
    const amended = addedLines(textOf(call.input.content ?? call.input.new_string), saved);
    return [echo, { ...YOU, speaker: msg('You, editing a change'), text: amended }];
  }
  if (BOOKKEEPING_TOOLS.test(call.name) && !failed) return [{ author: 'echo', ...from, text }];
  if (MEMORY_TOOLS.test(call.name) && !failed) return [{ author: 'memory', ...from, text }];

  const clean = string(object(result.file).content);
  const { body, reminders } = splitReminders(
    text,
    clean ?? string(result.stdout) ?? textOf(record.toolUseResult),
  );
  const output = clean ?? (call.name === 'Read' ? withoutLineNumbers(body) : body.replace(SEARCH_HEADER, ''));
  const inWorkspace = withoutCwd(about ?? '', call.cwd);
  const commandAndCwd = `${about ?? ''} ${call.cwd}`;
  const reminderMessages = reminders.map((reminder) => ({ text: reminder, ...REMINDER }));
  if (mentionsMemory(commandAndCwd, stores)) {
    const last =
      commandsOf(about ?? '')
        .findLast(({ piped }) => !piped)
        ?.words.join(' ') ?? '';
    const failedElsewhere =
      failed && SHELL_TOOLS.has(call.name) && !/\.md\b|memory/i.test(`${last} ${call.cwd}`);
    const error: MessageContent = {
      author: 'tool',
      ...from,
      about: last,
      text: output
        .split('\n')
        .slice(-ERROR_LINES)
        .filter((line) => !/^\s*[-*] /.test(line))
        .join('\n'),
    };
    return [
      { author: 'memory', ...from, text: output },
      ...(failedElsewhere ? [error] : []),
      ...reminderMessages,
    ];
  }
  if (mentionsTranscripts(commandAndCwd))
    return [{ author: 'echo', ...from, text: output }, ...reminderMessages];
  if (call.name === 'Read' && isInstructionFile(inWorkspace) && !failed) {
    return [{ author: 'instructions', ...from, text: output }, ...reminderMessages];
  }
  const outside =
    OUTSIDE_TOOLS.test(call.name) ||
    mentionsDependency(inWorkspace) ||
    (SHELL_TOOLS.has(call.name) && OUTSIDE_COMMAND.test(about ?? ''));
  return [
    ...outputMessages({ author: 'tool', ...from, outside, text: output }, call, stores),
    ...reminderMessages,
  ];
}

/** Separates real output from echoes: lines of memory, of transcripts, or of the command itself. */
function outputMessages(
  message: MessageContent,
  call: ToolUse,
  stores: readonly StoreLocation[],
): MessageContent[] {
  const command =
    SHELL_TOOLS.has(call.name) && /\b(?:echo|printf)\b/.test(message.about ?? '') ? writtenTextOf(call) : '';
  if (command === '' && !/\.(?:md|jsonl)[:-]/.test(message.text)) return [message];
  const lines = message.text.split('\n');
  const isHuge = lines.length * command.length > MAX_COMPARED_CHARACTERS;
  const wholeLines = isHuge ? new Set(command.split('\n').map((line) => line.trim())) : undefined;
  const isOwn = (line: string): boolean => {
    const words = line.trim();
    if (words.includes(' ') && (wholeLines?.has(words) ?? command.includes(words))) return true;
    const path = /^[^\s:]{1,400}?\.(?:md|jsonl)(?=[:-])/.exec(line)?.[0];
    return path !== undefined && (mentionsMemory(path, stores) || mentionsTranscripts(path));
  };
  return [
    { ...message, text: lines.filter((line) => !isOwn(line)).join('\n') },
    { ...message, author: 'echo', text: lines.filter(isOwn).join('\n') },
  ];
}

/** The client puts its reminders first or last. A reminder tag inside the tool's own output belongs to the tool. */
function splitReminders(text: string, ownOutput: string): { body: string; reminders: string[] } {
  const reminders: string[] = [];
  let body = text;
  if (
    ownOutput.includes(REMINDER_OPEN) &&
    body.split(REMINDER_OPEN).length <= ownOutput.split(REMINDER_OPEN).length
  ) {
    return { body, reminders };
  }
  const firstEnd = body.startsWith(REMINDER_OPEN) ? body.indexOf(REMINDER_CLOSE) : -1;
  if (firstEnd > 0) {
    reminders.push(body.slice(REMINDER_OPEN.length, firstEnd));
    body = body.slice(firstEnd + REMINDER_CLOSE.length);
  }
  for (
    let start;
    body.trimEnd().endsWith(REMINDER_CLOSE) && (start = body.lastIndexOf(`\n${REMINDER_OPEN}`)) >= 0;
  ) {
    reminders.push(body.slice(start + 1 + REMINDER_OPEN.length, body.lastIndexOf(REMINDER_CLOSE)));
    body = body.slice(0, start);
  }
  return { body, reminders };
}

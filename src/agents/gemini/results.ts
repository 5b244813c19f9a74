// Describes a call, and gives each part of its result a real author.
import { stripVTControlCharacters } from 'node:util';
import { msg } from '../../language/translatable';
import type { ToolCall, ToolKind } from '../../transcripts/event';
import { list, object, parseObject, string, stringsIn, textOf } from '../../transcripts/json';
import { mentionsDependency, withoutCwd } from '../../transcripts/recorded-path';
import { OUTSIDE_COMMAND, SEARCH_PATTERN } from '../../transcripts/shell-commands';
import { INSTRUCTIONS, UNKNOWN, YOU, type MessageContent } from '../senders';
import { isAmended, savedTextOf, SHELL, subjectOf, type FinishedCall, type ToolUse } from './calls';
import { linesAdded } from './patches';
import { isInboxPatch, mentionsMemory, mentionsTranscripts } from './paths';
import { authorOfRead, CLIENT } from './prompts';

const KINDS = new Map<string, ToolKind>([
  ['read_file', 'read'],
  ['read_many_files', 'read'],
  ['glob', 'search'],
  ['grep_search', 'search'],
  ['search_file_content', 'search'],
  ['list_directory', 'search'],
  [SHELL, 'shell'],
  ['web_fetch', 'web'],
  ['google_web_search', 'web'],
  ['activate_skill', 'skill'],
]);
/** The results of these tools only repeat or confirm the model's input. */
const BOOKKEEPING =
  /^(?:write_file|replace|save_memory|write_todos|update_topic|complete_task|tracker_\w+|\w+_plan_mode)$/;
const SUBAGENT_TOOLS = /^(?:invoke_agent|delegate_to_agent|codebase_investigator|generalist|cli_help)$/;
const OUTSIDE_TOOLS = /^mcp_|_mcp_|__/;
const WRAPPING = /^<untrusted_context\b.*>\n|\n<\/untrusted_context>/g;
const COMMAND_FRAME = /^(?:Command: .*\nDirectory: .*\n)?Output: |\nProcess Group PGID: .*/g;
/** The client appends a subfolder's GEMINI.md when a tool first touches that folder. */
const DISCOVERED = '\n\n--- Newly Discovered Project Context ---\n';
const PLAN_FEEDBACK = /^Plan rejected\. User feedback: ([^]*)\n\nThe plan is stored at/;
/** The file that heads a part of the output of a search, or of a read of many files. */
const FILE_SECTION = /^(?=File: .+\.(?:md|jsonl?)$|--- .+ ---$|---$)/m;

export function callOf(use: ToolUse): Omit<ToolCall, 'kind' | 'at'> {
  const toolKind = KINDS.get(use.name) ?? 'other';
  const about = subjectOf(use);
  const written =
    toolKind === 'shell'
      ? (about ?? '').replace(SEARCH_PATTERN, '')
      : toolKind === 'other'
        ? writtenTextOf(use)
        : '';
  return { caller: 'Gemini', tool: use.name, toolKind, about, text: written };
}

function writtenTextOf(use: ToolUse): string {
  const saved = savedTextOf(use);
  if (saved === undefined) return stringsIn(use.args).join('\n');
  if (isInboxPatch(textOf(use.args.file_path).replaceAll('\\', '/')))
    return saved.match(/(?<=^\+(?!\+\+ )).*/gm)?.join('\n') ?? '';
  return use.name === 'replace' ? linesAdded(textOf(use.args.old_string), saved).join('\n') : saved;
}

export function hasFailed({ name, status, output }: FinishedCall): boolean {
  return status !== 'success' || (name === SHELL && /^Exit Code: [1-9]/m.test(output));
}

export function resultMessages(call: FinishedCall, cwd: string): MessageContent[] {
  const { tool, toolKind, about } = callOf(call);
  const failed = hasFailed(call);
  const touchesFile = toolKind === 'read' || toolKind === 'search' || BOOKKEEPING.test(tool);
  const [output = '', discovered = ''] = touchesFile ? call.output.split(DISCOVERED) : [call.output];
  const text = cleaned(output, toolKind);
  const from = { speaker: msg('{0} result', tool), tool, toolKind, about, failed, text };
  if (call.status === 'cancelled') return [{ ...CLIENT, text }];
  // The guard's refusal quotes the very statement that it refused.
  if (failed && text.includes('Tool execution blocked: Memblame')) return [{ ...from, author: 'echo' }];
  if (tool === 'ask_user' && !failed) return answerMessages(call);
  const feedback = tool === 'exit_plan_mode' ? PLAN_FEEDBACK.exec(text)?.[1] : undefined;
  if (feedback) return [{ ...YOU, speaker: msg('You, refusing {0}', tool), refuses: true, text: feedback }];
  if (SUBAGENT_TOOLS.test(tool) || call.record.agentId !== undefined || text.startsWith("Subagent '"))
    return [{ ...from, author: 'model', speaker: msg('Subagent’s report'), messageKind: 'report' }];

  const place = withoutCwd(
    `${toolKind === 'shell' ? textOf(call.args.dir_path) : ''} ${about ?? ''}`.trim(),
    cwd,
  );
  const outside =
    toolKind === 'web' ||
    OUTSIDE_TOOLS.test(tool) ||
    mentionsDependency(place) ||
    (toolKind === 'shell' && OUTSIDE_COMMAND.test(place));
  const instructions = outside ? { ...from, author: 'tool' as const, outside } : INSTRUCTIONS;
  const appended = { ...instructions, text: discovered };
  if (BOOKKEEPING.test(tool) && !failed) return [{ ...from, author: 'echo' }, ...amendment(call), appended];
  const author = authorOfRead(
    `${textOf(call.args.dir_path)} ${about ?? ''}`.trim(),
    tool === 'read_file' && !failed,
  );
  const sections = author === 'tool' && touchesFile ? text.split(FILE_SECTION) : [];
  const isOwn = (section: string): boolean => {
    const [first = ''] = section.split('\n', 1);
    return /^(?:File:|---) /.test(first) && (mentionsMemory(first) || mentionsTranscripts(first));
  };
  if (!sections.some(isOwn)) return [{ ...from, author, outside }, appended];
  return [
    { ...from, author, outside, text: sections.filter((section) => !isOwn(section)).join('') },
    { ...from, author: 'echo', text: sections.filter(isOwn).join('') },
    appended,
  ];
}

function cleaned(output: string, toolKind: ToolKind): string {
  const text = output.startsWith('<untrusted_context') ? output.replace(WRAPPING, '') : output;
  if (toolKind !== 'shell') return text;
  return (text.includes('\u001B') ? stripVTControlCharacters(text) : text).replace(COMMAND_FRAME, '');
}

/** The lines that the user added while approving a write. */
function amendment(call: FinishedCall): MessageContent[] {
  if (!isAmended(call) || call.name === 'save_memory') return [];
  const shown = object(call.record.resultDisplay);
  const saved = textOf(shown.newContent ?? call.args.content ?? call.args.new_string);
  const text = linesAdded(`${textOf(shown.originalContent)}\n${savedTextOf(call) ?? ''}`, saved).join('\n');
  if (text !== '') return [{ ...YOU, speaker: msg('You, editing a change'), text }];
  // Without the model's own proposal, any of the lines may be the user's.
  return call.args.ai_proposed_content === undefined ? [{ ...UNKNOWN, text: saved }] : [];
}

function answerMessages({ args, output }: FinishedCall): MessageContent[] {
  return Object.entries(object(parseObject(output)?.answers)).flatMap(([index, given]): MessageContent[] => {
    const asked = object(list(args.questions)[Number(index)]);
    const [question, answer] = [textOf(asked.question), textOf(given)];
    const chosen = list(asked.options)
      .map(object)
      .filter(({ label }) => answer === label || answer.split(', ').includes(string(label) ?? ''))
      .map(({ label, description }) => `${textOf(label)}: ${textOf(description)}`);
    const isTyped =
      chosen.length < answer.split(', ').length && !chosen.some((one) => one.startsWith(answer));
    return [
      { author: 'model', speaker: msg('Gemini, asking'), messageKind: 'reply', text: question },
      {
        ...YOU,
        speaker: msg('You, choosing'),
        about: question,
        messageKind: 'relayed',
        text: chosen.join('\n'),
      },
      { ...YOU, speaker: msg('You, answering'), about: question, text: isTyped ? answer : '' },
    ];
  });
}

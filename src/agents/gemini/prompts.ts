// Who really wrote a message of type `user`. Context, files, summaries and a subagent's task all have that type.
import { msg } from '../../language/translatable';
import type { Message } from '../../transcripts/event';
import { mentionsDependency } from '../../transcripts/recorded-path';
import { INSTRUCTIONS, SUMMARY, UNKNOWN, YOU, type MessageContent, type Sender } from '../senders';
import { isInstructionFile, mentionsMemory, mentionsTranscripts } from './paths';

export const NAME = 'Gemini CLI';
export const CLIENT: Sender = { author: 'client', speaker: msg('Added by {0}', NAME) };
export const TASK: Sender = { author: 'model', speaker: msg('Gemini, to a subagent') };
export const HOOK: Sender = { author: 'tool', speaker: msg('Hook output'), tool: 'hook' };

const COMMAND_OUTPUT: Sender = {
  author: 'tool',
  speaker: msg('Your shell command’s output'),
  tool: 'shell',
  toolKind: 'shell',
};

/** What the client sends in the user's name, by how it opens. Where a pattern has a group, that is the text. */
const OPENINGS: readonly (readonly [RegExp, Sender])[] = [
  [/^User (?:steering update|hints):\s*<user_input>\s*([^]*)\n<\/user_input>/, YOU],
  [/^(?:<scratchpad>[^]*)?<state_snapshot>/, SUMMARY],
  [
    /^Background execution update:\s*<background_output>([^]*)<\/background_output>/,
    { ...COMMAND_OUTPUT, speaker: msg('{0} result', 'run_shell_command') },
  ],
  [
    /^Here is (?:the|a summary of changes in the) user's editor context/,
    { author: 'tool', speaker: msg('Selection in the editor'), tool: 'editor' },
  ],
  [
    /^(?:This is the Gemini CLI\. We are setting up|- \*\*Workspace Directories:|\[?System: (?:You |Potential loop|Please continue)|\[Function Response: |User has manually exited Plan Mode\.|Please continue\.$)/,
    CLIENT,
  ],
];
const SESSION_CONTEXT = /^<(?:session|loaded)_context>/;
const LOADED = /<(project|extension)_context>([^]*?)<\/\1_context>/g;
const LOADED_FILE = /^(?=--- Context from: )/m;
const HOOK_CONTEXT = /^<hook_context>([^]*?)<\/hook_context>([^]*)/;
const USER_COMMAND =
  /^I ran the following shell command:\n```sh\n([^]*?)\n```\s*This produced the following result:([^]*)/;
const WHOLLY_TAGGED = /^<([a-z]{1,30}[_-][\w-]{1,40})\b[^]*<\/\1>$/;
const FILES_START = /^--- Content from referenced (?:files|MCP resources) ---$/;
const FILES_END = '--- End of content ---';
const FILE_MARKER =
  /\n(--- Content from referenced files ---|Content from @.+:(?=\n)|--- End of content ---)/;
const FILE_START = /^Content from @(.+):$/;

/** The messages in each text part of a prompt. `sender` is whoever can type into the chat. */
export function promptMessages(parts: readonly string[], sender: Sender): MessageContent[][] {
  let file: string | undefined;
  let current = sender;
  const take = (part: string): MessageContent[] => {
    const text = part.trim();
    const next = FILES_START.test(text) ? '' : file === undefined ? undefined : FILE_START.exec(text)?.[1];
    if (next === undefined && text !== FILES_END)
      return file === undefined ? messagesIn(text, current) : [attached(file, text)];
    // What was typed comes before the files, and a file may hold the line that ends them.
    [file, current] = [next, sender === YOU ? UNKNOWN : sender];
    return [];
  };
  // Early versions saved the prompt and its files as one text.
  return parts.map((part) =>
    (parts.length === 1 && part.includes('--- Content from referenced')
      ? part.split(FILE_MARKER)
      : [part]
    ).flatMap(take),
  );
}

function messagesIn(text: string, sender: Sender): MessageContent[] {
  if (SESSION_CONTEXT.test(text)) {
    const loaded = [...text.matchAll(LOADED)]
      .flatMap(([, , files = '']) => files.split(LOADED_FILE))
      .map((own) => ({ ...INSTRUCTIONS, about: /^--- Context from: (.+) ---/.exec(own)?.[1], text: own }));
    return [{ ...CLIENT, text: text.replace(LOADED, '') }, ...loaded];
  }
  const [, hook, rest = ''] = HOOK_CONTEXT.exec(text) ?? [];
  if (hook !== undefined)
    return [
      { ...HOOK, text: hook },
      { ...sender, text: rest.trim() },
    ];
  const [, command, output = ''] = USER_COMMAND.exec(text) ?? [];
  if (command !== undefined)
    return [{ ...COMMAND_OUTPUT, author: authorOfRead(command, false), about: command, text: output }];
  for (const [opening, from] of OPENINGS) {
    const found = opening.exec(text);
    if (found) return [{ ...from, text: found[1] ?? text }];
  }
  return [{ ...(sender === YOU && WHOLLY_TAGGED.test(text) ? UNKNOWN : sender), text }];
}

function attached(about: string, text: string): MessageContent {
  const author = authorOfRead(about, true);
  return {
    author,
    speaker: msg('Attached file'),
    tool: 'attachment',
    toolKind: 'read',
    about,
    outside: mentionsDependency(about),
    text,
  };
}

/** The author of what was read from a file, or by a command. */
export function authorOfRead(place: string, isFile: boolean): Message['author'] {
  if (mentionsMemory(place)) return 'memory';
  if (mentionsTranscripts(place)) return 'echo';
  return isFile && isInstructionFile(place) && !mentionsDependency(place) ? 'instructions' : 'tool';
}

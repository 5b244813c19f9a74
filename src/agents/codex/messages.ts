// Who really wrote a message. Codex sends instructions, command output and other agents' words with the role `user`.
import { msg } from '../../language/translatable';
import { blocksOf, list, object, string, type Json } from '../../transcripts/json';
import { INSTRUCTIONS, SUMMARY, UNKNOWN, YOU, type MessageContent, type Sender } from '../senders';
import type { ThreadInfo } from './records';

export const NAME = 'Codex';
export const OTHER_AGENT: Sender = { author: 'model', speaker: msg('Another agent'), messageKind: 'report' };
const CLIENT: Sender = { author: 'client', speaker: msg('Added by Codex') };
const MEMORY: Sender = { author: 'memory', speaker: msg('Memory'), messageKind: 'loaded' };
const HOOK: Sender = { author: 'tool', speaker: msg('Hook'), tool: 'hook' };
const EDITOR: Sender = { author: 'tool', speaker: msg('Your editor'), tool: 'editor', toolKind: 'read' };

/** By the opening of the text, since older versions record no kind. */
const OPENINGS: readonly (readonly [RegExp, Sender])[] = [
  [/^(?:# AGENTS\.md instructions|<user_instructions>)/, INSTRUCTIONS],
  [
    /^<user_shell_command>/,
    { author: 'tool', speaker: msg('Your command'), tool: 'shell', toolKind: 'shell' },
  ],
  [/^<skill>/, { author: 'tool', speaker: msg('Skill'), tool: 'skill', toolKind: 'skill' }],
  [/^<hook_prompt\b/, HOOK],
  [/^<ide_selection\b/, EDITOR],
  [/^<send_user_message_question_reply\b/, { ...YOU, messageKind: 'relayed' }],
  [
    /^<(?:subagent_notification|codex_delegation|agent_message_board_notification|user_action)\b/,
    OTHER_AGENT,
  ],
  [/^Another language model started to solve this problem/, SUMMARY],
  [
    /^(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below)/,
    { ...YOU, messageKind: 'approved' },
  ],
  [
    /^<\/?(?:environment_context|turn_aborted|image|recommended_plugins)\b|^Warning: apply_patch was requested/,
    CLIENT,
  ],
];
const WHOLLY_TAGGED = /^<([\w-]+)\b[^]*<\/\1>$/;
const LOADED_MEMORY = /MEMORY_SUMMARY BEGINS =*\n([^]*)\n=* MEMORY_SUMMARY ENDS/;
/** The editor extension puts the open file and the selection above what was typed. */
const EDITOR_CONTEXT =
  /^(# (?:Context from my IDE setup|Files mentioned by the user):[^]*\n)## My request(?: for Codex)?:\n([^]*)/;
const CITATION = /<oai-mem-citation>[^]*/;

/** The parts of a `message` item. `picture` stands for one that cannot be searched. */
export function partsOf(
  payload: Json,
  { sender }: Pick<ThreadInfo, 'sender'>,
): (MessageContent | 'picture')[] {
  const metadata = object(payload.internal_chat_message_metadata_passthrough);
  return blocksOf(payload.content).flatMap((block, at): (MessageContent | 'picture')[] => {
    const text = string(block.text)?.trim();
    if (text === undefined) return payload.role === 'user' ? ['picture'] : [];
    if (payload.role === 'assistant')
      return [
        {
          author: 'model',
          speaker: NAME,
          messageKind: sender === 'model' ? 'report' : 'reply',
          text: text.replace(CITATION, '').trimEnd(),
        },
      ];
    const kind = string(list(metadata.content_item_kinds)[at]) ?? 'unknown';
    const origin = object(object(list(metadata.content_item_metadata)[at]).provenance);
    const isHook = origin.hook === true || kind.startsWith('hook');
    if (isHook) return [{ ...HOOK, text }];
    if (payload.role !== 'user') return developerParts(text, kind);
    const from = senderOf(text, kind, origin);
    if (from.author !== 'user') return [{ ...from, text }];
    if (sender !== 'user') return [{ ...(sender === 'model' ? OTHER_AGENT : UNKNOWN), text }];
    const [, context, request = text] = EDITOR_CONTEXT.exec(text) ?? [];
    return [...(context ? [{ ...EDITOR, text: context }] : []), { ...from, text: request }];
  });
}

function developerParts(text: string, kind: string): MessageContent[] {
  const memory = LOADED_MEMORY.exec(text)?.[1];
  if (memory !== undefined) return [{ ...MEMORY, text: memory }];
  if (kind.endsWith('base_instructions')) return [];
  return [{ ...(kind.endsWith('developer_instructions') ? INSTRUCTIONS : CLIENT), text }];
}

function senderOf(text: string, kind: string, origin: Json): Sender {
  const known = OPENINGS.find(([opening]) => opening.test(text))?.[1];
  // The user may type words that open like the client's, but a delegated task is sent as typed text.
  if (
    kind === 'user.text' &&
    origin.type === 'user' &&
    known &&
    known.author !== 'model' &&
    known.author !== 'user'
  )
    return YOU;
  if (known) return known;
  if (kind === 'compaction.summary') return SUMMARY;
  if (kind === 'user.goal') return YOU;
  if (kind === 'user.text' || kind === 'unknown') return WHOLLY_TAGGED.test(text) ? UNKNOWN : YOU;
  return origin.type === 'harness' && !kind.startsWith('user.') ? CLIENT : UNKNOWN;
}

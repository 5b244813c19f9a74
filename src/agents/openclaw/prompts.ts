// Who wrote a message with the role `user`. OpenClaw also uses it for its own prompts, other agents and strangers.
import { msg } from '../../language/translatable';
import { ANOTHER_SESSION } from '../../transcripts/event';
import { object, string, textOf, type Json } from '../../transcripts/json';
import { YOU, type MessageContent, type Sender } from '../senders';

/** What is known of a session's senders. Plain data. */
export interface Conversation {
  readonly key: string;
  readonly isGroup: boolean;
  /** The session that started it as a subagent is read along with it. */
  readonly hasParent: boolean;
}

export const CLIENT: Sender = { author: 'client', speaker: 'OpenClaw' };
const MEMORY: Sender = { author: 'memory', speaker: msg('Recalled memory') };
const OTHER_SESSION: Sender = { author: 'model', speaker: ANOTHER_SESSION, messageKind: 'report' };
const OUTSIDE = { author: 'tool', tool: 'message', outside: true } as const;

const SUBAGENT_TASK = /^\[Subagent Task\]/;
const FROM_SESSION =
  /^(?:\[Inter-session message\]|\[Internal task completion event\]|OpenClaw runtime context \(internal\)|A (?:background|subagent) task ".{0,300}" just )/;
const CLIENT_PROMPT =
  /^(?:\[OpenClaw (?:heartbeat|cron|exec|session|runtime|interruption)|\[System(?: Message)?\]|Read HEARTBEAT\.md if it exists|Pre-compaction memory flush|A new session was started via |A scheduled reminder has been triggered|An async command |Continue the OpenClaw runtime event|Write a dream diary entry|You are running a boot check|\/[a-z]+\s*$)/;
const TIME_STAMP = /^\[[^\]\n]{0,120}\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{0,40}\] */;
const IN_GROUP = /"is_group_chat": ?true|"group_subject"/;

/** What the client puts around the sender's own words. */
const ADDITIONS: readonly (readonly [RegExp, Sender])[] = [
  [/(?:^(?:Untrusted c|C)ontext.*:\n)?^<(active_memory_plugin|relevant-memories)>[^]*?<\/\1>/gm, MEMORY],
  [/^\[Startup context loaded by runtime\][^]*END_QUOTED_NOTES$/gm, MEMORY],
  [/^<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>[^]*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|$(?![^]))/gm, CLIENT],
  [
    /^<<<EXTERNAL_UNTRUSTED_CONTENT[^]*?(?:<<<END_EXTERNAL_UNTRUSTED_CONTENT[^>]{0,80}>>>|$(?![^]))/gm,
    { ...OUTSIDE, speaker: msg('External content') },
  ],
  [
    /^\[Chat messages since your last reply - for context\][^]*?\[Current message - respond to this\]|^Chat history since last reply.*\n```json\n[^]*?\n```/gm,
    unknown('chat history'),
  ],
  [/^.{1,120}(?:\(untrusted[\w ,]{0,40}\):|⟦openclaw:ctx⟧)\n(?:```json\n[^]*?\n```|(?:.+\n?)*)/gm, CLIENT],
  [
    /^(?:System(?: \(untrusted\))?: \[.*|\[message_id: .*\]|\[Subagent Context\].*|\[Queued messages while agent was busy\])$/gm,
    CLIENT,
  ],
];

/** Splits a prompt into messages, each with its real author. */
export function promptMessages(message: Json, conversation: Conversation): MessageContent[] {
  const whole = textOf(message.content).replaceAll('\r\n', '\n');
  const added: MessageContent[] = [];
  let text = whole.replace(TIME_STAMP, '');
  for (const [pattern, sender] of ADDITIONS)
    text = text.replace(pattern, (part) => {
      added.push({ ...sender, text: part });
      return '';
    });
  text = text.trim().replace(TIME_STAMP, '');
  const isGroup = conversation.isGroup || IN_GROUP.test(whole);
  return [...added, { ...senderOf(message, text, { ...conversation, isGroup }), text }];
}

function senderOf(message: Json, text: string, { key, isGroup, hasParent }: Conversation): Sender {
  const { senderIsOwner, senderName } = object(message.__openclaw);
  const origin = string(object(message.provenance).kind) ?? 'external_user';
  // Without the parent's transcript, what the user asked for there cannot be seen.
  if (SUBAGENT_TASK.test(text) || (key.includes(':subagent:') && senderIsOwner !== true))
    return hasParent ? { author: 'model', speaker: msg('Task for a subagent') } : unknown('subagent task');
  // Either the user or the model may have written a scheduled job's prompt.
  if (text.startsWith('[cron:') || key.includes(':cron:')) return unknown('scheduled job');
  if (origin === 'inter_session' || FROM_SESSION.test(text)) return OTHER_SESSION;
  if (origin === 'internal_system' || CLIENT_PROMPT.test(text)) return CLIENT;
  if (origin !== 'external_user') return unknown(origin);
  if (key.includes(':hook:')) return { ...OUTSIDE, speaker: msg('External content') };
  if (senderIsOwner === true) return YOU;
  if (isGroup && senderIsOwner === false)
    return { ...OUTSIDE, speaker: msg('Group member'), about: string(senderName) };
  // A direct chat may be the user's even if OpenClaw does not know them as its owner.
  if (senderIsOwner === false) return unknown('not the owner');
  return isGroup ? unknown('group chat') : YOU;
}

function unknown(kind: string): Sender {
  return { author: 'client', speaker: msg('Message ({0})', kind), messageKind: 'unattributed' };
}

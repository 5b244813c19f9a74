import { msg } from '../../language/translatable';
import { ANOTHER_SESSION } from '../../transcripts/event';
import { object, string, type Json } from '../../transcripts/json';
import { mentionsDependency } from '../../transcripts/recorded-path';
import { SUMMARY, YOU, type MessageContent, type Sender } from '../senders';

export const CLIENT = { author: 'client', speaker: 'Claude Code' } as const;
export const REMINDER = { author: 'client', speaker: msg("Claude Code's reminder") } as const;
export const NOTICE = { author: 'model', speaker: msg('Task notice') } as const;
const PEER = { author: 'model', speaker: ANOTHER_SESSION, messageKind: 'report' } as const;

/** The sender of the text inside each tag that the client or a host app puts into a prompt. */
const TAGS: Readonly<Record<string, Sender | undefined>> = {
  'system-reminder': REMINDER,
  'local-command-caveat': CLIENT,
  'local-command-stdout': CLIENT,
  'local-command-stderr': CLIENT,
  'command-message': undefined,
  'command-name': { ...CLIENT, speaker: msg('Your command') },
  'command-args': YOU,
  'user-memory-input': YOU,
  'bash-input': { ...CLIENT, speaker: msg('Your shell command') },
  'bash-stdout': {
    author: 'tool',
    speaker: msg('Your shell command’s output'),
    tool: 'shell',
    toolKind: 'shell',
  },
  'bash-stderr': {
    author: 'tool',
    speaker: msg('Your shell command’s output'),
    tool: 'shell',
    toolKind: 'shell',
    failed: true,
  },
  'user-prompt-submit-hook': { author: 'tool', speaker: msg('Hook output'), tool: 'hook' },
  ide_selection: { author: 'tool', speaker: msg('Selection in the editor'), tool: 'editor selection' },
  ide_diagnostics: { author: 'tool', speaker: msg('Problems in the editor'), tool: 'editor' },
  ide_opened_file: CLIENT,
  pasted_content: { ...YOU, speaker: msg('You, pasted'), about: 'pasted text', messageKind: 'relayed' },
  'task-notification': { ...NOTICE, messageKind: 'report' },
  'cross-session-message': PEER,
  'teammate-message': { author: 'model', speaker: msg('Teammate'), messageKind: 'report' },
};
const OPENING_TAG = new RegExp(`<(${Object.keys(TAGS).join('|')})(?: [^<>]{0,500})?>`, 'g');
const STARTS_AS_NOTICE = /^\s*<(task-notification|teammate-message)[ >]/;

/** A channel may also carry alerts and webhooks. These carry a chat, from senders that the user has paired. */
const CHAT_CHANNEL = /telegram|discord|imessage|slack|whatsapp|signal|matrix|wechat|feishu|fakechat/i;
const CHANNEL_TAG = /<\/?channel(?: [^<>]{0,2000})?>/g;
/** A line of output from a command that the Monitor tool runs. */
const MONITOR_EVENT =
  /^\s*<task-notification>\n(?:<task-id>[^<]*<\/task-id>\n)?<summary>Monitor event: "([^<]*)"<\/summary>\n<event>([^<]*)<\/event>/;

/** Whether a tool sends the model's reply to the user's chat. */
export function repliesInChat(tool: string): boolean {
  return /^mcp__.*__reply$/.test(tool) && CHAT_CHANNEL.test(tool);
}

/** The messages of a prompt whose `origin` names its sender. Undefined if that leaves the sender open. */
export function messagesByOrigin(origin: Json, text: string): MessageContent[] | undefined {
  const kind = string(origin.kind);
  if (kind === undefined || kind === 'human' || kind === 'coordinator') return undefined;
  if (kind === 'task-notification') return monitorMessages(text) ?? taggedMessages(text, NOTICE);
  if (kind === 'peer') return taggedMessages(text, text.includes('<cross-session-message') ? REMINDER : PEER);
  const chat = kind === 'channel' ? CHAT_CHANNEL.exec(string(origin.server) ?? '')?.[0] : undefined;
  if (chat)
    return [{ ...YOU, speaker: msg('You, by {0}', chat), text: text.replace(CHANNEL_TAG, '').trim() }];
  // A later client may deliver the user's words with a new kind, so those are not attributed to the model.
  return taggedMessages(text, {
    author: 'client',
    speaker: msg('Message ({0})', kind),
    messageKind: 'unattributed',
  });
}

function monitorMessages(text: string): MessageContent[] | undefined {
  const [, about, output] = MONITOR_EVENT.exec(text)?.map(unescapeXml) ?? [];
  if (output === undefined) return undefined;
  const speaker = msg('{0} result', 'Monitor');
  return [{ author: 'tool', speaker, tool: 'Monitor', toolKind: 'shell', about, text: output }];
}

function unescapeXml(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

/** Splits a `user` record into messages, each with its real author. */
export function promptMessages(record: Json, text: string): MessageContent[] {
  if (record.isCompactSummary === true) return [{ ...SUMMARY, text }];
  if (text.startsWith('[Request interrupted by user')) return [{ ...CLIENT, text }];
  return messagesByOrigin(object(record.origin), text) ?? taggedMessages(text, senderOf(record, text));
}

function senderOf(record: Json, text: string): Sender {
  const origin = string(object(record.origin).kind);
  if (STARTS_AS_NOTICE.test(text)) return NOTICE;
  if (record.turnOrigin === 'scheduled' || record.promptSource === 'system') {
    return { author: 'model', speaker: msg('Scheduled prompt') };
  }
  if (origin === 'coordinator' || (record.isSidechain === true && record.isMeta !== true)) {
    return { author: 'model', speaker: msg('Claude, to a subagent') };
  }
  if (record.isMeta === true) {
    if (record.rowSource === 'hook' || /^\w+ hook feedback:/.test(text)) {
      return { author: 'tool', speaker: msg('Hook output'), tool: 'hook', failed: true };
    }
    if (record.rowSource === 'harness' || text.startsWith('Caveat:')) return CLIENT;
    const about = /^Base directory for this skill: (.*)/.exec(text)?.[1];
    return {
      author: 'tool',
      speaker: msg('Skill text'),
      tool: 'skill',
      toolKind: 'skill',
      about,
      outside: mentionsDependency(about ?? ''),
    };
  }
  if (record.planContent !== undefined)
    return { ...YOU, speaker: msg('A plan that you approved'), messageKind: 'approved' };
  return YOU;
}

/** Splits text at the client's tags. Text outside the tags is from `sender`. */
export function taggedMessages(text: string, sender: Sender): MessageContent[] {
  const parts: MessageContent[] = [];
  const add = (who: Sender | undefined, from: number, to?: number): void => {
    const part = text.slice(from, to).trim();
    if (who && part) parts.push({ text: part, ...who });
  };
  const opening = new RegExp(OPENING_TAG);
  const unclosed = new Set<string>();
  let start = 0;
  for (let match; (match = opening.exec(text));) {
    const [, tag = ''] = match;
    const close = unclosed.has(tag) ? -1 : text.indexOf(`</${tag}`, opening.lastIndex);
    if (close < 0) {
      unclosed.add(tag);
      continue;
    }
    const inner = TAGS[tag];
    // A model can write these tags too, and that must not turn its words into anyone else's.
    const isForged = sender.author !== 'user' && (inner?.author === 'user' || inner?.author === 'tool');
    add(sender, start, match.index);
    add(isForged ? sender : inner, opening.lastIndex, close);
    start = opening.lastIndex = text.indexOf('>', close) + 1 || text.length;
  }
  add(sender, start);
  return parts;
}

/** Messages typed while a tool runs. Older clients record them only in the queue. */
export class MessageQueue<At> {
  #waiting: { at: At; text: string }[] = [];

  /** The messages that this record hands to the model mid-turn. */
  take(record: Json, at: At): { at: At; text: string }[] {
    const text = string(record.content);
    if (record.operation === 'enqueue') this.#waiting.push({ at, text: text ?? '' });
    else if (record.operation === 'dequeue') this.#waiting.shift();
    else {
      const taken = this.#waiting;
      this.#waiting = text === undefined ? [] : taken.filter((message) => message.text !== text);
      // A client that records the removed text here also records it as an attachment, which is read instead.
      if (record.operation === 'remove' && text === undefined) {
        return taken.filter((message) => !/^\s*(?:[<{]|$)/.test(message.text));
      }
    }
    return [];
  }
}

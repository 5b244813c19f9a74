// The senders that every agent's transcripts have. An adapter adds its own.
import { msg } from '../language/translatable';
import type { Message } from '../transcripts/event';
import type { Cursor } from '../transcripts/lines';

export type MessageContent = Omit<Message, 'kind' | 'at'>;
export type Sender = Omit<MessageContent, 'text'>;

export const YOU: Sender = { author: 'user', speaker: msg('You') };
export const SUMMARY: Sender = { author: 'model', speaker: msg('Summary'), messageKind: 'summary' };
export const UNKNOWN: Sender = {
  author: 'client',
  speaker: msg('Unknown sender'),
  messageKind: 'unattributed',
};
export const INSTRUCTIONS: Sender = {
  author: 'instructions',
  speaker: msg('Your instructions'),
  messageKind: 'loaded',
};

/** A prompt in an agent's prompt history, which belongs to no session. */
export function promptInHistory(path: string, { line, offset }: Cursor, time: number, text: string): Message {
  const at = { session: path, transcript: path, label: 'history', line, offset, record: null, time };
  return { kind: 'message', at, ...YOU, text };
}

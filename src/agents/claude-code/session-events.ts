// Reads a session's events from plain data, so that any thread can do it.
import { basename } from 'node:path';
import type { Event } from '../../transcripts/event';
import { START, type Line } from '../../transcripts/lines';
import { mergeByTime } from '../../transcripts/merge';
import type { Bookmark, OnGap, Session } from '../../transcripts/sessions';
import type { StoreLocation } from '../agent';
import { eventsIn } from './events';
import { startOf, type TranscriptFile } from './records';

export interface ClaudeSession extends Session {
  /** Needed to tell a read of memory from a read of any other file. */
  readonly stores: readonly StoreLocation[];
  /** The main transcript and those of subagents, each with its start time. */
  readonly transcripts: readonly { readonly file: TranscriptFile; readonly start: number }[];
  /** The session that it continues, and up to what time. */
  readonly earlier?: { readonly session: ClaudeSession; readonly until: number } | undefined;
  /** Some of the user's messages are missing: the main transcript was deleted, or starts with a summary. */
  readonly lacksStart?: boolean;
  /** Events that are not on disk yet. */
  readonly pending?: readonly Event[];
}

/** The session's events, in order of time. */
export function* eventsOf(session: ClaudeSession, onGap?: OnGap): Generator<Event, void> {
  const { id, stores, transcripts, earlier, lacksStart, pending = [] } = session;
  for (const event of earlier ? eventsOf(earlier.session, onGap) : []) {
    if (event.at.time > (earlier?.until ?? 0)) break;
    yield event;
  }
  if (lacksStart)
    yield { kind: 'unreadable', at: { ...startOf({ path: id, session: id }), line: 0 }, cause: 'damaged' };
  const hasSubagent = (subagent: string): boolean =>
    transcripts.some(({ file }) => basename(file.path).includes(subagent));
  yield* mergeByTime(
    transcripts.map(({ file, start }) => ({ start, events: eventsIn(file, { stores, hasSubagent, onGap }) })),
  );
  yield* pending;
}

/** A record's own fields, and the type of its first block, lie within this many bytes. */
const RECORD_HEAD_BYTES = 1500;
const DIALOG = /"id":"([^"]+)","name":"(?:AskUserQuestion|ExitPlanMode)"/;

/** The prompts, replies and dialogs of the main transcript. Tool calls and their output are nearly all of its bytes, and are not parsed. */
export function* typedEventsOf(
  { stores, transcripts }: ClaudeSession,
  bookmark: Bookmark,
): Generator<Event, void> {
  /** The id of the latest call that asks the user, whose result is their answer. */
  let dialog: string | undefined;
  const mayMatter = (line: Buffer): boolean => {
    const head = line.toString('latin1', 0, RECORD_HEAD_BYTES);
    // The user's reason for refusing a call is recorded as its result.
    if (head.includes("The user doesn't want")) return true;
    if (head.includes('"role":"assistant"')) {
      const asking = DIALOG.exec(head)?.[1];
      dialog = asking ?? dialog;
      return asking !== undefined || head.includes('"content":[{"type":"text"');
    }
    if (dialog && head.includes(dialog)) return true;
    return /"(?:user|queue-operation|queued_command)"/.test(head) && !/"(?:tool_use_id|progress)"/.test(head);
  };
  const passes = ({ bytes, line, next }: Line): boolean => {
    // A line with no newline yet is read again.
    if (next.line > line) bookmark.cursor = next;
    return bytes !== undefined && mayMatter(bytes);
  };
  for (const { file } of transcripts)
    if (file.path === file.session)
      yield* eventsIn(file, { stores, mayMatter: passes, from: bookmark.cursor ?? START });
}

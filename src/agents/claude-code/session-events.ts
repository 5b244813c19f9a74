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
const KIND = /"(tool_use_id|progress|(?<="role":")assistant)"/;
const PROMPT = /"(?:user|queue-operation|queued_command)"/;

/** The prompts and dialogs of the main transcript, and the reply before each. The rest is nearly all of its bytes, and is not parsed. */
export function* typedEventsOf(
  { stores, transcripts }: ClaudeSession,
  bookmark: Bookmark,
): Generator<Event, void> {
  const select = (lines: Iterable<Line>): Iterable<Line> => typedLinesIn(lines, bookmark);
  for (const { file } of transcripts)
    if (file.path === file.session) yield* eventsIn(file, { stores, select, from: bookmark.cursor ?? START });
}

function* typedLinesIn(lines: Iterable<Line>, bookmark: Bookmark): Generator<Line, void> {
  /** The id of the latest call that asks the user, whose result is their answer. */
  let dialog: string | undefined;
  let reply: Line[] = [];
  for (const line of lines) {
    // A line with no newline yet is read again.
    if (line.next.line > line.line) bookmark.cursor = line.next;
    const { bytes } = line;
    if (!bytes) continue;
    const head = bytes.toString('latin1', 0, RECORD_HEAD_BYTES);
    const kind = KIND.exec(head)?.[1];
    if (kind === 'assistant') {
      const asking = DIALOG.exec(head)?.[1];
      dialog = asking ?? dialog;
      if (asking) yield* [...reply.splice(0), line];
      else if (isReply(head, bytes)) reply = [{ ...line, bytes: Buffer.from(bytes) }];
    } else if (kind ? isAnswer(head, dialog) : PROMPT.test(head)) yield* [...reply.splice(0), line];
  }
}

/** Blank text, a subagent's words and the client's report of an error do not hide the reply before them. */
function isReply(head: string, bytes: Buffer): boolean {
  const hasText = /"content":\[\{"type":"text"(?!,"text":"(?: |\\n)*"\}\])/.test(head);
  return hasText && !head.includes('"isSidechain":true') && !bytes.includes('ApiErrorMessage":true');
}

/** The user's answer to a dialog, and their reason for refusing a call, are recorded as a call's result. */
function isAnswer(head: string, dialog: string | undefined): boolean {
  return head.includes("The user doesn't want") || (dialog !== undefined && head.includes(dialog));
}

// The lines of a rollout, which is the transcript of one thread: `{timestamp, ordinal, type, payload}`.
import { existsSync } from 'node:fs';
import { msg, type Translatable } from '../../language/translatable';
import { compressedLinesFrom } from '../../transcripts/compressed-lines';
import { NOT_JSON, type Position } from '../../transcripts/event';
import { object, parseObject, string, type Json } from '../../transcripts/json';
import { linesFrom, MAX_LINE_MB, START, type Cursor, type Line } from '../../transcripts/lines';
import { threadIdOf } from './paths';

export interface Rollout {
  readonly path: string;
  /** The id of the session that it is read for. */
  readonly session: string;
}

/** What a rollout's first line says. */
export interface ThreadInfo {
  readonly cwd: string;
  /** Who sends the messages with the role `user`. */
  readonly sender: 'user' | 'model' | 'unknown';
  /** For a subagent: the thread that started it. */
  readonly parent: string | undefined;
  /** A subagent's records below this ordinal are copies of its parent's. */
  readonly firstOwn: number;
  /** For a fork: the thread that it continues, and the first ordinal there that it lacks. */
  readonly base: { readonly thread: string; readonly end: number } | undefined;
}

/** A thread id starts with its time, so the end is what tells threads apart. */
const LABEL_LENGTH = 8;
const HEAD_BYTES = 200;
const HEAD = /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)")?/;

export function isCompressed(path: string): boolean {
  return path.endsWith('.zst');
}

/** Codex compresses an old rollout in place, and unpacks one that is resumed. */
export function currentPath(path: string): string {
  const other = isCompressed(path) ? path.slice(0, -'.zst'.length) : `${path}.zst`;
  return !existsSync(path) && existsSync(other) ? other : path;
}

/** Throws if the file cannot be read. */
export function* linesOf(path: string, from: Cursor = START): Generator<Line, void> {
  if (!isCompressed(path)) yield* linesFrom(path, from);
  else for (const line of compressedLinesFrom(path)) if (line.line >= from.line) yield line;
}

/** A record's type and its payload's, without parsing it. Undefined if the line does not look like one whole record. */
export function typesOf({ bytes }: Line): readonly [string, string] | undefined {
  const head = bytes?.[bytes.length - 1] === 0x7d ? HEAD.exec(bytes.toString('latin1', 0, HEAD_BYTES)) : null;
  return head ? [head[1] ?? '', head[2] ?? ''] : undefined;
}

/** False only for a record whose start shows that it is neither a message nor a dialog with the user. */
export function mayBePrompt(line: Line): boolean {
  const [type, item] = typesOf(line) ?? [];
  if (type !== 'response_item') return type === undefined || type === 'session_meta';
  if (item === 'message' || item === '') return true;
  return /request_user_input|answers\\":/.test(line.bytes?.toString('latin1', 0, 2 * HEAD_BYTES) ?? '');
}

/** Never throws. A blank line has neither a record nor damage. */
export function readLine({ bytes }: Pick<Line, 'bytes'>): { record?: Json; damage?: Translatable } {
  if (!bytes) return { damage: msg('over the limit of {0} MB for a transcript line', MAX_LINE_MB) };
  const text = bytes.toString().trim();
  if (text === '') return {};
  const record = parseObject(text);
  return record ? { record } : { damage: NOT_JSON };
}

/** Undefined unless the record is the one that a rollout starts with. */
export function threadInfoOf(record: Json | undefined): ThreadInfo | undefined {
  if (record?.type !== 'session_meta') return undefined;
  const meta = object(record.payload);
  const { subagent } = object(meta.source);
  const base = object(meta.history_base);
  const [parent, thread] = [
    string(meta.parent_thread_id) ?? string(object(object(subagent).thread_spawn).parent_thread_id),
    string(base.thread_id),
  ];
  // As an MCP server, or under an unknown kind of host, Codex may be driven by another agent.
  const isUsers = /^(?:cli|vscode|exec)$/.test(string(meta.source) ?? (meta.source ? '' : 'cli'));
  return {
    cwd: string(meta.cwd) ?? '/',
    sender: subagent !== undefined || parent !== undefined ? 'model' : isUsers ? 'user' : 'unknown',
    parent,
    firstOwn: Number(meta.subagent_history_start_ordinal) || 0,
    base: thread ? { thread, end: Number(base.end_ordinal_exclusive) || Infinity } : undefined,
  };
}

export function isCopy(record: Json, { firstOwn }: Pick<ThreadInfo, 'firstOwn'>): boolean {
  return typeof record.ordinal === 'number' && record.ordinal < firstOwn;
}

/** Older versions give a record no id. */
export function recordId(record: Json | undefined): string | null {
  const { id, type, call_id: call, role } = object(record?.payload);
  return record ? (string(id) ?? [record.timestamp, type, call ?? role].map(string).join(' ')) : null;
}

/** The position before a rollout's first record. */
export function startOf({ path, session }: Rollout): Position {
  const label = (threadIdOf(path) ?? '').slice(-LABEL_LENGTH);
  return { session, transcript: path, label, line: 0, offset: 0, record: null, time: 0 };
}

/** A record with no time of its own takes that of an `earlier` position. */
export function positionOf({ line, offset }: Cursor, record: Json | undefined, earlier: Position): Position {
  const { session, transcript, label } = earlier;
  const time = Date.parse(string(record?.timestamp) ?? '') || earlier.time;
  return { session, transcript, label, line, offset, record: recordId(record), time };
}

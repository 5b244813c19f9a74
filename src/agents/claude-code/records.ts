import { basename } from 'node:path';
import { inEnglish, msg, type Translatable } from '../../language/translatable';
import { NOT_JSON, type Position } from '../../transcripts/event';
import { parseObject, string, type Json } from '../../transcripts/json';
import { MAX_LINE_MB, START, type Line } from '../../transcripts/lines';

export interface TranscriptFile {
  readonly path: string;
  /** The path of its session's own transcript, whether or not that still exists. */
  readonly session: string;
}

export interface ParsedLine {
  readonly record: Json | undefined;
  /** Why some or all of the line could not be read. */
  readonly damage: Translatable | undefined;
  /** The lost part may have contained the user's words or a tool's output. */
  readonly hidesEvidence: boolean;
}

/** The record types that make up the conversation. */
export const CONVERSATION_TYPES = new Set(['user', 'assistant', 'attachment', 'system']);

/** Real records are about ten levels deep. Thousands would overflow the stack, and millions would exhaust memory. */
const MAX_DEPTH = 1000;
export const NESTED_TOO_DEEP = msg(
  'nested deeper than the limit of {0} levels for a transcript line',
  MAX_DEPTH.toLocaleString('en'),
);
/** The depth of a shorter line is not checked. */
const LONG_LINE_BYTES = 2 ** 20;
const [QUOTE, BACKSLASH] = Buffer.from('"\\');
const OPENING = [...Buffer.from('[{')];
const CLOSING = [...Buffer.from(']}')];

const OPEN_BRACE = 0x7b;
const PROGRESS = Buffer.from('"type":"progress"');
const NEXT_RECORD = Buffer.from('{"parentUuid"');

const LABEL_LENGTH = 8;
const RECORD_START = /\{"(?:parentUuid|type)":/g;
/** Blocks inside a record also open with `{"type":`, so a few starts are tried. */
const MAX_STARTS_TRIED = 20;
/** Matches a truncated record that was the model's turn or bookkeeping, and so had no evidence. */
const HARMLESS_START =
  /^\{"type":"(?!user"|attachment"|queue-operation")[\w-]+"|^\{"parentUuid":(?:(?!"user"|"attachment").){0,600}?"(?:role|type)":"(?:assistant|progress)"/;

/** Never throws. A complete record that follows NUL bytes or a truncated record is still read. */
export function readLine({ bytes }: Pick<Line, 'bytes'>): ParsedLine {
  if (!bytes) {
    const damage = msg('over the limit of {0} MB for a transcript line', MAX_LINE_MB);
    return { record: undefined, damage, hidesEvidence: true };
  }
  if (bytes.length > LONG_LINE_BYTES && isTooDeep(bytes))
    return { record: undefined, damage: NESTED_TOO_DEEP, hidesEvidence: true };
  const text = bytes.toString().trim();
  const whole = parseObject(text);
  if (whole || text === '') return { record: whole, damage: undefined, hidesEvidence: false };
  let tried = 0;
  for (const { index } of text.matchAll(RECORD_START)) {
    if (tried++ > MAX_STARTS_TRIED) break;
    const record = parseObject(text.slice(index));
    if (record?.sessionId !== undefined) {
      return {
        record,
        damage: msg('damaged at the start; the rest of the line was read'),
        hidesEvidence: mayHideEvidence(text.slice(0, index)),
      };
    }
  }
  return {
    record: undefined,
    damage: NOT_JSON,
    hidesEvidence: mayHideEvidence(text),
  };
}

/** Throws a `RangeError` over `MAX_DEPTH`. Waiting for a stack overflow would give each thread a different limit. */
export function jsonOf(value: unknown): string {
  const json = JSON.stringify(value);
  if (json.length > 2 * MAX_DEPTH && isTooDeep(Buffer.from(json)))
    throw new RangeError(inEnglish(NESTED_TOO_DEEP));
  return json;
}

function isTooDeep(bytes: Buffer): boolean {
  for (let at = 0, depth = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === QUOTE) at = endOfString(bytes, at);
    else if (OPENING.includes(byte) && ++depth > MAX_DEPTH) return true;
    else if (CLOSING.includes(byte)) depth--;
  }
  return false;
}

function endOfString(bytes: Buffer, start: number): number {
  let at = start + 1;
  while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at;
}

function mayHideEvidence(lost: string): boolean {
  // A line that still ends like a record lost its middle, and whole records may have gone with it.
  return !HARMLESS_START.test(lost) || lost.endsWith('}') || /"type":"(?:user|attachment)"/.test(lost);
}

/** Whether the line between two offsets is surely not one whole record, without parsing it. */
export function looksDamaged(bytes: Buffer, start: number, end: number): boolean {
  return bytes[start] !== OPEN_BRACE || bytes[bytes[end - 1] === 0x0d ? end - 2 : end - 1] !== 0x7d;
}

/** Whether a line is a single `progress` record, without parsing it. These are long, and repeat a subagent's calls. */
export function isProgress(line: Buffer): boolean {
  // The fields before the first nested object belong to the record itself.
  return line.subarray(0, line.indexOf(OPEN_BRACE, 1)).includes(PROGRESS) && !line.includes(NEXT_RECORD, 1);
}

export function recordId(record: Json | undefined): string | null {
  return string(record?.uuid) ?? string(record?.timestamp) ?? null;
}

/** The position before a transcript's first record. */
export function startOf({ path, session }: TranscriptFile): Position {
  const label = basename(path, '.jsonl')
    .replace(/^agent-/, '')
    .slice(0, LABEL_LENGTH);
  return { offset: START.offset, line: START.line, session, transcript: path, label, record: null, time: 0 };
}

/** A record with no time of its own takes that of an `earlier` position in its transcript. */
export function positionOf({ line, offset }: Line, record: Json | undefined, earlier: Position): Position {
  const time = Date.parse(string(record?.timestamp) ?? '') || earlier.time;
  const { session, transcript, label } = earlier;
  return { offset, line, session, transcript, label, record: recordId(record), time };
}

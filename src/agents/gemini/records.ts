// Reads the records of a chat. It has one a line or, in older versions, is one indented JSON object.
import { statSync } from 'node:fs';
import { isObject, list, object, parseObject, string, type Json } from '../../transcripts/json';
import { linesFrom, MAX_LINE_MB, readBytes, type Cursor, type Line } from '../../transcripts/lines';

export interface ChatRecord extends Cursor {
  /** Undefined if the record is damaged. */
  readonly value: Json | undefined;
  readonly raw: string;
}

export interface Header {
  readonly id: string | undefined;
  /** `main` or `subagent`. Older versions have none. */
  readonly kind: string | undefined;
  readonly start: number;
}

const MESSAGE_START =
  /^\{"id":"[^"]*","timestamp":"[^"]*","type":"(\w+)"(,"content":\[\{"functionResponse")?/;
const MESSAGE_START_BYTES = 160;
const ARRAY_START = /^\s*(?:"messages":\s*)?\[\s*$/;
/** The header's fields lie within this distance of a file's start or, in an indented file, of its end. */
const HEADER_BYTES = 4096;

/** Throws if the file cannot be read. A record that `isWanted` rejects is not parsed. */
export function* recordsIn(path: string, isWanted?: (bytes: Buffer) => boolean): Generator<ChatRecord, void> {
  const lines = linesFrom(path);
  const isIndented = path.endsWith('.json') && /^\s*[[{]\s*\n/.test(headOf(path));
  for (const { line, offset, bytes } of isIndented ? arrayItems(lines) : lines) {
    if (bytes && isWanted?.(bytes) === false) continue;
    const raw = bytes?.toString().trim();
    if (raw === '') continue;
    const value = parseObject(raw ?? '');
    // Some versions save all the messages again in one record.
    const messages = list(value?.messages ?? object(value?.$set).messages).filter(isObject);
    for (const message of messages) yield { line, offset, value: message, raw: raw ?? '' };
    yield { line, offset, value, raw: raw ?? '' };
  }
}

/** A message's type, or `result` for one that repeats a call's result. Undefined if it takes parsing to tell. */
export function typeOf(bytes: Buffer): string | undefined {
  const [, type, result] = MESSAGE_START.exec(bytes.toString('latin1', 0, MESSAGE_START_BYTES)) ?? [];
  return result ? 'result' : type;
}

/** The objects of an indented file's list, told apart by their indentation, so that damage costs only one of them. */
function* arrayItems(lines: Iterable<Line>): Generator<Omit<Line, 'next'>, void> {
  let depth: number | undefined;
  let isInArray = false;
  let item: (Cursor & { parts: string[]; length: number }) | undefined;
  for (const { line, offset, bytes } of lines) {
    const text = bytes?.toString() ?? '\0';
    if (!isInArray) {
      isInArray = ARRAY_START.test(text);
      continue;
    }
    const indent = text.search(/\S/);
    if (indent < 0 && !item) continue;
    depth ??= indent;
    if (!item && text.trim().startsWith(']') && indent < depth) return;
    item ??= { line, offset, parts: [], length: 0 };
    const fits = (item.length += text.length) <= MAX_LINE_MB * 2 ** 20;
    if (fits) item.parts.push(text);
    if (indent !== depth || text[indent] !== '}') continue;
    yield { ...item, bytes: fits ? Buffer.from(item.parts.join('\n').replace(/,\s*$/, '')) : undefined };
    item = undefined;
  }
  if (item) yield { ...item, bytes: undefined };
}

/** In an indented record, the line on which a string is, looking from the first mention of `after`. */
export function lineOf({ line, raw }: ChatRecord, text: string, after = ''): number {
  if (!raw.includes('\n')) return line;
  const from = after ? Math.max(raw.indexOf(JSON.stringify(after)), 0) : 0;
  const found = raw.indexOf(JSON.stringify(text), from);
  return line + raw.slice(0, found < 0 ? from : found).split('\n').length - 1;
}

/** Throws if the file cannot be read. */
export function headerOf(path: string): Header {
  const head = headOf(path);
  const tailStart = (): number => Math.max(statSync(path).size - HEADER_BYTES, 0);
  const text = path.endsWith('.json')
    ? (head.split('"messages"', 1)[0] ?? '') +
      (headOf(path, tailStart())
        .split(/\n\s{1,2}\]/)
        .at(-1) ?? '')
    : (head.trimStart().split('\n', 1)[0] ?? '');
  const field = (name: string): string | undefined =>
    new RegExp(String.raw`"${name}":\s*"([^"]+)"`).exec(text)?.[1];
  return { id: field('sessionId'), kind: field('kind'), start: Date.parse(field('startTime') ?? '') || 0 };
}

function headOf(path: string, offset = 0): string {
  return readBytes(path, offset, Buffer.allocUnsafe(HEADER_BYTES)).toString();
}

export function timeOf({ timestamp }: Json): number {
  return Date.parse(string(timestamp) ?? '') || 0;
}

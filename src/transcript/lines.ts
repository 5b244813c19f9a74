import { closeSync, openSync, readSync } from 'node:fs';

export interface Cursor {
  readonly offset: number;
  /** The 1-based number of the line that holds that byte. */
  readonly line: number;
}

export interface Line extends Cursor {
  /** Without the newline. Valid only until the next line is read. Undefined past the limit. */
  readonly bytes: Buffer | undefined;
  /** Where to go on reading. */
  readonly next: Cursor;
}

export const START: Cursor = { offset: 0, line: 1 };
/** A hundred times the longest line seen in public; a line is held and parsed whole. */
export const MAX_LINE_MB = 64;
const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 10;

/** Opens the file for each read, so that any number of readers can be left waiting. */
export function readBytes(path: string, offset: number, into: Buffer): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    return into.subarray(0, readSync(descriptor, into, 0, into.length, offset));
  } finally {
    closeSync(descriptor);
  }
}

/** Streams a file's lines, holding one chunk and one line at a time. Throws if it cannot be read. */
export function* linesFrom(path: string, from: Cursor = START): Generator<Line, void> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let { offset, line } = from;
  let parts: Buffer[] = [];
  const finish = (last: Buffer, next: Cursor): Line => {
    const fits = next.offset - offset <= MAX_LINE_MB * 2 ** 20;
    const bytes = !fits ? undefined : parts.length === 0 ? last : Buffer.concat([...parts, last]);
    const whole = { offset, line, bytes, next };
    ({ offset, line } = next);
    parts = [];
    return whole;
  };
  let position = offset;
  for (let chunk; (chunk = readBytes(path, position, buffer)).length > 0; position += chunk.length) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      yield finish(chunk.subarray(start, end), { offset: position + end + 1, line: line + 1 });
    }
    if (position - offset > MAX_LINE_MB * 2 ** 20) parts = [];
    else if (start < chunk.length) parts.push(Buffer.from(chunk.subarray(start)));
  }
  if (position > offset) yield finish(Buffer.alloc(0), { offset: position, line });
}

/** The earliest whole line that starts within `distance` bytes before a line. */
export function cursorBefore(path: string, cursor: Cursor, distance: number): Cursor {
  if (cursor.offset <= distance) return START;
  const start = cursor.offset - distance;
  const bytes = readBytes(path, start, Buffer.allocUnsafe(distance));
  const first = bytes.indexOf(NEWLINE);
  let lines = 0;
  for (let at = first; (at = bytes.indexOf(NEWLINE, at + 1)) >= 0;) lines++;
  return first < 0 ? cursor : { offset: start + first + 1, line: cursor.line - lines };
}

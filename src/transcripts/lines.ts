import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';

export interface Cursor {
  readonly offset: number;
  /** The 1-based number of the line that holds that byte. */
  readonly line: number;
}

export interface Line extends Cursor {
  /** The line without its newline, valid only until the next line is read. Undefined if it is over `MAX_LINE_MB`. */
  readonly bytes: Buffer | undefined;
  /** Where the next read starts. */
  readonly next: Cursor;
}

/** Some whole lines. Only the last of a file may lack its newline. */
export interface LineBlock {
  readonly offset: number;
  readonly end: number;
  /** Valid only until the next block is read. Undefined for a single line over `MAX_LINE_MB`. */
  readonly bytes: Buffer | undefined;
  readonly endsInNewline: boolean;
}

export const START: Cursor = { offset: 0, line: 1 };
/** A line is parsed whole in memory. The limit is a hundred times the longest line seen in public transcripts. */
export const MAX_LINE_MB = 64;
export const NEWLINE = 10;
/** Small enough to stay in the processor's cache while it is searched several times. */
const CHUNK_BYTES = 256 * 1024;
const MAX_SPARE_BUFFERS = 8;
const spareBuffers: Buffer[] = [];

/** Opens the file for each read, so that a paused reader keeps no file descriptor open. */
export function readBytes(path: string, offset: number, into: Buffer): Buffer {
  // Opening a pipe would otherwise wait for a writer, and a device may never end.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const length = readSync(descriptor, into, 0, into.length, offset);
    if (length === into.length && !fstatSync(descriptor).isFile()) throw new Error('not a regular file');
    return into.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

/** Streams a file, holding one block at a time. No block starts at or past `size`. Throws if it cannot be read. */
export function* blocksFrom(path: string, from = 0, size = Infinity): Generator<LineBlock, void> {
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES);
  try {
    for (let offset = from, chunk; offset < size && (chunk = readBytes(path, offset, buffer)).length > 0;) {
      const length = chunk.lastIndexOf(NEWLINE) + 1;
      const block =
        length > 0
          ? { offset, end: offset + length, bytes: chunk.subarray(0, length), endsInNewline: true }
          : longLine(path, offset, offset + chunk.length, buffer);
      yield block;
      if (!block.endsInNewline) return;
      offset = block.end;
    }
  } finally {
    if (spareBuffers.length < MAX_SPARE_BUFFERS) spareBuffers.push(buffer);
  }
}

/** Finds the end of the line first, so that a line over the limit is never loaded. */
function longLine(path: string, offset: number, searchedTo: number, buffer: Buffer): LineBlock {
  let end = searchedTo;
  let endsInNewline = false;
  for (let chunk; !endsInNewline && (chunk = readBytes(path, end, buffer)).length > 0;) {
    const length = chunk.indexOf(NEWLINE) + 1;
    endsInNewline = length > 0;
    end += length || chunk.length;
  }
  const fits = end - offset <= MAX_LINE_MB * 2 ** 20;
  const bytes = fits ? readBytes(path, offset, Buffer.allocUnsafe(end - offset)) : undefined;
  return { offset, end, bytes, endsInNewline };
}

/** The line of a block that runs from `start` up to its newline, or to the end of the file. */
export function lineIn(block: LineBlock, line: number, start: number, end: number): Line {
  const { offset, bytes, endsInNewline } = block;
  return {
    offset: offset + start,
    line,
    bytes: bytes?.subarray(start, end),
    next: {
      offset: bytes && endsInNewline ? offset + end + 1 : block.end,
      line: endsInNewline ? line + 1 : line,
    },
  };
}

/** Streams a file's lines. Throws if it cannot be read. */
export function* linesFrom(path: string, from: Cursor = START): Generator<Line, void> {
  let { line } = from;
  for (const block of blocksFrom(path, from.offset)) {
    const { bytes } = block;
    if (!bytes || !block.endsInNewline) yield lineIn(block, line++, 0, bytes?.length ?? 0);
    else {
      for (let start = 0, end; (end = bytes.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
        yield lineIn(block, line++, start, end);
      }
    }
  }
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

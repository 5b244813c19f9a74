import { Decompress } from 'fzstd';
import { MAX_LINE_MB, NEWLINE, readBytes, START, type Line } from './lines';

/** Small, since a chunk of repetitive text can grow thousands of times. */
const CHUNK_BYTES = 16 * 1024;

/** Streams the lines of a Zstandard file. Offsets count decompressed bytes. Throws if it cannot be read. */
export function* compressedLinesFrom(path: string): Generator<Line, void> {
  let cursor = START;
  let pieces: Buffer[] = [];
  let length = 0;
  const add = (piece: Buffer): void => {
    if ((length += piece.length) <= MAX_LINE_MB * 2 ** 20) pieces.push(piece);
  };
  const take = (newlines: number): Line => {
    const next = { offset: cursor.offset + length + newlines, line: cursor.line + newlines };
    const bytes = length <= MAX_LINE_MB * 2 ** 20 ? Buffer.concat(pieces) : undefined;
    const line = { ...cursor, bytes, next };
    [cursor, pieces, length] = [next, [], 0];
    return line;
  };
  for (const block of blocksOf(path)) {
    let start = 0;
    for (let end; (end = block.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      add(block.subarray(start, end));
      yield take(1);
    }
    add(block.subarray(start));
  }
  if (length > 0) yield take(0);
}

function* blocksOf(path: string): Generator<Buffer, void> {
  const ready: Buffer[] = [];
  const stream = new Decompress((data) => ready.push(Buffer.from(data)));
  for (let offset = 0, isLast = false; !isLast; offset += CHUNK_BYTES) {
    const chunk = readBytes(path, offset, Buffer.allocUnsafe(CHUNK_BYTES));
    isLast = chunk.length < CHUNK_BYTES;
    stream.push(chunk, isLast);
    yield* ready.splice(0);
  }
}

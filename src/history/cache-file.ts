// One file of the cache: the length of its header, a checksum of all that follows, the header, and the value.
// The header is JSON, so that any release can tell what the file came from. The value is for one build only.
import { randomBytes } from 'node:crypto';
import { renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { DefaultSerializer, deserialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { PRIVATE_FILE } from '../transcripts/disk';
import { readBytes } from '../transcripts/lines';
import { isStrings } from './state-folder';

export const UNFINISHED = '.tmp';
const PREFIX_BYTES = 8;
/** Large enough for most headers, so they take one read. */
const opening = Buffer.allocUnsafeSlow(16 * 1024);

/** Puts a file in place in one step. It is not flushed, since the checksum detects damage from a crash. */
export function writeCacheFile(path: string, sources: readonly string[], value: unknown): void {
  const header = Buffer.from(JSON.stringify(sources));
  // The value follows in the same buffer, as a copy of it may be tens of megabytes.
  const serializer = new DefaultSerializer();
  serializer.writeRawBytes(Buffer.concat([Buffer.alloc(PREFIX_BYTES), header]));
  serializer.writeHeader();
  serializer.writeValue(value);
  const bytes = serializer.releaseBuffer();
  bytes.writeUInt32LE(header.length, 0);
  bytes.writeUInt32LE(crc32(bytes.subarray(PREFIX_BYTES)), 4);
  const temporary = `${path}.${randomBytes(6).toString('hex')}${UNFINISHED}`;
  try {
    writeFileSync(temporary, bytes, { mode: PRIVATE_FILE, flag: 'wx' });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** The cached value, or undefined if the file is missing or damaged. Throws if the file cannot be read. */
export function valueIn(path: string): unknown {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size <= PREFIX_BYTES) return undefined;
  const bytes = readBytes(path, 0, Buffer.allocUnsafe(size));
  const isWhole = bytes.readUInt32LE(4) === crc32(bytes.subarray(PREFIX_BYTES));
  return isWhole ? deserialize(bytes.subarray(PREFIX_BYTES + bytes.readUInt32LE(0))) : undefined;
}

/** The files that a cache file was made from, or undefined if its header is damaged. */
export function sourcesOf(path: string, size: number): string[] | undefined {
  try {
    const start = readBytes(path, 0, opening);
    const end = Math.min(PREFIX_BYTES + start.readUInt32LE(0), size);
    const bytes = end <= start.length ? start : readBytes(path, 0, Buffer.allocUnsafe(end));
    const sources: unknown = JSON.parse(bytes.toString('utf8', PREFIX_BYTES, end));
    return isStrings(sources) ? sources : undefined;
  } catch {
    return undefined;
  }
}

import { appendFileSync, existsSync, statSync, truncateSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { msg } from '../language/translatable';
import { PRIVATE_FILE } from '../transcripts/disk';
import type { Gap } from '../transcripts/event';
import { linesFrom, readBytes } from '../transcripts/lines';
import { makeFolderFor } from './state-folder';
import { readIfPresent, writeAtomically } from './whole-file';

interface Span {
  readonly offset: number;
  readonly length: number;
}

interface Slot extends Span {
  readonly checksum: number;
}

interface Line {
  readonly key: string;
  readonly checksum: number;
  readonly text: string;
}

const OPENING = /^\["([\w-]{1,80})",(\d{1,10}),/;
const MAX_OPENING_BYTES = 96;
const REMOVED = 'null';
/** A lower value would rewrite a small journal at nearly every change. */
const MIN_WASTED_BYTES = 256 * 1024;
/** V8 frees a short string at once, and a long one only in a full collection. */
const APPEND_LENGTH = 48 * 1024;

/**
 * Values by key, as lines of `["key",checksum,value]` that are only ever appended. The last line for a key
 * counts, and a null removes it. So a kill or a full disk can spoil only what was being added, and a damaged
 * line affects no other.
 */
export class Journal<T> {
  readonly #path: string;
  #slots = new Map<string, Slot>();
  #damaged: Span[] = [];
  /** The offset after the last complete line. Anything after it is from an interrupted write. */
  #end = 0;
  #signature = '';

  constructor(path: string) {
    this.#path = path;
  }

  /** Reads the file again if another process has changed it, and returns whether it did. */
  refresh(): boolean {
    const signature = this.#signatureNow();
    if (signature === this.#signature) return false;
    [this.#slots, this.#damaged, this.#end] = [new Map<string, Slot>(), [], 0];
    for (const { bytes, offset, line, next } of signature ? linesFrom(this.#path) : []) {
      const span = { offset, length: bytes?.length ?? 0 };
      const parts = bytes && partsOf(bytes);
      if (parts) this.#place(parts.key, { ...span, checksum: parts.checksum });
      else if (next.line === line) break;
      else if (span.length > 1) this.#damaged.push(span);
      this.#end = next.offset;
    }
    this.#signature = signature;
    return true;
  }

  /** Changes with every write that this object has made or seen. */
  get revision(): string {
    return this.#signature;
  }

  /** The keys, in the order in which they were first put. */
  keys(): string[] {
    return [...this.#slots.keys()];
  }

  has(key: string): boolean {
    return this.#slots.has(key);
  }

  /** Whether the key has this value, given as JSON. Only checksums are compared, so nothing is read. */
  holds(key: string, json: string): boolean {
    return this.#slots.get(key)?.checksum === checksumOf(key, json);
  }

  sizeOf(key: string): number {
    return this.#slots.get(key)?.length ?? 0;
  }

  get(key: string): T | undefined {
    const slot = this.#slots.get(key);
    if (!slot) return undefined;
    const parts = existsSync(this.#path) ? partsOf(this.#read(slot)) : undefined;
    if (parts?.key === key) return JSON.parse(parts.value.toString()) as T;
    return this.refresh() ? this.get(key) : undefined;
  }

  /** Every value, in one read. */
  entries(): [string, T][] {
    const all = this.#end > 0 ? this.#read({ offset: 0, length: this.#end }) : Buffer.alloc(0);
    return [...this.#slots].flatMap(([key, { offset, length }]): [string, T][] => {
      const parts = partsOf(all.subarray(offset, offset + length));
      const value = parts?.key === key ? (JSON.parse(parts.value.toString()) as T) : this.get(key);
      return value === undefined ? [] : [[key, value]];
    });
  }

  /** Whether it has damaged lines. The next `put` sets them aside. */
  get isDamaged(): boolean {
    return this.#damaged.length > 0;
  }

  get gaps(): Gap[] {
    const aside = `${this.#path}.damaged`;
    if (this.isDamaged) {
      return [
        { path: this.#path, reason: msg('has damaged lines, whose records are lost; the rest was read') },
      ];
    }
    return existsSync(aside)
      ? [
          {
            path: aside,
            reason: msg('holds damaged records that were set aside; remove it to end this notice'),
          },
        ]
      : [];
  }

  /** For use inside `changeState`. Values are given as JSON, and may be generated lazily. */
  put(entries: Iterable<readonly [key: string, json: string]>): void {
    let waiting: Line[] = [];
    let length = 0;
    for (const [key, json] of entries) {
      if (length > APPEND_LENGTH) {
        this.#append(waiting, false);
        [waiting, length] = [[], 0];
      }
      waiting.push(lineOf(key, json));
      length += json.length;
    }
    if (waiting.length === 0) return;
    this.#append(waiting, true);
    this.#compactIfWasteful();
  }

  /** For use inside `changeState`. */
  remove(keys: readonly string[]): void {
    this.put(keys.map((key) => [key, REMOVED]));
  }

  /**
   * Replaces every value with the JSON that `toJson` gives, and drops the lines that no longer count. Damaged lines are
   * set aside, and pass through `changeDamaged`. For use inside `changeState`.
   */
  rewrite(toJson: (value: T) => string, changeDamaged: (text: string) => string): void {
    this.refresh();
    const aside = `${this.#path}.damaged`;
    const damaged = [readIfPresent(aside) ?? '', ...this.#damaged.map((span) => this.#read(span))]
      .flatMap((bytes) => bytes.toString().split('\n'))
      .filter((line) => line !== '');
    if (damaged.length > 0)
      writeAtomically(
        aside,
        [...new Set(damaged.map((line) => `${changeDamaged(line)}\n`))].join(''),
        PRIVATE_FILE,
      );
    if (!this.#signature) return;
    const lines = this.entries().map(([key, value]) => `${lineOf(key, toJson(value)).text}\n`);
    writeAtomically(this.#path, lines.join(''), PRIVATE_FILE);
    this.refresh();
  }

  #append(lines: readonly Line[], flush: boolean): void {
    this.refresh();
    makeFolderFor(this.#path);
    if (this.#signature) truncateSync(this.#path, this.#end);
    const isOpen = this.#end > 0 && this.#read({ offset: this.#end - 1, length: 1 }).toString() !== '\n';
    const text = `${isOpen ? '\n' : ''}${lines.map((line) => line.text).join('\n')}\n`;
    appendFileSync(this.#path, text, { mode: PRIVATE_FILE, flush });
    this.#end += Number(isOpen);
    for (const { key, checksum, text } of lines) {
      const length = Buffer.byteLength(text);
      this.#place(key, { offset: this.#end, length, checksum });
      this.#end += length + 1;
    }
    this.#signature = this.#signatureNow();
  }

  #compactIfWasteful(): void {
    const live = [...this.#slots.values()];
    const used = live.reduce((sum, { length }) => sum + length + 1, 0);
    if (this.#damaged.length === 0 && this.#end - used < Math.max(used / 2, MIN_WASTED_BYTES)) return;
    const joined = (spans: readonly Span[]): Buffer =>
      Buffer.concat(spans.flatMap((span) => [this.#read(span), Buffer.from('\n')]));
    try {
      if (this.#damaged.length > 0)
        appendFileSync(`${this.#path}.damaged`, joined(this.#damaged), { mode: PRIVATE_FILE, flush: true });
      writeAtomically(this.#path, joined(live), PRIVATE_FILE);
    } catch {
      // The new values are saved. With no room for a copy, the journal stays as it is until the next time.
    }
    this.refresh();
  }

  #place(key: string, slot: Slot): void {
    if (slot.checksum === checksumOf(key, REMOVED)) this.#slots.delete(key);
    else this.#slots.set(key, slot);
  }

  #read({ offset, length }: Span): Buffer {
    return readBytes(this.#path, offset, Buffer.allocUnsafe(length));
  }

  #signatureNow(): string {
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
  }
}

function lineOf(key: string, json: string): Line {
  const checksum = checksumOf(key, json);
  return { key, checksum, text: `["${key}",${checksum},${json}]` };
}

/** Parses a line. Returns undefined if it is damaged. */
function partsOf(line: Buffer): { key: string; checksum: number; value: Buffer } | undefined {
  const [opening, key, checksum] = OPENING.exec(line.toString('latin1', 0, MAX_OPENING_BYTES)) ?? [];
  if (opening === undefined || key === undefined) return undefined;
  const value = line.subarray(opening.length, line.lastIndexOf(']'));
  const isClosed = line.toString('latin1', opening.length + value.length).trimEnd() === ']';
  return isClosed && checksumOf(key, value) === Number(checksum)
    ? { key, checksum: Number(checksum), value }
    : undefined;
}

function checksumOf(key: string, value: Buffer | string): number {
  return crc32(value, crc32(key));
}

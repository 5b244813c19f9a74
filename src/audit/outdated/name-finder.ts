import { addTo } from '../../language/groups';

const NEWLINE = 10;
const HYPHEN = 45;
/** A longer line is generated or minified. */
const MAX_LINE_BYTES = 400;
const IS_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));

export interface Occurrence {
  readonly name: string;
  /** The byte at which its line starts. */
  readonly start: number;
  /** The start of its line, as text. */
  readonly text: string;
}

interface Wanted {
  readonly name: string;
  readonly bytes: Buffer;
  /** How many signs come before its first word, as in `--flag`. */
  readonly lead: number;
}

/** Finds any number of whole names in one pass. A pattern with a thousand alternatives is several times slower. */
export class NameFinder {
  /** By the hash of the name's first word. */
  readonly #wanted = new Map<number, Wanted[]>();
  /** A quick test before the map, by the low bits of that hash. */
  readonly #mayBeWanted = new Uint8Array(2 ** 16);

  constructor(names: Iterable<string>) {
    for (const name of names) {
      const { 0: word = '', index: lead = 0 } = /\w+/.exec(name) ?? {};
      const hash = Buffer.from(word).reduce(nextHash, 0);
      addTo(this.#wanted, hash, { name, bytes: Buffer.from(name), lead });
      this.#mayBeWanted[hash & 0xffff] = 1;
    }
  }

  /** In the order of the text. `isWanted` saves decoding the lines of a name that is already settled. */
  find(bytes: Buffer, isWanted: (name: string) => boolean): Occurrence[] {
    const found: Occurrence[] = [];
    for (let at = 0, word = 0, hash = 0, start = 0; at <= bytes.length; at++) {
      const byte = at < bytes.length ? (bytes[at] as number) : NEWLINE;
      if (IS_WORD[byte]) {
        hash = nextHash(hash, byte);
        continue;
      }
      if (at > word && this.#mayBeWanted[hash & 0xffff]) {
        for (const one of this.#wanted.get(hash) ?? [])
          if (isWanted(one.name) && isAt(bytes, word - one.lead, one))
            found.push({ name: one.name, start, text: lineAt(bytes, start) });
      }
      if (byte === NEWLINE) start = at + 1;
      word = at + 1;
      hash = 0;
    }
    return found;
  }
}

function nextHash(hash: number, byte: number): number {
  return (Math.imul(hash, 31) + byte) & 0x3fffffff;
}

function isAt(bytes: Buffer, start: number, { name, bytes: own }: Wanted): boolean {
  const next = bytes[start + own.length] ?? NEWLINE;
  if (start < 0 || IS_WORD[next] || (next === HYPHEN && name.includes('-'))) return false;
  return own.equals(bytes.subarray(start, start + own.length));
}

export function lineAt(bytes: Buffer, start: number): string {
  const head = bytes.subarray(start, start + MAX_LINE_BYTES);
  const end = head.indexOf(NEWLINE);
  return head.toString('utf8', 0, end < 0 ? head.length : end).trimEnd();
}

/** The 1-based number of the line that holds a byte. */
export function lineNumberAt(bytes: Buffer, offset: number): number {
  let line = 1;
  for (let at = -1; (at = bytes.indexOf(NEWLINE, at + 1)) >= 0 && at < offset;) line++;
  return line;
}

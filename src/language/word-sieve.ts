// Finds a word in bytes, along with whatever could disguise it in one of a phrase's readings.
import { memoized } from './memoized';
import { readingsOf } from './phrase';

/** Turns a capital into its small letter, and leaves a digit as it is. */
const LOWER = 0x20;
const BOTH_LOWER = 0x2020;
/** The places in a word are the bits of a byte, so only its start is looked for. */
const MAX_SOUGHT_LENGTH = 9;
const HIGH_BITS = 0x80808080;
const BACKSLASH = 0x5c;
const FIRST_LEAD_BYTE = 0xc0;
/** A tag, even with every character escaped, and what follows it lie within this many bytes. */
const TAG_BYTES = 1300;
const TAGS_INSIDE_WORD = /^(?:<\/?[a-z][^<>]*>)+(?:[\w&\x80-\xff]|\\+u|<[^>]*$|$)/i;
const ENTITY = /^&#?\w{1,32};/;
const ENTITY_BYTES = 35;
const ESCAPE_BYTES = 6;
const MAX_REMEMBERED_LENGTH = 100_000;

/** What a character, an escape or an entity can do to the word: give some of its letters, or vanish from its middle. */
type Effect = 'spells' | 'vanishes' | undefined;

export class WordSieve {
  readonly #word: string;
  readonly #sought: Buffer;
  /** For each pair of bytes, a bit for each place where the word has it. */
  readonly #placesOfPair = new Uint8Array(2 ** 16);
  readonly #effectOf = memoized((sign) => effectOn(this.#word, sign), MAX_REMEMBERED_LENGTH);
  /** Arrows and box drawing come by the million, so they are known by their bytes. */
  readonly #harmless = new Set<number>();

  /** Two or more ASCII letters in lower case, or digits. */
  constructor(word: string) {
    this.#word = word;
    this.#sought = Buffer.from(word.slice(0, MAX_SOUGHT_LENGTH));
    for (let at = 0; at < this.#sought.length - 1; at++) {
      const pair = this.#sought.readUInt16LE(at);
      this.#placesOfPair[pair] = (this.#placesOfPair[pair] ?? 0) | (1 << at);
    }
  }

  /** Offsets into UTF-8, in no order. Every line that holds the word has one, also if it is written as JSON. */
  hintsIn(bytes: Buffer): number[] {
    const textAt = (at: number, length: number): string => bytes.toString('latin1', at, at + length);
    const followsLetter = (at: number): boolean => this.#followsLetter(bytes, at);
    const capitals = placesOf('U', bytes).flatMap((at) => (bytes[at - 1] === BACKSLASH ? at - 1 : []));
    return [
      ...this.#spelledOut(bytes),
      ...this.#oddCharacters(bytes),
      ...placesOf('\x1b', bytes).filter(followsLetter),
      ...placesOf('<', bytes).filter(
        (at) => followsLetter(at) && TAGS_INSIDE_WORD.test(textAt(at, TAG_BYTES)),
      ),
      ...placesOf('&', bytes).filter((at) =>
        this.#disguises(bytes, at, ENTITY.exec(textAt(at, ENTITY_BYTES))?.[0] ?? ' '),
      ),
      ...[...placesOf('\\u', bytes), ...capitals].filter((at) =>
        this.#disguises(bytes, startOfEscape(bytes, at), textAt(at, ESCAPE_BYTES)),
      ),
    ];
  }

  /** The word cannot lie between two pairs that are less than its length apart, so most bytes are never looked at. */
  #spelledOut(bytes: Buffer): number[] {
    const found: number[] = [];
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const [sought, placesOfPair] = [this.#sought, this.#placesOfPair];
    for (let at = 0, step = sought.length - 1, end = bytes.length - 1; at < end; at += step) {
      let places = placesOfPair[view.getUint16(at, true) | BOTH_LOWER] ?? 0;
      for (; places !== 0; places &= places - 1) {
        const start = at - (31 - Math.clz32(places & -places));
        let same = 0;
        while (((bytes[start + same] ?? 0) | LOWER) === sought[same]) same++;
        if (same === sought.length) found.push(at);
      }
    }
    return found;
  }

  #oddCharacters(bytes: Buffer): number[] {
    const found: number[] = [];
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0, end = bytes.length; at < end;) {
      while (at + 8 <= end && ((view.getInt32(at, true) | view.getInt32(at + 4, true)) & HIGH_BITS) === 0)
        at += 8;
      while (at < end && view.getUint8(at) < FIRST_LEAD_BYTE) at++;
      const start = at;
      let code = 0;
      for (; at < end && (at === start || (at < start + 4 && view.getUint8(at) >> 6 === 2)); at++)
        code = (code << 8) | view.getUint8(at);
      if (at === start || this.#harmless.has(code)) continue;
      const sign = bytes.toString('utf8', start, at);
      if (!this.#effectOf(sign)) this.#harmless.add(code);
      else if (this.#disguises(bytes, start, sign)) found.push(start);
    }
    return found;
  }

  #disguises(bytes: Buffer, at: number, sign: string): boolean {
    const effect = this.#effectOf(sign);
    return effect === 'spells' || (effect === 'vanishes' && this.#followsLetter(bytes, at));
  }

  #followsLetter(bytes: Buffer, at: number): boolean {
    return this.#word.includes(String.fromCharCode((bytes[at - 1] ?? 0) | LOWER));
  }
}

function effectOn(word: string, sign: string): Effect {
  const read = ([...readingsOf(sign)].at(-1) ?? sign).toLowerCase();
  // An escape may give the start of another escape, of an entity, or half of a character.
  const opensMore = sign.startsWith('\\') && /^[\\&\p{Cs}]$/u.test(read);
  const isRead = read !== sign.toLowerCase() || !/^[\\&]/.test(sign);
  if (opensMore || (isRead && Array.from(read).some((letter) => word.includes(letter)))) return 'spells';
  return /^[<\p{Cc}]?$/u.test(read) ? 'vanishes' : undefined;
}

export function placesOf(text: string, bytes: Buffer): number[] {
  const sought = text.length === 1 ? text.charCodeAt(0) : Buffer.from(text);
  const places: number[] = [];
  for (let at = -1; (at = bytes.indexOf(sought, at + 1)) >= 0;) places.push(at);
  return places;
}

/** Each time that a text is written as JSON, its backslashes double. */
function startOfEscape(bytes: Buffer, lastBackslash: number): number {
  let at = lastBackslash;
  while (bytes[at - 1] === BACKSLASH) at--;
  return at;
}

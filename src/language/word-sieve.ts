// Finds a word in bytes, along with whatever could disguise it in one of a phrase's readings.
import { ByteSigns, type Sign } from './byte-signs';
import { memoized } from './memoized';
import { readingsOf } from './phrase';

/** Turns a capital into its small letter, and leaves a digit as it is. */
const LOWER = 0x20;
const BACKSLASH = 0x5c;
const FIRST_LEAD_BYTE = 0xc0;
/** A tag, even with every character escaped, and what follows it lie within this many bytes. */
const TAG_BYTES = 1300;
const TAGS_INSIDE_WORD = /^(?:<\/?[a-z][^<>]*>)+(?:([a-z\d])|[_&\x80-\xff]|\\+u|<[^>]*$|$)/i;
const ENTITY = /^&#?\w{1,32};/;
const ENTITY_BYTES = 35;
const ESCAPE_BYTES = 6;
const IN_WORD = bytesOf(/[a-z\d]/i);
/** Signs that no reading acts on. The others may open an escape, an entity or a tag, or end a string. */
const BETWEEN_WORDS = bytesOf(/(?![a-z\d\\&<"'])[ -~]/i);
const MAX_REMEMBERED_LENGTH = 100_000;

/** ASCII letters in lower case, or digits. */
export interface SievedWord {
  readonly word: string;
  /** How the word after it in the phrase begins, or nothing. */
  readonly next: string;
}

/** What a character, an escape or an entity can do to the word: give some of its letters, or vanish from its middle. */
type Effect = 'spells' | 'vanishes' | undefined;

/** A sign, and whether it is a hint where it was found. */
type Lead = readonly [Sign, (bytes: Buffer, at: number) => boolean];

export class WordSieve {
  readonly #word: string;
  readonly #leads: readonly Lead[];
  readonly #signs: ByteSigns;
  readonly #effectOf = memoized((sign) => effectOn(this.#word, sign), MAX_REMEMBERED_LENGTH);
  /** Arrows and box drawing come by the million, so they are known by their bytes. */
  readonly #harmless = new Set<number>();

  /** `mark`, in lower case, is a hint wherever it stands. */
  constructor({ word, next }: SievedWord, mark?: string) {
    this.#word = word;
    const isLetter = (byte: number): boolean => this.#isLetter(byte);
    this.#leads = [
      [Array.from(word, is), (bytes, at) => mayGoOnWith(next, bytes, at + word.length)],
      ...(mark === undefined ? [] : [[Array.from(mark, is), () => true] as const]),
      [[(byte) => byte >= FIRST_LEAD_BYTE], (bytes, at) => this.#isOdd(bytes, at)],
      [[isLetter, is('\x1b')], () => true],
      [[isLetter, is('<')], (bytes, at) => this.#isCutByTags(bytes, at)],
      [
        [is('&')],
        (bytes, at) => this.#disguises(bytes, at, ENTITY.exec(textAt(bytes, at, ENTITY_BYTES))?.[0] ?? ' '),
      ],
      [
        [is('\\'), is('u')],
        (bytes, at) => this.#disguises(bytes, startOfEscape(bytes, at), textAt(bytes, at, ESCAPE_BYTES)),
      ],
    ];
    this.#signs = new ByteSigns(this.#leads.map(([sign]) => sign));
  }

  /** Offsets into UTF-8, in no order. Every line that holds the word and the next has one, also if it is written as JSON. */
  hintsIn(bytes: Buffer): number[] {
    const hints: number[] = [];
    this.#signs.find(bytes, (at, which) => {
      if (this.#leads[which]?.[1](bytes, at)) hints.push(at);
    });
    return hints;
  }

  /** Whether the letter at an offset, and what follows the tags after it, can be neighbours in the word. */
  #isCutByTags(bytes: Buffer, at: number): boolean {
    const [tags, letter = ''] = TAGS_INSIDE_WORD.exec(textAt(bytes, at + 1, TAG_BYTES)) ?? [];
    return tags !== undefined && this.#word.includes((textAt(bytes, at, 1) + letter).toLowerCase());
  }

  /** Whether a character that is not ASCII can disguise the word. */
  #isOdd(bytes: Buffer, start: number): boolean {
    let code = bytes[start] ?? 0;
    let end = start + 1;
    for (; end < start + 4 && (bytes[end] ?? 0) >> 6 === 2; end++) code = (code << 8) | (bytes[end] ?? 0);
    if (this.#harmless.has(code)) return false;
    const sign = bytes.toString('utf8', start, end);
    if (!this.#effectOf(sign)) this.#harmless.add(code);
    return this.#disguises(bytes, start, sign);
  }

  #disguises(bytes: Buffer, at: number, sign: string): boolean {
    const effect = this.#effectOf(sign);
    return effect === 'spells' || (effect === 'vanishes' && this.#isLetter(bytes[at - 1] ?? 0));
  }

  #isLetter(byte: number): boolean {
    return this.#word.includes(String.fromCharCode(byte | LOWER));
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

/** False only where another word plainly follows. */
function mayGoOnWith(next: string, bytes: Buffer, from: number): boolean {
  let at = from;
  while (BETWEEN_WORDS[bytes[at] ?? 0]) at++;
  for (let letter = 0; letter < next.length; letter++) {
    const byte = bytes[at + letter] ?? 0;
    if (!IN_WORD[byte]) return !BETWEEN_WORDS[byte];
    if ((byte | LOWER) !== next.charCodeAt(letter)) return false;
  }
  return true;
}

function bytesOf(pattern: RegExp): boolean[] {
  return Array.from({ length: 256 }, (_, byte) => pattern.test(String.fromCharCode(byte)));
}

/** In either case. */
function is(character: string): (byte: number) => boolean {
  const [small, capital] = [character.charCodeAt(0), character.toUpperCase().charCodeAt(0)];
  return (byte) => byte === small || byte === capital;
}

function textAt(bytes: Buffer, at: number, length: number): string {
  return bytes.toString('latin1', at, at + length);
}

/** Each time that a text is written as JSON, its backslashes double. */
function startOfEscape(bytes: Buffer, lastBackslash: number): number {
  let at = lastBackslash;
  while (bytes[at - 1] === BACKSLASH) at--;
  return at;
}

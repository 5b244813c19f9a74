// Finding words is most of a search's work. Where all letters are ASCII, this finds what the pattern in terms.ts
// would, without making a string for each. A property test holds the two together.

const OTHER_LETTER = /(?![\0-\x7f])[\p{L}\p{M}\p{sc=Latin}\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]/u;
const HASH_START = 0x811c9dc5 | 0;
const HASH_FACTOR = 0x01000193;
/** Room for the vocabulary of a long session. Two words that share a slot take turns in it. */
const SLOTS = 2 ** 15;
/** A length, and the letters of all but the rarest words. */
const SLOT_BYTES = 16;
/** Nearly every text is a sentence or a line. The pattern takes the rest. */
const MAX_TEXT_LENGTH = 2 ** 16;
const APOSTROPHE = 39;
const CURLY_APOSTROPHE = 0x2019;
const LETTER_F = 102;
const LETTER_S = 115;

const OTHER = 0;
const UNDERSCORE = 1;
const DIGIT = 2;
const UPPER = 3;
const LOWER = 4;
const KIND_OF = Uint8Array.from({ length: 128 }, (_, code) =>
  [/\W/, /_/, /\d/, /[A-Z]/, /[a-z]/].findIndex((kind) => kind.test(String.fromCharCode(code))),
);

// The text in hand: the kind of each character, and the character in lower case. An `OTHER` follows the last.
const kinds = new Uint8Array(MAX_TEXT_LENGTH + 1);
const letters = new Uint8Array(MAX_TEXT_LENGTH + 1);

/** FNV-1a. */
export function hashOf(word: string): number {
  let hash = HASH_START;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), HASH_FACTOR);
  return hash;
}

export class PlainWords<T> {
  readonly #spellings = new Uint8Array(SLOTS * SLOT_BYTES);
  readonly #entries = new Array<T | undefined>(SLOTS).fill(undefined);

  constructor(private readonly entryFor: (lowerCaseWord: string) => T) {}

  /** Undefined if the text has other letters. Dashes, arrows and emoji may stand between its words. */
  in(text: string): T[] | undefined {
    const { length } = text;
    if (length > MAX_TEXT_LENGTH || (!takeInHand(text) && OTHER_LETTER.test(text))) return undefined;
    const words: T[] = [];
    for (let at = 0; at < length;) {
      if ((kinds[at] ?? OTHER) < DIGIT) at++;
      else {
        const end = endOfWord(at);
        words.push(this.#entry(text, at, end));
        at = end;
      }
    }
    return words;
  }

  #entry(text: string, start: number, end: number): T {
    const length = end - start;
    if (length >= SLOT_BYTES) return this.entryFor(text.slice(start, end).toLowerCase());
    let hash = HASH_START;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ (letters[at] ?? 0), HASH_FACTOR);
    const slot = (hash ^ (hash >>> 16)) & (SLOTS - 1);
    const spellings = this.#spellings;
    const first = slot * SLOT_BYTES + 1;
    let same = 0;
    while (same < length && spellings[first + same] === letters[start + same]) same++;
    const known = this.#entries[slot];
    if (known !== undefined && same === length && spellings[first - 1] === length) return known;
    spellings[first - 1] = length;
    for (let at = 0; at < length; at++) spellings[first + at] = letters[start + at] ?? 0;
    return (this.#entries[slot] = this.entryFor(text.slice(start, end).toLowerCase()));
  }
}

/** Tells whether all of it is ASCII. */
function takeInHand(text: string): boolean {
  const { length } = text;
  let isAscii = true;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code < 128) {
      const kind = KIND_OF[code] ?? OTHER;
      kinds[at] = kind;
      letters[at] = kind === UPPER ? code | 32 : code;
    } else {
      isAscii = false;
      kinds[at] = OTHER;
      // The top bit keeps the two apostrophes apart in a spelling.
      letters[at] = code === CURLY_APOSTROPHE ? APOSTROPHE | 128 : 0;
    }
  }
  kinds[length] = letters[length] = OTHER;
  return isAscii;
}

function endOfWord(start: number): number {
  let at = start;
  if ((start === 0 || kinds[start - 1] === OTHER) && opensCode(start)) {
    while ((kinds[at] ?? OTHER) > UNDERSCORE) at++;
    return at;
  }
  if (kinds[at] === DIGIT) {
    while (kinds[at] === DIGIT) at++;
    return at;
  }
  while (kinds[at] === UPPER) at++;
  if (kinds[at] !== LOWER) return at;
  // Either a plural, as in `URLs`, or the last capital opens the next word, as in `HTTPServer`.
  if (at - start > 1) return letters[at] === LETTER_S && kinds[at + 1] === OTHER ? at + 1 : at - 1;
  while (kinds[at] === LOWER) at++;
  if (((letters[at] ?? 0) & 127) !== APOSTROPHE || kinds[at + 1] !== LOWER) return at;
  const end = kinds[at + 2] === LOWER ? at + 3 : at + 2;
  return kinds[end] === OTHER ? end : at;
}

/** A version such as `v2`, or a hash. */
function opensCode(start: number): boolean {
  let at = start;
  if (kinds[at] !== DIGIT) {
    while (at - start < 3 && (kinds[at] ?? OTHER) > DIGIT) at++;
    return kinds[at] === DIGIT;
  }
  while (at - start < 40 && kinds[at] === DIGIT) at++;
  const digitsEnd = at;
  while (at - digitsEnd < 6 && kinds[at] === LOWER && (letters[at] ?? 0) <= LETTER_F) at++;
  return at > digitsEnd && kinds[at] === DIGIT;
}

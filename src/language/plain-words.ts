// Finding words is most of a search's work. Where all letters are ASCII, this finds what the pattern in terms.ts
// would, without making a string for each. A property test holds the two together.

const OTHER_LETTER = /(?![\0-\x7f])[\p{L}\p{M}\p{sc=Latin}\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]/u;
const HASH_START = 0x811c9dc5 | 0;
const HASH_FACTOR = 0x01000193;
/** Room for the vocabulary of a long session. Two words that share a slot take turns in it. */
const SLOT_BITS = 15;
/** A spelling is three integers of five symbols each, which holds all but the rarest words. */
const SYMBOL_BITS = 6;
const SYMBOLS_A_PART = 5;
const PARTS = 3;
/** Nearly every text is a sentence or a line. The pattern takes the rest. */
const MAX_TEXT_LENGTH = 2 ** 16;

// A character's class is its kind, and below that its symbol, which is the same in either case.
const SYMBOL = 0x3f;
const UNDERSCORE = 0x40;
const DIGIT = 0x80;
const UPPER = 0x100;
const LOWER = 0x200;
const APOSTROPHE = 0x400;
/** It may be a letter. */
const NOT_ASCII = 0x800;
const LETTER = UPPER | LOWER;
const IN_WORD = DIGIT | LETTER;
const SYMBOLS = " abcdefghijklmnopqrstuvwxyz0123456789'’";
const LETTER_F = SYMBOLS.indexOf('f');
const LETTER_S = SYMBOLS.indexOf('s');

const CLASS_OF = new Uint16Array(2 ** 16).fill(NOT_ASCII, 128);
CLASS_OF['_'.charCodeAt(0)] = UNDERSCORE;
for (let symbol = 1; symbol < SYMBOLS.length; symbol++) {
  const sign = SYMBOLS.charAt(symbol);
  const kind = /[a-z]/.test(sign) ? LOWER : /\d/.test(sign) ? DIGIT : APOSTROPHE;
  CLASS_OF[sign.toUpperCase().charCodeAt(0)] = UPPER | symbol;
  CLASS_OF[sign.charCodeAt(0)] = kind | symbol;
}

/** The classes of the text in hand, and a 0 after them. */
const inHand = new Uint16Array(MAX_TEXT_LENGTH + 1);
/** One native copy is quicker than asking a string for each character. */
const units = Buffer.alloc(2 * MAX_TEXT_LENGTH);
const unitsView = new DataView(units.buffer);

/** FNV-1a. */
export function hashOf(word: string): number {
  let hash = HASH_START;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), HASH_FACTOR);
  return hash;
}

export class PlainWords<T> {
  readonly #spellings = new Int32Array(PARTS << SLOT_BITS);
  readonly #entries = new Array<T | undefined>(1 << SLOT_BITS).fill(undefined);

  constructor(private readonly entryFor: (lowerCaseWord: string) => T) {}

  /** Undefined if the text has other letters. Dashes, arrows and emoji may stand between its words. */
  in(text: string): T[] | undefined {
    const { length } = text;
    if (length > MAX_TEXT_LENGTH) return undefined;
    const classes = inHand;
    if (takeInHand(text) & NOT_ASCII && OTHER_LETTER.test(text)) return undefined;
    const spellings = this.#spellings;
    const entries = this.#entries;
    const words: T[] = [];
    for (let at = 0; at < length;) {
      if (((classes[at] ?? 0) & IN_WORD) === 0) {
        at++;
        continue;
      }
      const start = at;
      const end = endOfWord(classes, start);
      let first = 0;
      let second = 0;
      let third = 0;
      for (; at < end && at < start + SYMBOLS_A_PART; at++)
        first = (first << SYMBOL_BITS) | ((classes[at] ?? 0) & SYMBOL);
      for (; at < end && at < start + 2 * SYMBOLS_A_PART; at++)
        second = (second << SYMBOL_BITS) | ((classes[at] ?? 0) & SYMBOL);
      for (; at < end; at++) third = (third << SYMBOL_BITS) | ((classes[at] ?? 0) & SYMBOL);
      const slot =
        Math.imul(first ^ Math.imul(second ^ (third << 1), HASH_FACTOR), 0x9e3779b1) >>> (32 - SLOT_BITS);
      const part = slot * PARTS;
      const fits = end - start <= PARTS * SYMBOLS_A_PART;
      let entry = entries[slot];
      const isKnown =
        spellings[part] === first && spellings[part + 1] === second && spellings[part + 2] === third;
      if (entry === undefined || !isKnown || !fits) {
        entry = this.entryFor(text.slice(start, end).toLowerCase());
        if (fits) {
          spellings[part] = first;
          spellings[part + 1] = second;
          spellings[part + 2] = third;
          entries[slot] = entry;
        }
      }
      words.push(entry);
    }
    return words;
  }
}

/** Leaves the class of each character in hand, and gives all of them together. */
function takeInHand(text: string): number {
  const { length } = text;
  const classes = inHand;
  const classOf = CLASS_OF;
  const view = unitsView;
  units.write(text, 'utf16le');
  let all = 0;
  for (let at = 0; at < length; at++) all |= classes[at] = classOf[view.getUint16(2 * at, true)] ?? 0;
  classes[length] = 0;
  return all;
}

function endOfWord(classes: Uint16Array, start: number): number {
  const isBetween = IN_WORD | UNDERSCORE;
  let at = start;
  while ((classes[at] ?? 0) & UPPER) at++;
  const capitals = at - start;
  while ((classes[at] ?? 0) & LOWER) at++;
  const mayBeCode = ((classes[at] ?? 0) & IN_WORD) !== 0;
  if (
    mayBeCode &&
    (start === 0 || ((classes[start - 1] ?? 0) & isBetween) === 0) &&
    opensCode(classes, start)
  ) {
    while ((classes[at] ?? 0) & IN_WORD) at++;
    return at;
  }
  if (at === start) {
    while ((classes[at] ?? 0) & DIGIT) at++;
    return at;
  }
  const afterCapitals = start + capitals;
  if (at === afterCapitals) return at;
  // Either a plural, as in `URLs`, or the last capital opens the next word, as in `HTTPServer`.
  if (capitals > 1) {
    const isPlural =
      classes[afterCapitals] === (LOWER | LETTER_S) && ((classes[afterCapitals + 1] ?? 0) & isBetween) === 0;
    return isPlural ? afterCapitals + 1 : afterCapitals - 1;
  }
  if (((classes[at] ?? 0) & APOSTROPHE) === 0 || ((classes[at + 1] ?? 0) & LOWER) === 0) return at;
  const end = (classes[at + 2] ?? 0) & LOWER ? at + 3 : at + 2;
  return (classes[end] ?? 0) & isBetween ? at : end;
}

/** A version such as `v2`, or a hash. */
function opensCode(classes: Uint16Array, start: number): boolean {
  let at = start;
  while (at - start < 3 && (classes[at] ?? 0) & LETTER) at++;
  if (at > start) return ((classes[at] ?? 0) & DIGIT) !== 0;
  while (at - start < 40 && (classes[at] ?? 0) & DIGIT) at++;
  const digitsEnd = at;
  while (at - digitsEnd < 6 && (classes[at] ?? 0) & LOWER && ((classes[at] ?? 0) & SYMBOL) <= LETTER_F) at++;
  return at > digitsEnd && ((classes[at] ?? 0) & DIGIT) !== 0;
}

// Finding words is most of a search's work. Where all letters are ASCII, this finds what the pattern in terms.ts
// would, without making a string for each. A property test holds the two together.

const BEYOND_ASCII = /[^\0-\x7f]/;
const OTHER_LETTER = /(?![\0-\x7f])[\p{L}\p{M}\p{sc=Latin}\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]/u;
const HASH_START = 0x811c9dc5 | 0;
const HASH_FACTOR = 0x01000193;
/** Room for the vocabulary of a long session. Two words that share a slot take turns in it. */
const SLOTS = 2 ** 16;
const LOWER_CASE_BIT = 32;
const [UNDERSCORE, APOSTROPHE, CURLY_APOSTROPHE, LETTER_F, LETTER_S] = [95, 39, 0x2019, 102, 115];

const isLower = (code: number): boolean => code >= 97 && code <= 122;
const isUpper = (code: number): boolean => code >= 65 && code <= 90;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isAlphanumeric = (code: number): boolean => isLower(code) || isUpper(code) || isDigit(code);
const joins = (code: number): boolean => isAlphanumeric(code) || code === UNDERSCORE;
const lowered = (code: number): number => (isUpper(code) ? code | LOWER_CASE_BIT : code);
/** Reading past the end would make the engine throw away its compiled code. */
const codeAt = (text: string, at: number): number => (at < text.length ? text.charCodeAt(at) : 0);

/** Whether all its letters are ASCII. Dashes, arrows and emoji may stand between them. */
export function isPlain(text: string): boolean {
  return !BEYOND_ASCII.test(text) || !OTHER_LETTER.test(text);
}

/** FNV-1a. */
export function hashOf(word: string): number {
  let hash = HASH_START;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), HASH_FACTOR);
  return hash;
}

export class PlainWords<T extends { readonly text: string }> {
  readonly #recent = new Array<T | undefined>(SLOTS).fill(undefined);

  constructor(
    private readonly entryFor: (lowerCaseWord: string) => T,
    private readonly longestKept: number,
  ) {}

  in(text: string): T[] {
    const words: T[] = [];
    let before = 0;
    for (let at = 0; at < text.length; ) {
      const code = text.charCodeAt(at);
      if (isAlphanumeric(code)) {
        const end = endOfWord(text, at, !joins(before));
        words.push(this.#entry(text, at, end));
        at = end;
        before = UNDERSCORE;
      } else {
        at++;
        before = code;
      }
    }
    return words;
  }

  #entry(text: string, start: number, end: number): T {
    let hash = HASH_START;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ lowered(text.charCodeAt(at)), HASH_FACTOR);
    const slot = (hash ^ (hash >>> 16)) & (SLOTS - 1);
    const known = this.#recent[slot];
    if (known?.text.length === end - start && standsAt(known.text, text, start)) return known;
    const entry = this.entryFor(text.slice(start, end).toLowerCase());
    if (end - start <= this.longestKept) this.#recent[slot] = entry;
    return entry;
  }
}

function standsAt(word: string, text: string, start: number): boolean {
  for (let at = 0; at < word.length; at++) {
    if (word.charCodeAt(at) !== lowered(text.charCodeAt(start + at))) return false;
  }
  return true;
}

function endOfWord(text: string, start: number, isAtBoundary: boolean): number {
  let at = start;
  if (isAtBoundary && opensCode(text, start)) {
    while (isAlphanumeric(codeAt(text, at))) at++;
    return at;
  }
  if (isDigit(codeAt(text, at))) {
    while (isDigit(codeAt(text, at))) at++;
    return at;
  }
  while (isUpper(codeAt(text, at))) at++;
  if (!isLower(codeAt(text, at))) return at;
  // Either a plural, as in `URLs`, or the last capital opens the next word, as in `HTTPServer`.
  if (at - start > 1) return codeAt(text, at) === LETTER_S && !joins(codeAt(text, at + 1)) ? at + 1 : at - 1;
  while (isLower(codeAt(text, at))) at++;
  const next = codeAt(text, at);
  if ((next !== APOSTROPHE && next !== CURLY_APOSTROPHE) || !isLower(codeAt(text, at + 1))) return at;
  const end = isLower(codeAt(text, at + 2)) ? at + 3 : at + 2;
  return joins(codeAt(text, end)) ? at : end;
}

/** A version such as `v2`, or a hash. */
function opensCode(text: string, start: number): boolean {
  let at = start;
  if (!isDigit(codeAt(text, at))) {
    while (at - start < 3 && isLower(codeAt(text, at) | LOWER_CASE_BIT)) at++;
    return isDigit(codeAt(text, at));
  }
  while (at - start < 40 && isDigit(codeAt(text, at))) at++;
  const letters = at;
  while (at - letters < 6 && isLower(codeAt(text, at)) && codeAt(text, at) <= LETTER_F) at++;
  return at > letters && isDigit(codeAt(text, at));
}

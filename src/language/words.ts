// Splits a text into words, in any script.
import { termFor } from './stems';

/** A word's spelling and term. All occurrences of one spelling share one object. */
export interface Lexeme {
  /** In lower case. */
  readonly text: string;
  /** The stem that the word is matched by. Undefined for a word that says nothing about the subject. */
  readonly term: string | undefined;
  readonly hash: number;
}

export interface Word extends Lexeme {
  readonly start: number;
  readonly end: number;
}

/** Identifiers split at `_` and at a change of case, but `v2` and hashes stay whole. Hiragana is grammar, so it is passed over. */
const WORD =
  /\b(?:[A-Za-z]{1,3}|\d{1,40}[a-f]{1,6})\d[A-Za-z\d]*|[A-Z]{2,}s\b|[A-Z]?[a-z]+(?:['’][a-z]{1,2}\b)?(?![\p{sc=Latin}\p{M}])|[\p{sc=Han}々]+|[\p{sc=Katakana}ー]+|\p{sc=Hangul}+|\d+|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}])[\p{Lo}\p{M}])+/gu;
/** A copy, since `matchAll` would start at the `lastIndex` that a search leaves. */
const NEXT_WORD = new RegExp(WORD);
const HAN = /^[\p{sc=Han}々]/u;
const MAX_REMEMBERED_WORDS = 100_000;
/** A longer word is a run of encoded data, which does not come again. */
const MAX_REMEMBERED_LENGTH = 64;
const remembered = new Map<string, readonly Lexeme[]>();

/** FNV-1a. */
function hashOf(word: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}

/** Han has no spaces, so each pair of characters is a word. Any other match of `WORD` is one word. */
function lexemesOfMatch(match: string): readonly Lexeme[] {
  const known = remembered.get(match);
  if (known) return known;
  if (remembered.size > MAX_REMEMBERED_WORDS) remembered.clear();
  const spelling = detached(match);
  const isHan = HAN.test(spelling);
  const texts = isHan
    ? Array.from({ length: Math.max(spelling.length - 1, 1) }, (_, at) => spelling.slice(at, at + 2))
    : [spelling.toLowerCase()];
  const lexemes = texts.map((text) => ({ text, term: isHan ? text : termFor(text), hash: hashOf(text) }));
  if (spelling.length <= MAX_REMEMBERED_LENGTH) remembered.set(spelling, lexemes);
  return lexemes;
}

/** Copies a substring, which would otherwise keep its whole parent in memory: perhaps megabytes of tool output. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}

const [SEPARATOR, LOWER, UPPER, DIGIT, OTHER] = [0, 1, 2, 3, 4];
/** The kind of each ASCII character. An apostrophe may be part of a word. */
const KINDS = Uint8Array.from(
  { length: 128 },
  (_, code) => [/[a-z]/, /[A-Z]/, /\d/, /'/].findIndex((kind) => kind.test(String.fromCharCode(code))) + 1,
);
/** Read as a number in base 37, a plain word of this length still fits a double exactly. */
const MAX_PLAIN_LENGTH = 10;
const SLOT_BITS = 16;
/** A hash table of recent plain words. Each replaces the one that had its slot. */
const plainKeys = new Float64Array(2 ** SLOT_BITS);
const plainWords = new Array<Lexeme | undefined>(2 ** SLOT_BITS);
// V8 looks a method up slowly once it has seen strings in several of its inner forms.
// eslint-disable-next-line @typescript-eslint/unbound-method
const { charCodeAt } = String.prototype;

/** The matches of `WORD`. This runs on all searched text, so plain words such as `Word` or `42` need no pattern and no new string. */
export function lexemesOf(text: string): Lexeme[] {
  const lexemes: Lexeme[] = [];
  for (let start = 0, end = 1, { length } = text; start < length; start = end++) {
    let code = charCodeAt.call(text, start);
    const first = code < 128 ? KINDS[code] : OTHER;
    if (first === SEPARATOR) continue;
    // A letter counts from 1 in either case, and a digit from 27.
    const kind = first === DIGIT ? DIGIT : LOWER;
    const base = first === DIGIT ? 11 : 0;
    let key = 0;
    let hash = 0;
    let next: number = kind;
    for (; next === kind; end++) {
      key = key * 37 + (code & 31) + base;
      hash = Math.imul(hash ^ (code & 31), 0x9e3779b1);
      code = end < length ? charCodeAt.call(text, end) : 0;
      next = code < 128 ? (KINDS[code] ?? OTHER) : OTHER;
    }
    const size = --end - start;
    // In `aB2`, the capital does not start a word.
    if (first !== OTHER && size <= MAX_PLAIN_LENGTH && (next === SEPARATOR || (next === UPPER && size > 2))) {
      const slot = hash >>> (32 - SLOT_BITS);
      if (plainKeys[slot] !== key) [plainWords[slot]] = lexemesOfMatch(text.slice(start, end));
      plainKeys[slot] = key;
      lexemes.push(plainWords[slot] as Lexeme);
    } else {
      NEXT_WORD.lastIndex = start;
      const match = NEXT_WORD.exec(text);
      if (!match) break;
      end = NEXT_WORD.lastIndex;
      for (const lexeme of lexemesOfMatch(match[0])) lexemes.push(lexeme);
    }
  }
  return lexemes;
}

/** The words of a text, with their places. */
export function wordsOf(text: string): Word[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: match, index }) =>
    lexemesOfMatch(match).map(({ text: lower, term, hash }, at, all) => {
      const start = index + at;
      return { text: lower, term, hash, start, end: start + (all.length > 1 ? lower : match).length };
    }),
  );
}

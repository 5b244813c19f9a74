import { isStopWord } from './detect';
import { GENERIC, SCAFFOLDING, SYNONYMS } from './vocabulary';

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
const HANGUL = /^\p{sc=Hangul}/u;
const KOREAN_PARTICLE = /^(.)[을를은는이가에의도로만]$/;
const KOREAN_GRAMMAR =
  /^(?:.|않.|말.|하[지고는면여세]|해[줘요서라]|있.|없.|절대|반드|금지|그[거리런래]|때문|대[한해]|위[한해]|경우|합니|입니|에[서는]|으로)$/;
/** Cutting words short matches their inflections in any language. English has its endings taken off instead. */
const STEM_LENGTH = 8;
const CYRILLIC_STEM_LENGTH = 5;
const MAX_REMEMBERED_WORDS = 100_000;
/** A longer word is a run of encoded data, which does not come again. */
const MAX_REMEMBERED_LENGTH = 64;
/** The weight of a generic term. A specific one weighs 1. */
const GENERIC_WEIGHT = 0.4;

/** British and American spellings get one stem. */
function stem(word: string): string {
  return word
    .normalize('NFKD')
    .replace(/(?<=\p{sc=Latin})\p{M}/gu, '')
    .normalize('NFC')
    .replace(/['’].*/, '')
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=.[^su])s$/, '')
    .replace(/(?<=[aeiouy].*.)(?:ing|ed|ly)$|(?<=^us)(?:ing|ed)$/, '')
    .replace(/(?<=...[ts])ion(?:en)?$|(?<=....)ment$/, '')
    .replace(/(?<=..)e$|(?<=...)[аеиоуыэюяйь]+$/, '')
    .replace(/(?<=...[iy])z(?=$|at$)/, 's')
    .replace(/(?<=...)our$/, 'or')
    .replace(/(?<=.)([b-df-hj-np-tv-z])\1$/, '$1');
}

const list = (words: string): string[] => words.trim().split(/\s+/);
const canonical = new Map(
  SYNONYMS.map(list).flatMap((group) => group.map((word) => [stem(word), stem(group[0] ?? word)] as const)),
);
const scaffolding = new Set(list(SCAFFOLDING));
const remembered = new Map<string, readonly Lexeme[]>();

function termFor(word: string): string | undefined {
  if (HANGUL.test(word)) {
    const root = KOREAN_PARTICLE.exec(word)?.[1];
    return root === undefined && KOREAN_GRAMMAR.test(word.slice(0, 2))
      ? undefined
      : (root ?? word.slice(0, 2));
  }
  if (/\d/.test(word)) return canonical.get(word) ?? word;
  if (word.length < 2 || word.length > 40 || /n['’]t$/.test(word) || scaffolding.has(word)) return undefined;
  if (isStopWord(word.replace(/['’].*/, ''))) return undefined;
  const base = stem(word);
  return (canonical.get(base) ?? base).slice(0, /^[а-яё]/.test(base) ? CYRILLIC_STEM_LENGTH : STEM_LENGTH);
}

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

const generic = new Set([...list(GENERIC).map(termFor), ...list('0 1 2 3 4 5 6 7 8 9')]);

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

/** The matches of `WORD`. Most are plain, such as `word`, `Word` or `42`, and are found with no pattern and no new string. */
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

/** The terms of a statement, without the file names that its links point to. */
export function termsOf(text: string): Set<string> {
  const terms = new Set<string>();
  for (const { term } of lexemesOf(text.replace(/\]\([^()\s:]{1,400}\)/g, ']'))) {
    if (term !== undefined) terms.add(term);
  }
  return terms;
}

export function isSpecific(term: string): boolean {
  return !generic.has(term);
}

export function weightOfTerm(term: string): number {
  return generic.has(term) ? GENERIC_WEIGHT : 1;
}

export function weightOf(terms: Iterable<string>): number {
  let weight = 0;
  for (const term of terms) weight += weightOfTerm(term);
  return weight;
}

export function shared(terms: ReadonlySet<string>, others: ReadonlySet<string>): string[] {
  const both: string[] = [];
  for (const term of terms) if (others.has(term)) both.push(term);
  return both;
}

/** The share of the weight of `terms` that is also in `others`, from 0 to 1. */
export function coverage(terms: ReadonlySet<string>, others: ReadonlySet<string>): number {
  let covered = 0;
  let whole = 0;
  for (const term of terms) {
    const weight = weightOfTerm(term);
    whole += weight;
    if (others.has(term)) covered += weight;
  }
  return whole === 0 ? 0 : covered / whole;
}

// The tokens by which a user's loose words find a note. A word is matched by its term, by its first letters, and by its subject.
import { addTo } from '../groups';
import { RELATED_WORDS } from './related-words';
import { weightOfTerm } from '../terms';
import { lexemesOf, type Lexeme } from '../words';

export interface Token {
  readonly text: string;
  /** How much a match counts in a question. The tokens of one ordinary word add up to about 1. */
  readonly weight: number;
}

const SUBJECT_WEIGHT = 0.55;
const ROOT_SHARE = 0.35;
/** In Chinese, a pair of characters may span two words. */
const PAIR_WEIGHT = 0.8;
/** So many letters join `verify` and `verification`. Fewer would join `comment` and `commit`. */
const ROOT_LENGTH = 5;

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
const HANGUL = /^\p{sc=Hangul}/u;
/** What follows a Korean noun: a form of "do" or "become", or particles. */
const KOREAN_ENDING =
  /(?<=..)(?:(?:[하해했한할함합되돼됐된될됨됩]|시[키켜]).*|들?(?:에서|에게|한테|으로|부터|까지|마다|처럼|보다|이랑|[로에랑와과])?[은는이가을를의도만요]?)$/;
const CHINESE_PARTICLE = /[的了吗嗎呢吧啊]/g;
/** `GitHub` and `sub-agent` are also typed as one word. */
const COMPOUND = /\b[A-Za-z]{2,20}(?:-[a-z]|(?<=[a-z])[A-Z])[A-Za-z]{1,20}\b/g;

interface Subjects {
  readonly byWord: ReadonlyMap<string, readonly string[]>;
  /** Matches the listed words of the scripts in which a word has no clear end. */
  readonly unspaced: RegExp;
}

let subjects: Subjects | undefined;

/** The token of a row of `RELATED_WORDS`. */
export function subjectToken(row: string): string {
  return `#${RELATED_WORDS.indexOf(row)}`;
}

export function isSubjectToken(token: string): boolean {
  return token.startsWith('#');
}

export function tokensOf(text: string): Token[] {
  const { byWord, unspaced } = (subjects ??= readSubjects());
  const plain = text.normalize('NFKC');
  const compounds = (plain.match(COMPOUND) ?? []).map((word) => word.replace('-', '').toLowerCase());
  const lexemes = lexemesOf([plain.replace(CHINESE_PARTICLE, ' '), ...compounds].join(' '));
  const subjectsOf = (key: string, weight = 1): Token[] =>
    (byWord.get(key) ?? []).map((text, _, all) => ({ text, weight: (weight * SUBJECT_WEIGHT) / all.length }));
  const tokens = lexemes.flatMap((lexeme, at): Token[] => {
    const { text: word, term } = lexeme;
    const next = lexemes[at + 1];
    const ofPhrase = next ? subjectsOf(keyOf([lexeme, next]), 2) : [];
    if (term === undefined) return ofPhrase;
    if (UNSPACED.test(word)) {
      const pairs = HANGUL.test(word) ? pairsOf(word.replace(KOREAN_ENDING, '')) : [];
      const parts = [...new Set([term, ...pairs])];
      const share = word.search(unspaced) < 0 ? PAIR_WEIGHT : 1 - SUBJECT_WEIGHT;
      return parts.map((text) => ({ text, weight: share / Math.sqrt(parts.length) }));
    }
    // A common word such as "ask" says more in a complaint than it does in a transcript.
    const weight = Math.sqrt(weightOfTerm(term));
    const own = byWord.has(term) ? weight * (1 - SUBJECT_WEIGHT) : weight;
    return [
      { text: term, weight: own * (1 - ROOT_SHARE) },
      { text: `~${term.replace(/(?<=....)er$/, '').slice(0, ROOT_LENGTH)}`, weight: own * ROOT_SHARE },
      ...subjectsOf(term, weight),
      ...ofPhrase,
    ];
  });
  return [...tokens, ...(plain.match(unspaced) ?? []).flatMap((word) => subjectsOf(word))];
}

/** Whether a token is a word that is long enough to be recognised with a typo in it. */
export function mayHaveTypo(token: string): boolean {
  return /^\p{sc=Latin}{5,}$/u.test(token) && !subjects?.byWord.has(token);
}

function keyOf(lexemes: readonly Lexeme[]): string {
  return lexemes.map(({ term, text }) => term ?? text).join(' ');
}

/** Korean joins nouns with or without a space, so every pair of syllables is a token. */
function pairsOf(word: string): string[] {
  return Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
}

function readSubjects(): Subjects {
  const byWord = new Map<string, string[]>();
  for (const row of RELATED_WORDS) {
    const words = row.trim().split(/\s+/);
    const keys = words.map((word) => (UNSPACED.test(word) ? word : keyOf(lexemesOf(word))));
    for (const key of new Set(keys)) addTo(byWord, key, subjectToken(row));
  }
  const patterns = [...byWord.keys()]
    .filter((word) => UNSPACED.test(word))
    .sort((a, b) => b.length - a.length)
    // One syllable is a word only at the start of one.
    .map((word) => (word.length === 1 && HANGUL.test(word) ? `(?<![가-힣])${word}` : word));
  return { byWord, unspaced: new RegExp(patterns.join('|'), 'gu') };
}

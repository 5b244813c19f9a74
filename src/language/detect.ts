import { maskInlineCode } from './inline-code';
import { LANGUAGES } from './languages';
import { english } from './languages/english';
import type { Language, LanguageCode, Script } from './languages/language';
import { OTHER_LETTERS, OTHER_MARKERS, WEAK_MARKERS } from './languages/others';
import { fold, withoutPhrases } from './languages/phrases';
import { memoized } from './memoized';
import { quotationsIn } from './quotations';

/** Only the two ends of a long text are sampled, since people type before and after what they paste. */
const SAMPLE_LENGTH = 2000;
/** One function word may be a name or an abbreviation, so it takes two to detect a language. */
const MIN_MARKERS = 2;
/** Prose in other scripts is full of English terms, so this small share of its own words is enough. */
const MIN_SCRIPT_SHARE = 0.2;
/** The cache is small (in characters), since a text is checked for several cues in a row and seldom again. */
const MAX_REMEMBERED_LENGTH = 20_000;

const SCRIPTS: Readonly<Record<Script, RegExp>> = {
  latin: /[a-z]/,
  cyrillic: /[а-я]/,
  hangul: /[가-힣ㄱ-ㅎ]/,
  japanese: /[ぁ-ヿ一-鿿]/,
  han: /[一-鿿]/,
};
const KANA = /[ぁ-ゖァ-ヺ]/;

const wordsIn = (list: string): string[] => list.trim().split(/\s+/);
const STOP_WORDS = new Set(LANGUAGES.flatMap(({ stopWords }) => wordsIn(stopWords)));
const WEAK = new Set(wordsIn(WEAK_MARKERS));
const MARKERS = new Map<LanguageCode | 'other', ReadonlySet<string>>([
  ...LANGUAGES.filter(({ script }) => script === 'latin').map(
    ({ code, markers }) => [code, new Set(wordsIn(markers))] as const,
  ),
  ['other', new Set(wordsIn(OTHER_MARKERS))],
]);
const ANY_MARKER = new Set([...MARKERS.values()].flatMap((markers) => [...markers]));

export function isStopWord(lowerCaseWord: string): boolean {
  return STOP_WORDS.has(lowerCaseWord.replace('’', "'"));
}

/** `other` is prose in a language that is not known here; `undefined` is too little prose to tell. */
export function languageOf(text: string): LanguageCode | 'other' | undefined {
  const prose = proseOf(sampleOf(text));
  const scores = markerCounts(prose);
  return languageByScript(prose, scores.get('en') ?? 0) ?? languageByMarkers(scores);
}

function sampleOf(text: string): string {
  if (text.length <= 2 * SAMPLE_LENGTH) return text;
  return `${text.slice(0, SAMPLE_LENGTH)}\n${text.slice(-SAMPLE_LENGTH)}`;
}

function proseOf(text: string): string {
  const masked = maskInlineCode(text.replace(/^```[^]*?^```/gm, ' '));
  let unquoted = '';
  let from = 0;
  for (const { start, end } of quotationsIn(masked)) {
    unquoted += `${masked.slice(from, start)} `;
    from = end;
  }
  unquoted += masked.slice(from);
  return (/\p{L}/u.test(unquoted) ? unquoted : masked)
    .normalize('NFC')
    .replace(/[!-~]+/g, (token) => (/\w[/\\_.=@]\w|^--?\w|^x{3}|[a-z][A-Z]/.test(token) ? ' ' : token));
}

function languageByScript(prose: string, englishMarkers: number): LanguageCode | 'other' | undefined {
  const count = (pattern: RegExp): number => prose.match(pattern)?.length ?? 0;
  // Roughly in words: two characters make one where there are no spaces.
  const candidates = [
    { code: 'ko', words: count(/[가-힣]{1,3}/g) },
    { code: KANA.test(prose) ? 'ja' : 'zh', words: count(/[ぁ-ヿ一-鿿]{1,2}/g) },
    { code: /[іїєґўјљњћђџ]|ъ[^еёюя]/i.test(prose) ? 'other' : 'ru', words: count(/[Ѐ-ӿ]{2,}/g) },
    { code: 'other', words: count(/[\u0370-\u03ff\u0530-\u10ff\u1200-\u137f\u1780-\u17ff]{2,6}/g) },
  ] as const;
  const { code, words } = candidates.reduce((best, next) => (next.words > best.words ? next : best));
  const latinWords = count(/[a-z]{2,}/gi);
  if (words === 0 || (words < MIN_MARKERS && latinWords > 0)) return undefined;
  return words > englishMarkers && words >= MIN_SCRIPT_SHARE * latinWords ? code : undefined;
}

/** Distinct words, so that a repeated identifier counts once. Acronyms (MIT, DES, EST) never count. */
function markerCounts(prose: string): Map<LanguageCode | 'other', number> {
  // The client asks for these labels in English, whatever the language of the note.
  const tokens =
    prose
      .replace(/\b(?:why|how to apply)\**:/gi, '')
      .replaceAll('’', "'")
      .match(/[\p{L}'-]+/gu) ?? [];
  const words = [...new Set(tokens.filter((word) => !/^[A-Z]{2,3}$/.test(word)).map((w) => w.toLowerCase()))];
  const counts = new Map<LanguageCode | 'other', number>();
  const marking = words.filter((word) => ANY_MARKER.has(word) || /[^a-z-]/.test(word));
  for (const [code, markers] of MARKERS) {
    const isMarker = (word: string): boolean =>
      markers.has(word) ||
      markers.has(word.slice(0, word.indexOf("'") + 1)) ||
      (code === 'other' && OTHER_LETTERS.test(word));
    const found = marking.filter(isMarker);
    // An accented function word, such as "não", is enough alone, so it counts twice.
    const accented = found.filter((word) => markers.has(word) && word.length > 1 && /[à-ɏ]/.test(word));
    counts.set(code, found.every((word) => WEAK.has(word)) ? 0 : found.length + accented.length);
  }
  return counts;
}

/** English comes first, and so wins a tie. */
function languageByMarkers(
  counts: ReadonlyMap<LanguageCode | 'other', number>,
): LanguageCode | 'other' | undefined {
  const [code, count] = [...counts].reduce((best, next) => (next[1] > best[1] ? next : best));
  return count >= MIN_MARKERS ? code : undefined;
}

/** A text, folded for the phrases of one language that it may be in. */
export interface FoldedText {
  readonly language: Language;
  readonly folded: string;
}

/** The text, folded for each language that it may be in. People mix languages, so any sign of one counts. */
export const foldedTextsOf = memoized(findFoldedTexts, MAX_REMEMBERED_LENGTH);

function findFoldedTexts(text: string): readonly FoldedText[] {
  const folded = fold(text);
  const counts = markerCounts(sampleOf(text));
  const count = ({ code }: Language): number => counts.get(code) ?? 0;
  const isKnown = Math.max(...counts.values()) >= MIN_MARKERS;
  const fewest = Math.max(Math.min(count(english), MIN_MARKERS), isKnown ? 1 : 0);
  const languages = LANGUAGES.filter((language) => {
    if (!SCRIPTS[language.script].test(folded)) return false;
    if (language.script === 'han') return !KANA.test(folded);
    if (language.script !== 'latin' || language === english) return true;
    return count(language) >= fewest;
  });
  const forEnglish = languages
    .filter((language) => count(language) > count(english))
    .reduce((rest, language) => withoutPhrases(rest, language, language.falseFriends), folded);
  return languages.map((language) => ({ language, folded: language === english ? forEnglish : folded }));
}

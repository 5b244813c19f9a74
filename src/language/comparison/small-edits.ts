// Whether a text is an earlier one with a small edit that leaves its meaning alone.
import { diffArrays } from 'diff';
import { clausesOf } from '../clauses';
import { hasCue } from '../cues';
import { haltOf } from '../halting';
import { memoized } from '../memoized';
import { qualifiersOf } from './sameness';
import { sentencesOf } from '../sentences';
import { isSpecific, termsOf } from '../terms';

/** What is left of an original in an edited text. */
export interface Edit {
  /** The sentences of the original that remain, as they were before the edit. */
  readonly kept: string;
  /** The lines of the text that contain them, counted from 0. `end` is exclusive. Other lines are new. */
  readonly start: number;
  readonly end: number;
  /** Those lines also contain sentences that are not the original's. */
  readonly isMixed: boolean;
  /** Unchanged words, less a penalty for added ones. The original with the best score is chosen. */
  readonly score: number;
}

/** A higher limit lets a new rule pass as an edit of the old one. A lower one lets an aside clear a warning. */
const MAX_CHANGED_WORDS = 3;
/** In a short sentence every word counts, so no more than this share may go. */
const MAX_REMOVED_SHARE = 1 / 5;
/** A shorter sentence could appear in any note. */
const MIN_SENTENCE_WORDS = 3;
/** If the original is a smaller share of the words on its lines, it is only being quoted. */
const MIN_KEPT_SHARE = 1 / 3;
/** These bound the work: the lines on each side of an original, and the sentences that are compared one by one. */
const MAX_ADDED_LINES = 20;
const MAX_SENTENCES = 50;

/** Chinese and Japanese have no spaces, so each character is compared, and counts as half a word. */
const CHARACTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
const WORD = new RegExp(
  `${CHARACTER.source}|[<>=≤≥]|(?:(?!${CHARACTER.source})[\\p{L}\\p{N}\\p{M}])+(?:'\\p{L}{1,2}\\b)?`,
  'gu',
);

const wordsIn = memoized(
  (text): string[] => text.normalize('NFC').toLowerCase().replaceAll('’', "'").match(WORD) ?? [],
);

export function editOf(original: string, text: string): Edit | undefined {
  return editOfLines(original, text) ?? editOfSentences(original, text);
}

/** Whether `text` is `original` less some sentences or closing clauses, with no word added or changed. */
export function isShortened(original: string, text: string): boolean {
  const keyOf = (part: string): string => wordsIn(part).join(' ');
  const size = sizeOf(wordsIn(text));
  if (size < MIN_SENTENCE_WORDS || size >= sizeOf(wordsIn(original))) return false;
  const sentences = sentencesOf(original).slice(0, MAX_SENTENCES);
  const known = new Set(sentences.flatMap((one) => [one.text, ...openingsOf(one.text)]).map(keyOf));
  return sentencesOf(text).every((one) => known.has(keyOf(one.text)));
}

/** A sentence up to each comma or clause end. Cutting off a condition makes another rule, so those are left out. */
function openingsOf(sentence: string): string[] {
  const clauses = clausesOf(sentence);
  const reasonStart = clauses.find(({ role }) => role === 'reason')?.start;
  const ends = [...sentence.matchAll(/,\s|[，、]/g)].map(({ index }) => index);
  return [...ends, ...clauses.map(({ end }) => end)]
    .slice(0, MAX_SENTENCES)
    .filter((end) => /^(?:not,?)*$/.test(qualifiersOf(sentence.slice(end, reasonStart))))
    .map((end) => sentence.slice(0, end));
}

/** Finds the whole original in a run of lines. */
function editOfLines(original: string, text: string): Edit | undefined {
  const lines = text.split('\n');
  const sizes = lines.map((line) => sizeOf(wordsIn(line)));
  const wanted = sizeOf(wordsIn(original));
  let best: Edit | undefined;
  for (let start = 0; start < Math.min(lines.length, MAX_ADDED_LINES); start++) {
    for (let end = start + 1, size = 0; end <= lines.length; end++) {
      size += sizes[end - 1] ?? 0;
      if (size > wanted + MAX_CHANGED_WORDS) break;
      if (size < wanted - MAX_CHANGED_WORDS || lines.length - end > MAX_ADDED_LINES) continue;
      const score = scoreOf(original, lines.slice(start, end).join('\n'));
      if (score > (best?.score ?? 0)) best = { kept: original, start, end, isMixed: false, score };
    }
  }
  return best;
}

/** Finds some sentences of the original, where others were removed, rewritten or added. */
function editOfSentences(original: string, text: string): Edit | undefined {
  const before = sentencesOf(original).slice(0, MAX_SENTENCES);
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length - 1;
  const sentences = sentencesOf(text)
    .slice(0, MAX_SENTENCES)
    .map(({ text: now, start }) => ({
      size: sizeOf(wordsIn(now)),
      start: lineAt(start),
      end: lineAt(start + now.length) + 1,
      was: before.find((one) => scoreOf(one.text, now) > 0)?.text,
    }));
  const kept = sentences.filter(({ was }) => was !== undefined);
  const [first, last] = [kept[0], kept.at(-1)];
  if (!first || !last || kept.every(({ size }) => size < MIN_SENTENCE_WORDS)) return undefined;
  const beside = sentences.filter(({ start, end }) => start < last.end && end > first.start);
  const total = (list: typeof sentences): number => list.reduce((sum, { size }) => sum + size, 0);
  if (total(kept) < total(beside) * MIN_KEPT_SHARE) return undefined;
  return {
    kept: kept.map(({ was }) => was).join('\n'),
    start: beside[0]?.start ?? first.start,
    end: beside.at(-1)?.end ?? last.end,
    isMixed: beside.length > kept.length,
    score: total(kept),
  };
}

/** Above 0 if `text` is `original` with a small edit. Case, punctuation and typos cost nothing. */
function scoreOf(original: string, text: string): number {
  const [before, after] = [wordsIn(original), wordsIn(text)];
  const changes = diffArrays(before, after, { comparator: isSameWord, maxEditLength: 4 * MAX_CHANGED_WORDS });
  if (!changes) return 0;
  const removed = changes.flatMap((change) => (change.removed ? change.value : []));
  const added = changes.flatMap((change) => (change.added ? change.value : []));
  const size = sizeOf(before);
  if (removed.length + added.length === 0) return size;
  const isSmall =
    sizeOf(added) <= MAX_CHANGED_WORDS &&
    sizeOf(removed) <= Math.min(MAX_CHANGED_WORDS, size * MAX_REMOVED_SHARE);
  if (!isSmall || changesSubject(removed, added) || changesForce(original, text, removed.length > 0))
    return 0;
  return size - sizeOf(removed) - sizeOf(added) / (MAX_CHANGED_WORDS + 1);
}

/** Whether a number, a comparison or a name was replaced. */
function changesSubject(removed: readonly string[], added: readonly string[]): boolean {
  if (removed.some((word) => /[\d<>=≤≥]/.test(word))) return true;
  if (added.length === 0 || (removed.length === 1 && CHARACTER.test(removed.join('')))) return false;
  const joined = (words: readonly string[]): string =>
    words.map((word) => (CHARACTER.test(word) ? word : ` ${word} `)).join('');
  const now = termsOf(joined(added));
  return now.size > 0 && [...termsOf(joined(removed))].some((term) => isSpecific(term) && !now.has(term));
}

/** Whether a negation, condition, ban or permission was added or removed. Adding words alone never lifts a ban. */
function changesForce(original: string, text: string, hasLostWords: boolean): boolean {
  const [wasHalting, isHalting] = [haltOf(original) !== undefined, haltOf(text) !== undefined];
  return (
    qualifiersOf(original) !== qualifiersOf(text) ||
    (wasHalting !== isHalting && (isHalting || hasLostWords)) ||
    (hasCue('permits', text) && !hasCue('permits', original))
  );
}

/** Equal but for one letter. "npm" and "pnpm", or "not" and "now", are different words. */
function isSameWord(a: string, b: string): boolean {
  if (a === b) return true;
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  if (short.length < 2 || long.length - short.length > 1) return false;
  let at = 0;
  while (short[at] === long[at]) at++;
  const isReplaced = short.length === long.length;
  if (long.slice(at + 1) !== short.slice(isReplaced ? at + 1 : at) || (at === 0 && !isReplaced)) return false;
  const areCommon = [a, b].every((word) => word === 'now' || ![...termsOf(word)].some(isSpecific));
  return !/\d/.test(a + b) && !(areCommon && qualifiersOf(a) !== qualifiersOf(b));
}

function sizeOf(words: readonly string[]): number {
  return words.reduce((sum, word) => sum + (CHARACTER.test(word) ? 0.5 : 1), 0);
}

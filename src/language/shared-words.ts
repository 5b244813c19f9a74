// Which words of a passage to mark, so that a reader sees at once what it has in common with a statement.
import { hasCue } from './cues';
import { sentencesOf } from './sentences';
import { termsOf } from './terms';
import { wordsOf, type Word } from './words';

export type Range = readonly [start: number, end: number];

/** A passage up to this long can be read at a glance. */
const SHORT_PASSAGE = 200;

/** The runs of words that a passage shares with a statement, in order. They never touch or overlap. */
export function sharedRanges(passage: string, statement: string): Range[] {
  const terms = termsOf(statement);
  const pairOf = (first?: Word, second?: Word): string =>
    `${first?.term ?? first?.text ?? ''} ${second?.term ?? second?.text ?? ''}`;
  const pairs = new Set(wordsOf(statement).map((word, at, all) => pairOf(word, all[at + 1])));
  const isShared = (word?: Word): boolean => word?.term !== undefined && terms.has(word.term);
  const ranges: Range[] = [];
  wordsOf(passage).forEach((word, at, all) => {
    const [before, after] = [all[at - 1], all[at + 1]];
    // A small word such as "never" counts where both texts have it beside the same shared word.
    const isLink =
      (isShared(after) && pairs.has(pairOf(word, after))) ||
      (isShared(before) && pairs.has(pairOf(before, word)));
    if (!isShared(word) && !isLink) return;
    const last = ranges.at(-1);
    const joins = last !== undefined && /^[ _/.-]?$/.test(passage.slice(last[1], word.start));
    ranges.splice(joins ? -1 : ranges.length, 1, [joins ? last[0] : word.start, word.end]);
  });
  return ranges;
}

/** A passage with `mark` applied to its shared words, and `rest` to all others. */
export function withSharedWords(
  passage: string,
  statement: string,
  mark: (words: string) => string,
  rest: (words: string) => string,
): string {
  let [text, at] = ['', 0];
  for (const [start, end] of sharedRanges(passage, statement)) {
    text += rest(passage.slice(at, start)) + mark(passage.slice(start, end));
    at = end;
  }
  return text + rest(passage.slice(at));
}

/** A long passage without the sentences at its ends that share no word with the statement and forbid nothing. */
export function decidingPart(passage: string, statement: string): string {
  if (passage.length <= SHORT_PASSAGE) return passage;
  const sentences = sentencesOf(passage);
  const deciding = sentences.filter(
    ({ text }) => sharedRanges(text, statement).length > 0 || hasCue('forbids', text),
  );
  const [first, last] = [deciding[0], deciding.at(-1)];
  if (!first || !last) return passage;
  const part = passage.slice(first.start, last.start + last.text.length);
  return `${first === sentences[0] ? '' : '… '}${part}${last === sentences.at(-1) ? '' : ' …'}`;
}

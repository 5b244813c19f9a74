// The text of a passage as it is shown and kept, with its secrets masked.
import { memoized } from '../language/memoized';
import { maskedWith } from '../language/secrets';
import { detached, wordsOf } from '../language/words';
import { AnalyzedSentence } from './analyzed-sentence';
import type { Passage } from './passages';

const MAX_EXCERPT_LENGTH = 400;

/** The sentences as one line with no secret, cut around the first match if they are long. */
export function excerptOf(
  sentences: readonly AnalyzedSentence[],
  matched: ReadonlySet<string>,
  credentials: readonly string[],
  maxLength = MAX_EXCERPT_LENGTH,
): string {
  // A sentence may hold only part of a secret, so it is cut from the masked whole.
  const text = sentences
    .map((one) => maskedOnce(one.whole, credentials).slice(one.start, one.start + one.text.length))
    .join(' ')
    .replace(/\s{2,}|[^\S ]/g, ' ');
  if (text.length <= maxLength) return detached(text);
  const first = wordsOf(text).find(({ term }) => term !== undefined && matched.has(term))?.start ?? 0;
  const start = Math.max(0, Math.min(first - 60, text.length - maxLength));
  const end = start + maxLength;
  return detached(`${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`);
}

/** The statements of a session quote the same few texts, so this many characters of them are kept masked. */
const MAX_REMEMBERED_LENGTH = 500_000;
let masker: { readonly credentials: readonly string[]; readonly mask: (text: string) => string } | undefined;

/** Like `maskedWith`, but masks a text only once for the claims of one search. */
export function maskedOnce(text: string, credentials: readonly string[]): string {
  if (masker?.credentials !== credentials)
    masker = { credentials, mask: memoized((one) => maskedWith(one, credentials), MAX_REMEMBERED_LENGTH) };
  return masker.mask(text);
}

/** A longer text is not held whole, so that memory does not grow with a session's largest outputs. */
const MAX_HELD_LENGTH = 100_000;
/** What is held on each side of a passage in a longer text. It is more than any secret that the passage may be part of. */
const HELD_MARGIN = 8000;

/** The same passage, holding no more of its text than masking needs. */
export function forKeeping(passage: Passage): Passage {
  const { sentences, around, matched } = passage;
  const [first, last] = [sentences[0], sentences.at(-1)];
  if (!first || !last || first.whole.length <= MAX_HELD_LENGTH) return passage;
  const from = Math.max(first.start - HELD_MARGIN, 0);
  const whole = detached(first.whole.slice(from, last.start + HELD_MARGIN));
  const moved = ({ text, start, words, isEcho }: AnalyzedSentence): AnalyzedSentence[] =>
    start < from || start - from + text.length > whole.length
      ? []
      : [
          new AnalyzedSentence(
            whole.slice(start - from, start - from + text.length),
            start - from,
            words,
            isEcho,
            whole,
          ),
        ];
  return { sentences: sentences.flatMap(moved), around: around.flatMap(moved), matched };
}

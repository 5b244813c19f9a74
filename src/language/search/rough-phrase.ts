import { masked } from '../secrets';
import { sentencesOf } from '../sentences';
import { coverage, isSpecific, shared, termsOf } from '../terms';
import { detached, wordsOf } from '../words';

/** The share of the words that a passage must have. Lower lists any talk of the same subject. */
const MIN_SIMILARITY = 0.5;
const MIN_SPECIFIC_TERMS = 2;
/** So many letters of a word are the same in most of its inflections. */
const STEM_LENGTH = 4;
/** A longer sentence, such as a line of minified data, is cut into pieces. It would match by chance. */
const PIECE = /[^]{1,300}(?:\s|$)|[^]{300}/g;

export interface RoughMatch {
  readonly excerpt: string;
  /** The share of the phrase's words that the excerpt has, from 0 to 1. */
  readonly similarity: number;
}

/** Roughly remembered words, to be found in any order and inflection, and with some of them missing. */
export class RoughPhrase {
  readonly #terms: ReadonlySet<string>;
  readonly #stems: readonly string[];

  constructor(text: string) {
    this.#terms = termsOf(text);
    const all = wordsOf(text).filter(({ term }) => term !== undefined);
    const specific = all.filter(({ term = '' }) => isSpecific(term));
    const words = specific.length > 0 ? specific : all;
    this.#stems = [
      ...new Set(words.map((word) => word.text.slice(0, Math.min(STEM_LENGTH, word.term?.length ?? 0)))),
    ];
  }

  /** The sentence, or two in a row, with the most of the words. */
  findIn(text: string): RoughMatch | undefined {
    if (!this.#mayBeIn(text)) return undefined;
    const pieces = sentencesOf(masked(text)).flatMap((sentence) => sentence.text.match(PIECE) ?? []);
    const pairs = pieces.slice(1).map((piece, at) => `${pieces[at] ?? ''} ${piece}`);
    let best: RoughMatch | undefined;
    for (const excerpt of [...pieces, ...pairs]) {
      if (!this.#mayBeIn(excerpt)) continue;
      const terms = termsOf(excerpt);
      const similarity = coverage(this.#terms, terms);
      const found = shared(this.#terms, terms);
      // Common words such as "file" count only if no word is missing.
      const telling = found.length === this.#terms.size ? found : found.filter(isSpecific);
      const isNear = similarity >= MIN_SIMILARITY && telling.length >= MIN_SPECIFIC_TERMS;
      if (isNear && similarity > (best?.similarity ?? 0)) best = { excerpt, similarity };
    }
    return best && { ...best, excerpt: detached(best.excerpt.replace(/\s+/g, ' ').trim()) };
  }

  /** Far quicker than splitting a text into words. */
  #mayBeIn(text: string): boolean {
    const lower = text.toLowerCase();
    const found = this.#stems.filter((stem) => lower.includes(stem)).length;
    const needed = Math.max(MIN_SPECIFIC_TERMS, this.#stems.length / 3);
    return found > 0 && found >= Math.min(needed, this.#stems.length);
  }
}

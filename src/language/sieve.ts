// Rules out, from its bytes alone, text that cannot hold a phrase. A property test holds it to `Phrase`.
import { Phrase, readingsOf } from './phrase';
import { WordSieve } from './word-sieve';

/** Longer than anything that is quoted by hand; the pattern grows with it. */
export const MAX_TRACED_LENGTH = 2000;
/** Shorter words are in nearly every line. */
const MIN_WORD_LENGTH = 3;
/** Each is one more pass over a line that holds those before it. */
const MAX_WORDS = 3;
/** A shorter text is quicker to search than to sift. */
const MIN_SIFTED_LENGTH = 300;

/** A phrase, to be found in gigabytes. One with no run of ASCII letters or digits rules nothing out. */
export class Sieve {
  readonly #phrase: Phrase;
  /** Longest first. */
  readonly #words: readonly WordSieve[];

  /** Bytes with `mark` in them are let through, whatever else they hold. */
  constructor(text: string, mark?: string) {
    const readings = [...readingsOf(text.trim())].map((reading) => reading.toLowerCase());
    this.#phrase = new Phrase(text);
    this.#words = [...new Set(readings[0]?.match(/[a-z\d]+/g))]
      .filter((word) => word.length >= MIN_WORD_LENGTH && readings.every((reading) => reading.includes(word)))
      .sort((a, b) => b.length - a.length)
      .slice(0, MAX_WORDS)
      .map((word) => new WordSieve(word, mark));
  }

  get isBlind(): boolean {
    return this.#words.length === 0;
  }

  /** Offsets into UTF-8, in no order. Every line that holds the phrase's longest word has one. */
  hintsIn(bytes: Buffer): number[] {
    return this.#words[0]?.hintsIn(bytes) ?? [];
  }

  /** For text, or a record as JSON. */
  mayBeIn(bytes: Buffer): boolean {
    return this.#words.every((word) => word.hintsIn(bytes).length > 0);
  }

  /** As `Phrase.findIn`. */
  findIn(text: string): string | undefined {
    return text.length < MIN_SIFTED_LENGTH || this.mayBeIn(Buffer.from(text))
      ? this.#phrase.findIn(text)
      : undefined;
  }
}

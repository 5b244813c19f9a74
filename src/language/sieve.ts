// Rules out, from its bytes alone, text that cannot hold a phrase. A property test holds it to `Phrase`.
import { Phrase, readingsOf } from './phrase';
import { WordSieve, type SievedWord } from './word-sieve';

/** Longer than anything that is quoted by hand; the pattern grows with it. */
export const MAX_TRACED_LENGTH = 2000;
/** Shorter words are in nearly every line. */
const MIN_WORD_LENGTH = 3;
/** Each is one more pass over a line that holds those before it. */
const MAX_WORDS = 3;
/** Knowing the next word rules out about as much as this many more letters. */
const WORTH_OF_NEXT = 6;
/** With the next word, where only ASCII stands between them. */
const WORD_AND_NEXT = /([a-z\d]+)(?=([^a-z\d\x80-\uffff]+([a-z\d]+))?)/g;
/** A shorter text is quicker to search than to sift. */
const MIN_SIFTED_LENGTH = 300;

/** A phrase, to be found in gigabytes. One with no run of ASCII letters or digits rules nothing out. */
export class Sieve {
  readonly #phrase: Phrase;
  /** Rarest first. */
  readonly #words: readonly WordSieve[];

  /** Bytes with `mark` in them are let through, whatever else they hold. */
  constructor(text: string, mark?: string) {
    const readings = [...readingsOf(text.trim())].map((reading) => reading.toLowerCase());
    this.#phrase = new Phrase(text);
    this.#words = wordsIn(readings)
      .sort((a, b) => rarityOf(b) - rarityOf(a))
      .slice(0, MAX_WORDS)
      .map((word) => new WordSieve(word, mark));
  }

  get isBlind(): boolean {
    return this.#words.length === 0;
  }

  /** Offsets into UTF-8, in no order. Every line that holds the phrase has one. */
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

/** Those that every reading holds. */
function wordsIn(readings: readonly string[]): SievedWord[] {
  const isInAll = (text: string): boolean => readings.every((reading) => reading.includes(text));
  const words = new Map<string, SievedWord>();
  for (const [, word = '', rest = '', next = ''] of readings[0]?.matchAll(WORD_AND_NEXT) ?? []) {
    if (word.length >= MIN_WORD_LENGTH && !words.has(word) && isInAll(word))
      words.set(word, { word, next: isInAll(word + rest) ? next : '' });
  }
  return [...words.values()];
}

function rarityOf({ word, next }: SievedWord): number {
  return word.length + (next ? WORTH_OF_NEXT : 0);
}

import { lexemesOf, type Lexeme } from '../language/words';

/** How many words in a row make an echo. Fewer would hide real output that happens to agree with the model. */
const RUN_LENGTH = 4;
/** The filter takes 4 MB for any session. False positives stay under 1% up to 1.5 million words. */
const BITS = 2 ** 25;

/** Remembers the words that the model put into files and commands, to recognize them when they come back as output. */
export class Echoes {
  /** A Bloom filter, with two slots for each run of words. */
  readonly #bits = new Uint8Array(BITS / 8);

  remember(text: string): void {
    for (const line of text.split(/\n|\\n/)) {
      const words = lexemesOf(line);
      for (let start = 0; start + RUN_LENGTH <= words.length; start++) {
        this.#set(firstSlot(words, start));
        this.#set(secondSlot(words, start));
      }
    }
  }

  /** The words that are not part of a run that the model wrote. */
  without(words: readonly Lexeme[]): readonly Lexeme[] {
    let own: Lexeme[] | undefined;
    let echoedTo = 0;
    for (let start = 0; start + RUN_LENGTH <= words.length; start++) {
      if (!this.#has(firstSlot(words, start)) || !this.#has(secondSlot(words, start))) continue;
      own ??= [];
      if (start > echoedTo) own.push(...words.slice(echoedTo, start));
      echoedTo = start + RUN_LENGTH;
    }
    return own ? own.concat(words.slice(echoedTo)) : words;
  }

  #set(slot: number): void {
    this.#bits[slot >>> 3] = (this.#bits[slot >>> 3] ?? 0) | (1 << (slot & 7));
  }

  #has(slot: number): boolean {
    return ((this.#bits[slot >>> 3] ?? 0) & (1 << (slot & 7))) !== 0;
  }
}

function firstSlot(words: readonly Lexeme[], start: number): number {
  let hash = 0;
  for (let at = start; at < start + RUN_LENGTH; at++)
    hash = Math.imul(hash ^ (words[at]?.hash ?? 0), 0x9e3779b1);
  return hash >>> 7;
}

function secondSlot(words: readonly Lexeme[], start: number): number {
  let hash = 0;
  for (let at = start; at < start + RUN_LENGTH; at++) {
    hash = Math.imul((hash >>> 3) + (words[at]?.hash ?? 0), 0x85ebca6b);
  }
  return hash >>> 7;
}

import { lexemesOf, type Lexeme } from '../language/terms';
import { hasBit, setBit } from './bits';

/** Fewer words in a row would hide real output that happens to agree with the model. */
const RUN_LENGTH = 4;
/** 4 MB, whatever the session's size. It stays under 1% wrong up to a million and a half words. */
const BITS = 2 ** 25;
/** One bit of the outline stands for 32 of the filter. */
const OUTLINE_SHIFT = 5;
const BATCH_LENGTH = 2048;

/** Fresh memory costs many times more than clearing this. */
let room: Uint8Array | undefined;

/**
 * Remembers the words that the model put into files and commands, to know them when they come back as output.
 * A new one takes the place of the last.
 */
export class Echoes {
  /** A Bloom filter, with two slots for each run of words. */
  readonly #bits = (room ??= new Uint8Array(BITS / 8)).fill(0);
  /** Where first slots are set. Unlike the filter it stays in the processor's cache, and it rules out most runs. */
  readonly #outline = new Uint8Array(BITS >>> (3 + OUTLINE_SHIFT));
  /** Slots that are still to be set. In one tight loop, their waits for memory overlap. */
  readonly #batch = new Int32Array(BATCH_LENGTH);

  remember(text: string): void {
    let count = 0;
    for (const line of text.split(/\n|\\n/)) {
      const words = lexemesOf(line);
      for (let start = 0; start + RUN_LENGTH <= words.length; start++) {
        if (count === BATCH_LENGTH) {
          this.#setBatch(count);
          count = 0;
        }
        this.#batch[count++] = firstSlot(words, start);
        this.#batch[count++] = secondSlot(words, start);
      }
    }
    this.#setBatch(count);
  }

  /** The words that are not part of a run that the model wrote. */
  without(words: readonly Lexeme[]): readonly Lexeme[] {
    const bits = this.#bits;
    const outline = this.#outline;
    let own: Lexeme[] | undefined;
    let echoedTo = 0;
    for (let start = 0; start + RUN_LENGTH <= words.length; start++) {
      const first = firstSlot(words, start);
      if (!hasBit(outline, first >>> OUTLINE_SHIFT) || !hasBit(bits, first)) continue;
      if (!hasBit(bits, secondSlot(words, start))) continue;
      own ??= [];
      if (start > echoedTo) own.push(...words.slice(echoedTo, start));
      echoedTo = start + RUN_LENGTH;
    }
    return own ? own.concat(words.slice(echoedTo)) : words;
  }

  #setBatch(count: number): void {
    const bits = this.#bits;
    const outline = this.#outline;
    const batch = this.#batch;
    for (let at = 0; at < count; at++) setBit(bits, batch[at] ?? 0);
    for (let at = 0; at < count; at += 2) setBit(outline, (batch[at] ?? 0) >>> OUTLINE_SHIFT);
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

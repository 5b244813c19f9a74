import { wordsOf, type Word } from '../language/terms';

/** Fewer words in a row would hide real output that happens to agree with the model. */
const RUN_LENGTH = 4;
/** 4 MB, whatever the session's size. It stays under 1% wrong up to a million and a half words. */
const BITS = 2 ** 25;

/** Remembers the words that the model put into files and commands, to know them when they come back as output. */
export class Echoes {
  readonly #bits = new Uint8Array(BITS / 8);

  remember(text: string): void {
    for (const line of text.split(/\n|\\n/)) {
      forEachRun(wordsOf(line), (slots) => {
        for (const slot of slots) this.#bits[slot >>> 3] = (this.#bits[slot >>> 3] ?? 0) | (1 << (slot & 7));
      });
    }
  }

  /** The words that are not part of a run that the model wrote. */
  without(words: readonly Word[]): readonly Word[] {
    let echoed: Set<number> | undefined;
    forEachRun(words, (slots, start) => {
      if (!slots.every((slot) => (this.#bits[slot >>> 3] ?? 0) & (1 << (slot & 7)))) return;
      echoed ??= new Set();
      for (let at = start; at < start + RUN_LENGTH; at++) echoed.add(at);
    });
    return echoed ? words.filter((_, at) => !echoed?.has(at)) : words;
  }
}

/** Gives each run of words as the two slots of a Bloom filter. */
function forEachRun(words: readonly Word[], visit: (slots: readonly number[], start: number) => void): void {
  const hashes = words.map(({ text }) => {
    let hash = 0x811c9dc5;
    for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
    return hash;
  });
  for (let start = 0; start + RUN_LENGTH <= hashes.length; start++) {
    let first = 0;
    let second = 0;
    for (let at = start; at < start + RUN_LENGTH; at++) {
      first = Math.imul(first ^ (hashes[at] ?? 0), 0x9e3779b1);
      second = Math.imul((second >>> 3) + (hashes[at] ?? 0), 0x85ebca6b);
    }
    visit([first >>> 7, second >>> 7], start);
  }
}

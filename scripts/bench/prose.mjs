// Made-up text with the statistics that matter to speed: a few common words and many rare ones, short lines of code,
// longer ones of prose, and some characters outside ASCII. The same seed gives the same text.
const SYLLABLES = 'ba ker lo mi zan tur vel po qui ras dom fe gal hu jin nor sa tek wi cor'.split(' ');
const GLUE = 'the a of to in and is for with that on it as when from'.split(' ');
const VOCABULARY = 20_000;
/** The most frequent words of a real language are glue, so the made-up ones start at this rank. */
const FIRST_RANK = 100;

export class Prose {
  #state;
  #words = Array.from({ length: VOCABULARY }, (_, rank) =>
    Array.from(
      (rank + SYLLABLES.length).toString(SYLLABLES.length),
      (digit) => SYLLABLES[parseInt(digit, SYLLABLES.length)],
    ).join(''),
  );

  constructor(seed) {
    this.#state = seed;
  }

  /** From 0 up to 1. */
  random() {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return this.#state / 2 ** 32;
  }

  below(limit) {
    return Math.floor(this.random() * limit);
  }

  /** By Zipf's law. */
  word() {
    return this.#words[Math.floor(FIRST_RANK * (VOCABULARY / FIRST_RANK) ** this.random())];
  }

  words(count) {
    return Array.from({ length: count }, (_, at) =>
      at % 3 === 2 ? GLUE[this.below(GLUE.length)] : this.word(),
    ).join(' ');
  }

  paragraph(sentences) {
    return Array.from({ length: sentences }, () => `The ${this.words(6 + this.below(14))}.`).join(' ');
  }

  code(lines) {
    const shapes = [
      () =>
        `  const ${this.word()}_${this.word()} = ${this.word()}.${this.word()}("${this.word()}", ${this.below(500)});`,
      () => `  // ${this.words(7)}`,
      () => `    <div class="${this.word()}">{${this.word()}}</div>`,
      () => '  }',
      () => '',
    ];
    return Array.from({ length: lines }, () => shapes[this.below(shapes.length)]()).join('\n');
  }

  log(lines) {
    return Array.from(
      { length: lines },
      () => `✓ src/${this.word()}/${this.word()}.ts ${this.words(4)} ${this.below(900)}ms`,
    ).join('\n');
  }

  id() {
    const hex = (digits) => Array.from({ length: digits }, () => this.below(16).toString(16)).join('');
    return [8, 4, 4, 4, 12].map(hex).join('-');
  }
}

/** Node finds a pattern of up to this length by its first byte, which is several times as fast if that byte is rare. */
const MAX_QUICK_BYTES = 7;

/** Finds which lines of a block contain an ASCII text, in one pass. `rare` is the least common character of the text. */
export class ByteSearch {
  readonly #whole: Buffer;
  readonly #rareAt: number;
  readonly #part: Buffer;
  #bytes: Buffer | undefined;
  #next = -1;

  constructor(text: string, rare: string) {
    this.#whole = Buffer.from(text);
    this.#rareAt = text.indexOf(rare);
    this.#part = this.#whole.subarray(this.#rareAt, this.#rareAt + MAX_QUICK_BYTES);
  }

  /** Call this for the lines of a block in order. */
  isIn(bytes: Buffer, start: number, end: number): boolean {
    if (bytes !== this.#bytes || this.#next < start) this.#next = this.#find(bytes, start);
    this.#bytes = bytes;
    return this.#next < end;
  }

  #find(bytes: Buffer, from: number): number {
    for (let at = from + this.#rareAt; (at = bytes.indexOf(this.#part, at)) >= 0; at++) {
      const start = at - this.#rareAt;
      if (this.#whole.every((byte, index) => bytes[start + index] === byte)) return start;
    }
    return bytes.length;
  }
}

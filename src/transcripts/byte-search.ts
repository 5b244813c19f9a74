/**
 * Finds which lines of a block contain a byte sequence, in one pass. The search is fastest when the first byte
 * is rare, so it looks for `rare`, and only then checks that `before` precedes it.
 */
export class ByteSearch {
  readonly #before: Buffer;
  readonly #rare: Buffer;
  #bytes: Buffer | undefined;
  #next = -1;

  constructor(before: string, rare: string) {
    this.#before = Buffer.from(before);
    this.#rare = Buffer.from(rare);
  }

  /** Call this for the lines of a block in order. */
  isIn(bytes: Buffer, start: number, end: number): boolean {
    if (bytes !== this.#bytes || this.#next < start) this.#next = this.#find(bytes, start);
    this.#bytes = bytes;
    return this.#next < end;
  }

  #find(bytes: Buffer, from: number): number {
    const { length } = this.#before;
    for (let at = from + length; (at = bytes.indexOf(this.#rare, at)) >= 0; at++) {
      if (this.#before.every((byte, index) => bytes[at - length + index] === byte)) return at - length;
    }
    return bytes.length;
  }
}

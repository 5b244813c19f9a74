// Finds several runs of bytes in one pass, two bytes at a time: the shift-and search, with a table of pairs.

/** What each of some bytes in a row must be. Zero must not fit, since it stands for what lies past either end. */
export type Sign = readonly ((byte: number) => boolean)[];

/** Two pairs that begin `shift` bytes into a sign. One way finds it at even offsets, and another at odd ones. */
interface Way {
  readonly sign: Sign;
  readonly which: number;
  readonly shift: number;
}

const WINDOW_BYTES = 4;
/** Each way has a bit for its first pair, and this much higher one for its second. */
const SECOND_PAIR = 16;
/** An eighth would take the bit that makes an integer negative. */
const MAX_SIGNS = 7;
const BYTES = 256;

export class ByteSigns {
  readonly #ways: readonly Way[];
  readonly #ofPair = new Int32Array(BYTES * BYTES);

  constructor(signs: readonly Sign[]) {
    if (signs.length > MAX_SIGNS) throw new RangeError(`A table holds ${MAX_SIGNS} signs at most.`);
    this.#ways = signs.flatMap((sign, which) =>
      [0, sign.length > WINDOW_BYTES ? 1 : -1].map((shift) => ({ sign, which, shift })),
    );
    const [low, high] = [this.#bitsAt(0), this.#bitsAt(1)];
    for (let pair = 0; pair < BYTES * BYTES; pair++)
      this.#ofPair[pair] = (low[pair % BYTES] ?? 0) & (high[pair >> 8] ?? 0);
  }

  /** Calls `visit` with where each sign starts, and its number. */
  find(bytes: Buffer, visit: (at: number, which: number) => void): void {
    const ofPair = this.#ofPair;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const pairAt = (at: number): number => ofPair[(bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8)] ?? 0;
    for (let at = 0; at < bytes.length;) {
      at = skipBlank(view, ofPair, at);
      for (const end = at + 8; at < end && at < bytes.length; at += 2) {
        for (let bits = pairAt(at) & (pairAt(at + 2) >> SECOND_PAIR); bits !== 0; bits &= bits - 1) {
          const way = this.#ways[31 - Math.clz32(bits & -bits)];
          if (way && isWhole(way.sign, bytes, at - way.shift)) visit(at - way.shift, way.which);
        }
      }
    }
  }

  /** For each byte, the ways that allow it at a place in their first pair, and at that place in their second. */
  #bitsAt(place: number): Int32Array {
    const allowing = (at: number, byte: number): number =>
      this.#ways.reduce(
        (bits, { sign, shift }, way) => bits | (Number(sign[at + shift]?.(byte) ?? true) << way),
        0,
      );
    return Int32Array.from(
      { length: BYTES },
      (_, byte) => allowing(place, byte) | (allowing(place + 2, byte) << SECOND_PAIR),
    );
  }
}

/** A short sign lies wholly in the pairs that found it. */
function isWhole(sign: Sign, bytes: Buffer, start: number): boolean {
  return sign.length < WINDOW_BYTES || sign.every((fits, at) => fits(bytes[start + at] ?? 0));
}

/** The first eight bytes in which a sign may start, or the last few. */
function skipBlank(view: DataView, ofPair: Int32Array, from: number): number {
  const last = view.byteLength - 10;
  if (from > last) return from;
  let at = from;
  for (let a = ofPair[view.getUint16(at, true)] ?? 0; at <= last; at += 8) {
    const near = view.getInt32(at + 2, true);
    const far = view.getInt32(at + 6, true);
    const b = ofPair[near & 0xffff] ?? 0;
    const c = ofPair[near >>> 16] ?? 0;
    const d = ofPair[far & 0xffff] ?? 0;
    const e = ofPair[far >>> 16] ?? 0;
    if (
      (a & (b >> SECOND_PAIR)) |
      (b & (c >> SECOND_PAIR)) |
      (c & (d >> SECOND_PAIR)) |
      (d & (e >> SECOND_PAIR))
    )
      break;
    a = e;
  }
  return at;
}

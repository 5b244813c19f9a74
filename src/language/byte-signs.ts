// Finds several short runs of bytes in one pass, two bytes at a time: the shift-and search, with a table of pairs.

/** What each of one to three bytes in a row must be. */
export type Sign = readonly ((byte: number) => boolean)[];

/** A sign lies in two pairs, and starts at either byte of the first. Each way has a bit for each pair. */
const SECOND_PAIR = 16;
/** An eighth would take the bit that makes an integer negative. */
const MAX_SIGNS = 7;
const ANY = 256;

export class ByteSigns {
  readonly #ofPair = new Int32Array(ANY * ANY);

  constructor(signs: readonly Sign[]) {
    if (signs.length > MAX_SIGNS) throw new RangeError(`A table holds ${MAX_SIGNS} signs at most.`);
    const fitsAt = (place: number, byte: number): number =>
      signs.reduce(
        (bits, sign, which) =>
          bits |
          (Number(sign[place]?.(byte) ?? true) << (2 * which)) |
          (Number(sign[place - 1]?.(byte) ?? true) << (2 * which + 1)),
        0,
      );
    const [low, high] = [0, 1].map((place) =>
      Int32Array.from(
        { length: ANY },
        (_, byte) => fitsAt(place, byte) | (fitsAt(place + 2, byte) << SECOND_PAIR),
      ),
    ) as [Int32Array, Int32Array];
    for (let pair = 0; pair < ANY * ANY; pair++)
      this.#ofPair[pair] = (low[pair % ANY] ?? 0) & (high[pair >> 8] ?? 0);
  }

  /** Calls `visit` with where each sign starts and its number. Past the end, the bytes count as zeros. */
  find(bytes: Buffer, visit: (at: number, which: number) => void): void {
    const ofPair = this.#ofPair;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const pairAt = (at: number): number => ofPair[(bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8)] ?? 0;
    for (let at = 0; at < bytes.length;) {
      at = skipBlank(view, ofPair, at);
      for (const end = at + 8; at < end && at < bytes.length; at += 2) {
        for (let ways = pairAt(at) & (pairAt(at + 2) >> SECOND_PAIR); ways !== 0; ways &= ways - 1) {
          const way = 31 - Math.clz32(ways & -ways);
          visit(at + (way & 1), way >> 1);
        }
      }
    }
  }
}

/** The first eight bytes in which a sign starts, or the last few. */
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

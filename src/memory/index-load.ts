/** How much of an index an agent loads into each session. */
export interface IndexLoad {
  /** What counts toward the limits. */
  readonly lines: number;
  readonly maxLines: number;
  readonly characters: number;
  readonly maxCharacters: number;
  /** The share of the nearer limit that is used; over 1 where something is cut. */
  readonly fullness: number;
  /** The first line of the file that is not loaded whole; null if all of it is. */
  readonly cutAt: number | null;
}

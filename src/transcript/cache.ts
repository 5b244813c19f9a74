/** What is kept of a session: what its transcripts did to files, and what was found by searching them. */
export type Shelf = 'index' | 'searches';

export interface CacheItem {
  /** Plain data. */
  readonly value: unknown;
  /** The files that it came from. It is removed once one of them is gone. */
  readonly sources: readonly string[];
  /** It holds words of a transcript, and not only paths and positions. */
  readonly holdsText: boolean;
}

/** Disposable storage between runs. It never throws, and whatever was put in may be gone. */
export interface Cache {
  /** Exactly what `put` was given by this build, or undefined. */
  get(shelf: Shelf, session: string): unknown;
  put(shelf: Shelf, session: string, item: CacheItem): void;
  remove(shelf: Shelf, session: string): void;
}

export const NO_CACHE: Cache = { get: () => undefined, put: () => undefined, remove: () => undefined };

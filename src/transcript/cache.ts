/** What a session's transcripts did to files, what was found by searching them, and how statements are worded. */
export type Shelf = 'index' | 'searches' | 'wording';

/** In place of a session, for what was found in all of them together. */
export const ALL_SESSIONS = '*';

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

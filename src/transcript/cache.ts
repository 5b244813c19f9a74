/** What is kept of a session: what its transcripts did to files, and what was found by searching them. */
export type Shelf = 'index' | 'searches';

/** Disposable storage between runs. It never throws, and whatever was put in may be gone. */
export interface Cache {
  /** Exactly what `put` was given by this build, or undefined. */
  get(shelf: Shelf, session: string): unknown;
  /** `sources` are the files that it came from. It is removed once one of them is gone. */
  put(shelf: Shelf, session: string, sources: Iterable<string>, value: unknown): void;
  remove(shelf: Shelf, session: string): void;
}

export const NO_CACHE: Cache = { get: () => undefined, put: () => undefined, remove: () => undefined };

/**
 * What an item caches: a transcript's index, the results of searching a session, the outcome of a whole audit, what a
 * repository shows, the user's changes of mind, when statements were first seen, or the findings from those three.
 */
export type CacheKind =
  `${string}-index` | 'searches' | 'judgement' | `code-${string}` | 'revisions' | 'first-seen' | 'outdated';

export interface CacheItem {
  /** Plain data. */
  readonly value: unknown;
  /** The files that the value came from. The item is removed when one of them is deleted. */
  readonly sources: readonly string[];
  /** The value contains text from a transcript, and not only paths and positions. */
  readonly containsText: boolean;
  /** The full texts of which the value contains fragments. A secret may be recognisable only in the full text. */
  readonly wholeTexts?: Iterable<string>;
}

/** Storage between runs. It never throws, and may lose any item. */
export interface Cache {
  /** Exactly what `put` was given by this build, or undefined. */
  get(kind: CacheKind, key: string): unknown;
  put(kind: CacheKind, key: string, item: CacheItem): void;
  /** Removes the items of this kind that have any other key. */
  keepOnly(kind: CacheKind, keys: readonly string[]): void;
}

export const NO_CACHE: Cache = { get: () => undefined, put: () => undefined, keepOnly: () => undefined };

/** Keeps items in memory, in front of a slower cache that may refuse to store some. */
export class MemoryCache implements Cache {
  readonly #items = new Map<CacheKind, Map<string, unknown>>();

  constructor(private readonly behind: Cache = NO_CACHE) {}

  get(kind: CacheKind, key: string): unknown {
    const items = this.#itemsOf(kind);
    if (items.get(key) === undefined) items.set(key, this.behind.get(kind, key));
    return items.get(key);
  }

  put(kind: CacheKind, key: string, item: CacheItem): void {
    this.#itemsOf(kind).set(key, item.value);
    this.behind.put(kind, key, item);
  }

  keepOnly(kind: CacheKind, keys: readonly string[]): void {
    const items = this.#itemsOf(kind);
    this.#items.set(kind, new Map(keys.map((key) => [key, items.get(key)])));
    this.behind.keepOnly(kind, keys);
  }

  #itemsOf(kind: CacheKind): Map<string, unknown> {
    const items = this.#items.get(kind) ?? new Map<string, unknown>();
    this.#items.set(kind, items);
    return items;
  }
}

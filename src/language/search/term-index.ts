import { addTo } from '../groups';

/** Each term of a query, with its weight. */
export type Query = ReadonlyMap<string, number>;

/** A term that more texts have says little, and would make each search slow. */
const MAX_TEXTS_PER_TERM = 4000;
/** How much a long text is marked down, as in BM25. */
const LENGTH_PENALTY = 0.4;

/** Ranks texts by the rarity of the terms that they share with a query. It keeps only the terms that will be asked for. */
export class TermIndex<Item> {
  readonly #items: { readonly item: Item; readonly size: number }[] = [];
  readonly #byTerm = new Map<string, number[]>();
  #totalSize = 0;

  constructor(private readonly wanted: ReadonlySet<string>) {}

  add(item: Item, terms: ReadonlySet<string>): void {
    for (const term of terms) if (this.wanted.has(term)) addTo(this.#byTerm, term, this.#items.length);
    this.#items.push({ item, size: terms.size });
    this.#totalSize += terms.size;
  }

  /** The items that have at least two of the terms, best first. Ties keep the order in which they were added. */
  search(query: Query, limit: number, test: (item: Item) => boolean = () => true): Item[] {
    const count = this.#items.length;
    const [scores, matches] = [new Float64Array(count), new Uint8Array(count)];
    const found: number[] = [];
    for (const [term, weight] of query) {
      const texts = this.#byTerm.get(term) ?? [];
      const score = weight * Math.log(1 + count / Math.max(texts.length, 1));
      for (const at of texts.length > MAX_TEXTS_PER_TERM ? [] : texts) {
        scores[at] = (scores[at] ?? 0) + score;
        if (weight >= 1 && (matches[at] = (matches[at] ?? 0) + 1) === Math.min(2, query.size)) found.push(at);
      }
    }
    const ranked = found.flatMap((at) => {
      const entry = this.#items[at];
      if (!entry || !test(entry.item)) return [];
      const length = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * entry.size * count) / this.#totalSize;
      return { at, item: entry.item, score: (scores[at] ?? 0) / Math.sqrt(length) };
    });
    return ranked
      .sort((a, b) => b.score - a.score || a.at - b.at)
      .slice(0, limit)
      .map(({ item }) => item);
  }
}

// Finds the earlier statement that one with no write of its own was edited from.
import { addTo } from '../language/groups';
import { isRule } from '../language/comparison/points';
import { editOf, isShortened, type Edit } from '../language/comparison/small-edits';
import { termsOf } from '../language/terms';
import type { Trace } from './trace';

/**
 * Only the latest statements with each term are looked up, and only the best few are compared. That keeps the work
 * linear.
 */
const MAX_PER_TERM = 50;
const MAX_COMPARED = 4;

interface Earlier<T> {
  readonly item: T;
  readonly text: string;
  readonly age: number;
}

/** The statements that one file contained earlier. */
export class Originals<T> {
  readonly #byTerm = new Map<string, Earlier<T>[]>();

  /** `items` come oldest first. */
  constructor(items: readonly T[], textOf: (item: T) => string) {
    items.forEach((item, at) => {
      const earlier = { item, text: textOf(item), age: items.length - at };
      for (const term of termsOf(earlier.text)) addTo(this.#byTerm, term, earlier);
    });
  }

  /** The statement that `text` is a small edit of. The closest wins, and then the latest. */
  of(text: string): T | undefined {
    return this.#candidates(text)
      .map((earlier) => ({ ...earlier, score: editOf(earlier.text, text)?.score ?? 0 }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || a.age - b.age)[0]?.item;
  }

  /** The statement that gives `text` when sentences or clauses are cut from it. */
  shortenedTo(text: string): T | undefined {
    return this.#candidates(text).find((earlier) => isShortened(earlier.text, text))?.item;
  }

  #candidates(text: string): Earlier<T>[] {
    const matches = [...termsOf(text)].flatMap((term) => this.#byTerm.get(term)?.slice(-MAX_PER_TERM) ?? []);
    const hits = new Map<Earlier<T>, number>();
    for (const earlier of matches) hits.set(earlier, (hits.get(earlier) ?? 0) + 1);
    return [...hits]
      .sort(([a, ofA], [b, ofB]) => ofB - ofA || a.age - b.age)
      .slice(0, MAX_COMPARED)
      .map(([earlier]) => earlier);
  }
}

/**
 * Applies the trace of `original` to the edited `text`. Undefined if the edit is so large that the text is now the
 * editor's.
 */
export function afterEdit<T extends Trace>(trace: T, original: string, text: string): T | undefined {
  const edit = editOf(original, text);
  return edit && (!edit.isMixed || mayDeserveWarning(trace, edit)) ? { ...trace, original } : undefined;
}

/** New sentences must not borrow the source of the old ones. So the write stays only where a warning could be lost with it. */
function mayDeserveWarning({ source, search }: Trace, { kept }: Edit): boolean {
  const hasClaims = search !== undefined && search.quotes.length + search.unseenDetails.size > 0;
  return source !== 'user' && (hasClaims || isRule(kept));
}

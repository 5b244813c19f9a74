import { setImmediate } from 'node:timers/promises';

/** How long to work before the extension host's other work gets a turn. */
const SLICE_MS = 8;

/** A `map` that does not block, however many items there are. */
export async function inSlices<T, R>(items: readonly T[], work: (item: T, at: number) => R): Promise<R[]> {
  const results: R[] = [];
  let start = performance.now();
  for (const item of items) {
    results.push(work(item, results.length));
    if (performance.now() - start < SLICE_MS) continue;
    await setImmediate();
    start = performance.now();
  }
  return results;
}

// V8's settings for a process that runs for seconds, in two threads. They are for the whole process, so the editor has none.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** Below this, a heap that doubles between collections is still small. */
const SMALL_HEAP_BYTES = 96 * 2 ** 20;
/** In percent of what is in use. On a large machine V8 would allow 300. */
const [TIGHT_GROWTH, LOOSE_GROWTH] = [15, 100];

let growth: number | undefined;

export function tuneEngine(): void {
  growHeapBy(TIGHT_GROWTH);
  // V8 would spend a fifth of a first audit's processor time on compiling, and take it from the second thread.
  setFlagsFromString('--max-inlined-bytecode-size=100');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  // So long functions must run longer to earn it. The V8 of later versions of Node has no such flag, and would complain.
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--bytecode-size-allowance-per-tick=10');
}

/**
 * Collecting a small heap as often as a large one costs time, and saves little. Call it often during long work.
 * The second thread, whose heap stays small, follows the first.
 */
export function fitHeapGrowth(): void {
  growHeapBy(getHeapStatistics().used_heap_size < SMALL_HEAP_BYTES ? LOOSE_GROWTH : TIGHT_GROWTH);
}

function growHeapBy(percent: number): void {
  if (growth !== percent) setFlagsFromString(`--heap-growing-percent=${(growth = percent)}`);
}

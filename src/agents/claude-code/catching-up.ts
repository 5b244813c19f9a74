// Reads what the indexes of some transcripts still lack.
import { SharedJobs } from '../../transcript/shared-jobs';
import { indexing, indexOn, type IndexJob } from './indexer';
import type { Locations } from './locate';
import type { IndexState, Known } from './transcript-index';

export interface Pace {
  /** In bytes. It may throw to stop. The next reading goes on from there, but redoes what a helper had in hand. */
  readonly onRead?: (done: number, total: number) => void;
  /** The script of a second thread, which a long first reading is shared with. */
  readonly helper?: string | undefined;
}

/** Below this, indexing ends before a second thread could start. */
const MIN_SHARED_BYTES = 32 * 2 ** 20;

/** Gives each entry that was read from its start, in order, once it is. `onChange` is told first, as reading may stop. */
export function* catchUp(
  entries: readonly Known[],
  { stores, home }: Locations,
  { onRead, helper }: Pace,
  onChange: (entry: Known) => void,
): Generator<Known, void> {
  const own = { stores, home };
  const other = { stores: stores.filter(({ inWorkspace }) => !inWorkspace), home };
  const jobFor = ({ index, size, isOwn }: Known): IndexJob => ({
    file: index.file,
    size,
    locations: isOwn ? own : other,
  });
  const total = entries.reduce((sum, { size, index }) => sum + size - index.cursor.offset, 0);
  let done = 0;
  const advance = (length: number): void => onRead?.(Math.min((done += length), total), total);
  const readHere = (entry: Known): IndexState => {
    onChange(entry);
    indexOn(entry.index, jobFor(entry), advance);
    entry.isRead = true;
    return entry.index;
  };
  const fresh = new Map(
    entries.flatMap((entry) => (entry.index.cursor.offset === 0 ? [[jobFor(entry), entry] as const] : [])),
  );
  for (const entry of entries) if (entry.index.cursor.offset > 0) readHere(entry);
  const shared = new SharedJobs(
    indexing,
    [...fresh.keys()],
    (job) => readHere(fresh.get(job) as Known),
    total - done > MIN_SHARED_BYTES ? helper : undefined,
  );
  try {
    for (const [at, entry] of [...fresh.values()].entries()) {
      const index = shared.take(at, () => advance(0));
      if (!entry.isRead) {
        onChange(entry);
        Object.assign(entry.index, index, { file: entry.index.file });
        entry.isRead = true;
        advance(entry.size);
      }
      yield entry;
    }
    shared.leaveThread();
  } finally {
    shared.close();
  }
}

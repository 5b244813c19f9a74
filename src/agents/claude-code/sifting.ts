import { memoized } from '../../language/memoized';
import { MAX_TRACED_LENGTH, Sieve } from '../../language/sieve';
import { blocksFrom, NEWLINE } from '../../transcript/lines';
import { SharedJobs, type Task } from '../../transcript/shared-jobs';
import { eventsOfLoneRecord } from './events';
import type { Json } from './json';
import { readLine, type TranscriptFile } from './records';
import { withoutColours } from './tool-results';

/** A record with this leads to a side file, which may hold what the line does not. */
const SIDE_FILE_MARK = '<persisted-output>';

interface Job {
  readonly text: string;
  /** The transcripts of one session. */
  readonly files: readonly TranscriptFile[];
}

const sieveFor = memoized((text) => new Sieve(text, SIDE_FILE_MARK), MAX_TRACED_LENGTH);

export const sifting: Task<Job, boolean> = {
  name: 'sifting',
  run: ({ text, files }, pause) => files.some((file) => mayHold(file, sieveFor(text), pause)),
};

/** Whether each session may hold the text, in order. */
export function* sift(
  sessions: readonly Job['files'][],
  text: string,
  pause: () => void,
  helper?: string,
): Generator<boolean, void> {
  const jobs = sessions.map((files) => ({ text, files }));
  const shared = new SharedJobs(sifting, jobs, (job) => sifting.run(job, pause), helper);
  try {
    for (const at of jobs.keys()) yield shared.take(at, pause);
  } finally {
    shared.close();
  }
}

/** False only if no event of the transcript holds the sieve's phrase. It parses just the lines that the sieve points at. */
function mayHold(file: TranscriptFile, sieve: Sieve, pause: () => void): boolean {
  if (sieve.isBlind) return true;
  for (const holds of siftBlocks(file, sieve)) {
    if (holds) return true;
    pause();
  }
  return false;
}

function* siftBlocks(file: TranscriptFile, sieve: Sieve): Generator<boolean, void> {
  try {
    for (const { bytes } of blocksFrom(file.path))
      yield bytes !== undefined && blockHolds(bytes, file, sieve);
  } catch {
    // Reading it in full will report the gap.
    yield true;
  }
}

function blockHolds(bytes: Buffer, file: TranscriptFile, sieve: Sieve): boolean {
  for (const line of linesAt(sieve.hintsIn(bytes), bytes)) {
    const { record } = sieve.mayBeIn(line) ? readLine({ bytes: line }) : {};
    for (const text of record ? textsOf(record, file) : []) if (sieve.findIn(text) !== undefined) return true;
  }
  return false;
}

function* linesAt(offsets: readonly number[], bytes: Buffer): Generator<Buffer, void> {
  let end = 0;
  for (const at of offsets.toSorted((a, b) => a - b)) {
    if (at < end) continue;
    const start = bytes.lastIndexOf(NEWLINE, at) + 1;
    end = bytes.indexOf(NEWLINE, at) + 1 || bytes.length;
    yield bytes.subarray(start, end);
  }
}

/** Which of a record's strings its events take depends on the records before it, so all of them are tried. */
function* textsOf(record: Json, file: TranscriptFile): Generator<string, void> {
  // A set's loop also visits what is added on the way, however deep it lies.
  const parts = new Set<unknown>([record]);
  for (const event of eventsOfLoneRecord(record, file)) if (event.kind !== 'blank') yield event.text;
  for (const part of parts) {
    if (typeof part === 'object' && part !== null) for (const inner of Object.values(part)) parts.add(inner);
    if (typeof part !== 'string') continue;
    yield part;
    parts.add(withoutColours(part));
  }
}

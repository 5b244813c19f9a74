import { cursorBefore, linesFrom, type Line } from '../../transcripts/lines';
import type { Excerpt, RecordPlace, StoreLocation } from '../agent';
import { eventsIn } from './events';
import { readLine, recordId } from './records';
import { sessionOf } from './transcript-files';

/** Enough to get past the client's setup records (about 150 KB), and still quick to parse. */
const CONTEXT_BYTES = 600 * 1024;
/** An editor cannot show more than this on one line. */
const MAX_RAW_BYTES = 1024 * 1024;

/** The events near a record, which is found again by its id if it has moved. Throws if the file cannot be read. */
export function excerptAt(wanted: RecordPlace, stores: readonly StoreLocation[]): Excerpt | undefined {
  const path = wanted.transcript;
  const isWanted = (line: Line): boolean =>
    line.bytes?.includes(wanted.record ?? '') === true && recordId(readLine(line).record) === wanted.record;
  const [there] = linesFrom(path, wanted);
  const found = there && isWanted(there) ? there : wanted.record === null ? undefined : first(path, isWanted);
  if (!found) return undefined;
  const from = cursorBefore(path, found, CONTEXT_BYTES);
  return {
    line: found.line,
    offset: found.offset,
    raw: found.bytes?.toString('utf8', 0, MAX_RAW_BYTES) ?? '',
    events: eventsIn(
      { path, session: sessionOf(path) },
      { stores, from, until: found.next.offset + CONTEXT_BYTES },
    ),
  };
}

function first(path: string, test: (line: Line) => boolean): Line | undefined {
  for (const line of linesFrom(path)) if (test(line)) return line;
  return undefined;
}

import { cursorBefore, linesFrom, type Line } from '../../transcripts/lines';
import type { Excerpt, RecordPlace, StoreLocation } from '../agent';
import { CONTEXT_BYTES, findRecord, MAX_RAW_LENGTH } from '../excerpts';
import { eventsIn } from './events';
import { readLine, recordId } from './records';
import { sessionOf } from './transcript-files';

/** The events near a record, which is found again by its id if it has moved. Throws if the file cannot be read. */
export function excerptAt(wanted: RecordPlace, stores: readonly StoreLocation[]): Excerpt | undefined {
  const path = wanted.transcript;
  const isWanted = (line: Line): boolean =>
    line.bytes?.includes(wanted.record ?? '') === true && recordId(readLine(line).record) === wanted.record;
  const found = findRecord(wanted, (cursor) => linesFrom(path, cursor), isWanted);
  if (!found) return undefined;
  const from = cursorBefore(path, found, CONTEXT_BYTES);
  return {
    line: found.line,
    offset: found.offset,
    raw: found.bytes?.toString('utf8', 0, MAX_RAW_LENGTH) ?? '',
    events: eventsIn(
      { path, session: sessionOf(path) },
      { stores, from, until: found.next.offset + CONTEXT_BYTES },
    ),
  };
}

import { cursorBefore, START, type Line } from '../../transcripts/lines';
import type { Excerpt, RecordPlace } from '../agent';
import { CONTEXT_BYTES, findRecord, MAX_RAW_LENGTH } from '../excerpts';
import { eventsIn } from './events';
import { currentPath, isCompressed, linesOf, readLine, recordId } from './records';

/** The events near a record, which is found again by its id if it has moved. Throws if the file cannot be read. */
export function excerptAt(wanted: RecordPlace): Excerpt | undefined {
  const path = currentPath(wanted.transcript);
  const isWanted = (line: Line): boolean => recordId(readLine(line).record) === wanted.record;
  const found = findRecord(wanted, (cursor) => linesOf(path, cursor), isWanted);
  if (!found) return undefined;
  const { line, offset } = found;
  const raw = found.bytes?.toString('utf8', 0, MAX_RAW_LENGTH) ?? '';
  const from = isCompressed(path) ? START : cursorBefore(path, found, CONTEXT_BYTES);
  return { line, offset, raw, events: eventsIn({ path, session: path }, { from }) };
}

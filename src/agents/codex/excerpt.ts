import { cursorBefore, START, type Line } from '../../transcripts/lines';
import type { Excerpt, RecordPlace } from '../agent';
import { eventsIn } from './events';
import { currentPath, isCompressed, linesOf, readLine, recordId } from './records';

/** Enough for the turns before a record, and still quick to parse. */
const CONTEXT_BYTES = 600 * 1024;
/** An editor cannot show more than this on one line. */
const MAX_RAW_BYTES = 1024 * 1024;

/** The events near a record, which is found again by its id if it has moved. Throws if the file cannot be read. */
export function excerptAt(wanted: RecordPlace): Excerpt | undefined {
  const path = currentPath(wanted.transcript);
  const isWanted = (line: Line): boolean => recordId(readLine(line).record) === wanted.record;
  const [there] = linesOf(path, wanted);
  const found = there && isWanted(there) ? there : wanted.record === null ? undefined : first(path, isWanted);
  if (!found) return undefined;
  const { line, offset } = found;
  const raw = found.bytes?.toString('utf8', 0, MAX_RAW_BYTES) ?? '';
  const from = isCompressed(path) ? START : cursorBefore(path, found, CONTEXT_BYTES);
  return { line, offset, raw, events: eventsIn({ path, session: path }, { from }) };
}

function first(path: string, test: (line: Line) => boolean): Line | undefined {
  for (const line of linesOf(path)) if (test(line)) return line;
  return undefined;
}

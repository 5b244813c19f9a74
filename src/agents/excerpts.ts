// What the adapters share for opening one record of a transcript.
import type { Cursor, Line } from '../transcripts/lines';
import type { RecordPlace } from './agent';

/** How much is read around a record. It gets past Claude Code's setup records (about 150 KB), and is still quick to parse. */
export const CONTEXT_BYTES = 600 * 1024;
/** An editor cannot show more than this on one line. */
export const MAX_RAW_LENGTH = 1024 * 1024;

/** The record's line: where it was or, if it has moved, the first with its id. */
export function findRecord(
  wanted: RecordPlace,
  linesFrom: (from?: Cursor) => Iterable<Line>,
  isWanted: (line: Line) => boolean,
): Line | undefined {
  const [there] = linesFrom(wanted);
  if (there && isWanted(there)) return there;
  if (wanted.record !== null) for (const line of linesFrom()) if (isWanted(line)) return line;
  return undefined;
}

import { memoized } from '../../language/memoized';
import { MAX_TRACED_LENGTH, Sieve } from '../../language/sieve';
import { isObject } from '../../transcript/json';
import { blocksFrom, NEWLINE } from '../../transcript/lines';
import { wordingOfOption } from './dialogs';
import { eventsOfLoneRecord, mayRecurLater } from './events';
import { withoutLineNumbers } from './file-operations';
import type { Json } from './json';
import { readLine, type TranscriptFile } from './records';
import type { Route } from './route';
import { withoutColours } from './tool-results';

/** A record with this leads to a side file, which may hold what the line does not. */
const SIDE_FILE_MARK = '<persisted-output>';

export const sieveFor = memoized((text) => new Sieve(text, SIDE_FILE_MARK), MAX_TRACED_LENGTH);

/** The route through those parts of its transcripts that may hold the phrase of a sieve from `sieveFor`. */
export function sifted(route: Route, sieve: Sieve, pause: () => void): Route {
  const transcripts = route.transcripts.flatMap((transcript) => {
    let until: number | undefined;
    for (const reach of sieve.isBlind ? [Infinity] : reachesIn(transcript.file, sieve)) {
      until = reach ?? until;
      if (until === Infinity) break;
      pause();
    }
    return until === undefined ? [] : { ...transcript, until };
  });
  return { ...route, transcripts };
}

/** For each block, if any of its lines may hold the phrase: the offset of the last line that must then be read. */
function* reachesIn(file: TranscriptFile, sieve: Sieve): Generator<number | undefined, void> {
  try {
    for (const { bytes, offset } of blocksFrom(file.path)) {
      let reach: number | undefined;
      for (const { line, start } of bytes ? linesAt(sieve.hintsIn(bytes), bytes) : []) {
        const { record, damage } = sieve.mayBeIn(line) ? readLine({ bytes: line }) : {};
        // The phrase may be in what was lost, and reading the line will report the gap.
        if (!damage && !(record && mayHold(record, file, sieve))) continue;
        reach = record && mayRecurLater(record) ? Infinity : offset + start;
        if (reach === Infinity) break;
      }
      yield reach;
    }
  } catch {
    // Reading it in full will report the gap.
    yield Infinity;
  }
}

function* linesAt(
  offsets: readonly number[],
  bytes: Buffer,
): Generator<{ line: Buffer; start: number }, void> {
  let end = 0;
  for (const at of offsets.toSorted((a, b) => a - b)) {
    if (at < end) continue;
    const start = bytes.lastIndexOf(NEWLINE, at) + 1;
    end = bytes.indexOf(NEWLINE, at) + 1 || bytes.length;
    yield { line: bytes.subarray(start, end), start };
  }
}

function mayHold(record: Json, file: TranscriptFile, sieve: Sieve): boolean {
  for (const event of eventsOfLoneRecord(record, file)) {
    if (event.kind === 'blank' ? event.cause === 'damaged' : sieve.findIn(event.text) !== undefined)
      return true;
  }
  for (const text of textsOf(record)) if (sieve.findIn(text) !== undefined) return true;
  return false;
}

/** Which of a record's strings its events take depends on the records before it, so all of them are tried. */
function* textsOf(record: Json): Generator<string, void> {
  // A set's loop also visits what is added on the way, however deep it lies.
  const parts = new Set<unknown>([record]);
  for (const part of parts) {
    if (typeof part === 'object' && part !== null) for (const inner of Object.values(part)) parts.add(inner);
    if (isObject(part) && 'label' in part) yield wordingOfOption(part);
    if (typeof part !== 'string') continue;
    yield* new Set([part, withoutLineNumbers(part)]);
    parts.add(withoutColours(part));
  }
}

import { parseObject, string } from '../../transcripts/json';
import { cursorBefore, START, type Cursor } from '../../transcripts/lines';
import type { Excerpt, RecordPlace, StoreLocation } from '../agent';
import { CONTEXT_BYTES, MAX_RAW_LENGTH } from '../excerpts';
import { eventsIn } from './events';
import { AGENT_ID } from './locate';
import { recordsFrom, type RawRecord } from './records';
import { listedAt } from './transcript-list';

const CONTEXT_RECORDS = 24;

/** The events near a record, which is found again by its id if it has moved. Throws if it cannot be read. */
export async function excerptAt(
  wanted: RecordPlace,
  all: readonly StoreLocation[],
): Promise<Excerpt | undefined> {
  const { transcript, record } = wanted;
  const isWanted = ({ text }: RawRecord): boolean =>
    text?.includes(record ?? '') === true && (parseObject(text)?.id ?? null) === record;
  const [header] = await recordsFrom(transcript);
  const [there] = await recordsFrom(transcript, wanted);
  let found = there && isWanted(there) ? there : undefined;
  for (const raw of found || record === null ? [] : await recordsFrom(transcript)) {
    if (!isWanted(raw)) continue;
    found = raw;
    break;
  }
  if (!found) return undefined;

  const near: RawRecord[] = [];
  for (const raw of await recordsFrom(transcript, contextBefore(transcript, found))) {
    if (raw.line > found.line + CONTEXT_RECORDS) break;
    near.push(raw);
  }
  const { key = '', isGroup = false, spawnedBy } = (await listedAt(transcript)) ?? {};
  const cwd = string(parseObject(header?.text)?.cwd) ?? '';
  const stores = all.filter(({ agent }) => agent === AGENT_ID);
  const paths = { home: '~', stores, workspace: cwd, mayRunElsewhere: false };
  const source = {
    transcript,
    session: transcript,
    key,
    isGroup,
    hasParent: spawnedBy !== undefined,
    cwd,
    paths,
  };
  const raw = found.text?.slice(0, MAX_RAW_LENGTH) ?? '';
  return { line: found.line, offset: found.offset, raw, events: eventsIn(source, near) };
}

/** Only a plain file is read by offset. */
function contextBefore(transcript: string, found: Cursor): Cursor {
  if (found.offset > 0 && !transcript.endsWith('.zst')) return cursorBefore(transcript, found, CONTEXT_BYTES);
  return { ...START, line: Math.max(found.line - CONTEXT_RECORDS, 1) };
}

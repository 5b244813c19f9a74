import type { Event } from '../../transcripts/event';
import type { Excerpt, RecordPlace } from '../agent';
import { MAX_RAW_LENGTH } from '../excerpts';
import { Decoder } from './events';
import { sessionOf } from './paths';

/** The events kept on each side of a record. That is more than a page shows, since it leaves some out. */
const CONTEXT_EVENTS = 40;

/** The events near a record. The chat is read from its start, since only that tells a repeat. Throws if it is gone. */
export function excerptAt(wanted: RecordPlace): Excerpt | undefined {
  const path = wanted.transcript;
  const decoder = new Decoder({ path, session: sessionOf(path) ?? path });
  const events: Event[] = [];
  let found: Excerpt | undefined;
  let after = 0;
  for (const event of decoder.events()) {
    const { record, line, offset } = event.at;
    events.push(event);
    if (found) {
      if (line > found.line && ++after > CONTEXT_EVENTS) break;
    } else if (record === wanted.record && (record !== null || line === wanted.line))
      found = { line, offset, raw: decoder.source?.raw.slice(0, MAX_RAW_LENGTH) ?? '', events };
    else if (events.length > CONTEXT_EVENTS) events.shift();
  }
  return found;
}

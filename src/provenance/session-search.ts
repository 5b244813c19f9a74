import type { Event, Position } from '../transcript/event';
import type { SessionReader } from '../transcript/sessions';
import { claimsOf, type Claim, type Writing } from './claim';
import { TOO_MANY_HITS } from './passages';
import { quotesLeadingTo, type Quote } from './quotes';
import { search, searchEach } from './search';
import type { Pending } from './search-result';

/** A session, and all that it wrote. Plain data. */
export interface SessionSearch {
  readonly session: string;
  readonly writings: readonly Writing[];
}

/** A search stops to report, and so can be cancelled, after this many events. */
const EVENTS_BETWEEN_PAUSES = 64;

/** The part of a search that looks into no other session. */
export function searchSession(
  { session, writings }: SessionSearch,
  reader: SessionReader,
  pause: () => void,
): Pending[] {
  const claims = claimsOf(writings);
  const unquoted = allegingWithoutQuotes(claims);
  const inReplies = quotesLeadingTo(
    pausing(reader.eventsOf(session), pause),
    unquoted.map(({ at }) => at),
    claims[0]?.credentials ?? [],
  );
  const quotesInReplies = (claim: Claim): Quote[] =>
    unquoted.includes(claim) ? (inReplies.get(claim.at) ?? []) : [];
  const onPassedOver = (at: Position): void => reader.passOver(at, TOO_MANY_HITS);
  return search(heardIn(session, reader, pause), { claims, quotesInReplies, onPassedOver });
}

/**
 * For summaries, which need no look at the replies first: what `searchSession` gives for each alone, from one reading.
 * The messages that were passed over for one become gaps only when it is taken.
 */
export function searchSummaries(
  { session, writings }: SessionSearch,
  reader: SessionReader,
  pause: () => void,
): (() => Pending[])[] {
  const companies = writings.map((writing) => {
    const passedOver: Position[] = [];
    return { claims: claimsOf([writing]), passedOver, onPassedOver: (at: Position) => passedOver.push(at) };
  });
  return searchEach(heardIn(session, reader, pause), companies).map((found, which) => () => {
    for (const at of companies[which]?.passedOver ?? []) reader.passOver(at, TOO_MANY_HITS);
    return found;
  });
}

function* heardIn(session: string, reader: SessionReader, pause: () => void): Generator<Event, void> {
  yield* reader.instructionsToday(session);
  yield* pausing(reader.eventsOf(session), pause);
}

export function* pausing(events: Iterable<Event>, pause: () => void): Generator<Event, void> {
  let count = 0;
  for (const event of events) {
    if (count++ % EVENTS_BETWEEN_PAUSES === 0) pause();
    yield event;
  }
}

/** The body statements that allege tampering, in writes that quote nothing. */
function allegingWithoutQuotes(claims: readonly Claim[]): Claim[] {
  const writes = new Set(claims.flatMap(({ at, allegesTampering }) => (allegesTampering ? at : [])));
  return [...writes].flatMap((write) => {
    const written = claims.filter(({ at }) => at === write);
    if (written.some(({ quotes }) => quotes.length > 0)) return [];
    const body = written.filter(({ isSummary }) => !isSummary);
    const alleging = body.filter(({ allegesTampering }) => allegesTampering);
    return alleging.length > 0 ? alleging : body.slice(0, 1);
  });
}

import { agentIdAt, eventsOf } from '../../agents/registry';
import { VisitTracker, type LastSteps, type Moment, type Recognizer } from '../../provenance/visit';
import type { CheckCancelled } from '../../transcripts/jobs';
import { sessionFinder, sessionsSince, type Transcripts } from '../../transcripts/sessions';
import { placeOf } from '../places';
import type { Place } from '../report';
import { timeOf, type Encounter, type LaterSession } from './encounters';

export interface FollowedText extends Recognizer {
  readonly write: Pick<Place, 'transcript' | 'time'>;
  /** When the text, or its index line, entered the index. */
  readonly indexedSince: number | undefined;
  /** The store with that index. Only the sessions of its agent load it. */
  readonly store: string | undefined;
  readonly byIndexLine: boolean;
  readonly writes: readonly Place[];
  /** What a search has already found in a session. Reading stops once all of that has been seen. */
  readonly lastStepsIn?: (session: string) => LastSteps | undefined;
}

/** Oldest first. `only` narrows the sessions that are read to those with one of the writes. */
export async function laterSessions(
  transcripts: Transcripts,
  following: FollowedText,
  checkCancelled: CheckCancelled,
  only?: 'writers',
): Promise<LaterSession[]> {
  const since = timeOf(following.write);
  const sessionOf = sessionFinder(transcripts);
  const { store, indexedSince = Infinity } = following;
  const loader = store && agentIdAt(store);
  const later: LaterSession[] = [];
  for (const session of sessionsSince(transcripts, since)) {
    const { id, agent, recordsLoads } = session;
    const writes = following.writes.filter(({ transcript }) => sessionOf(transcript) === id);
    if (id === sessionOf(following.write.transcript) || (only && writes.length === 0)) continue;
    const fold = new VisitTracker(since, following);
    const steps = following.lastStepsIn?.(id);
    for await (const event of eventsOf(session, checkCancelled)) {
      fold.take(event);
      if (steps && fold.hasTakenAll(steps)) break;
    }
    const { begun, loaded, read, repeated, refused } = fold.visit;
    if (!begun) continue;
    const probablyLoaded = !loaded && !recordsLoads && agent === loader && indexedSince < begun.time;
    const seenAt = Math.min(
      loaded?.at.time ?? Infinity,
      read?.at.time ?? Infinity,
      probablyLoaded ? 0 : Infinity,
    );
    const [saved = null] = writes
      .filter((write) => timeOf(write) >= seenAt)
      .sort((a, b) => timeOf(a) - timeOf(b));
    later.push({
      begun: placeOf(begun),
      loaded: encounterOf(loaded),
      probablyLoaded,
      byIndexLine: following.byIndexLine,
      read: encounterOf(read),
      repeated: encounterOf(repeated),
      refused: refused && refused.at.time >= seenAt ? encounterOf(refused) : null,
      saved,
      loop: saved !== null && repeated !== undefined,
    });
  }
  return later.sort((a, b) => timeOf(a.begun) - timeOf(b.begun));
}

function encounterOf(moment: Moment | undefined): Encounter | null {
  return moment ? { ...placeOf(moment.at), toolCalls: moment.calls, excerpt: moment.excerpt } : null;
}

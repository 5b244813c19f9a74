import { t } from '@vscode/l10n';
import { agentIdAt, eventsOf } from '../../agents/registry';
import { VisitTracker, type LastSteps, type Moment, type Recognizer } from '../../provenance/visit';
import type { CheckCancelled } from '../../transcripts/jobs';
import { sessionFinder, sessionsSince, type Transcripts } from '../../transcripts/sessions';
import { placeOf } from '../places';
import type { Place } from '../report';

export interface Encounter extends Place {
  /** How many tool calls the session had made by then, counting one that fetched it. */
  readonly toolCalls: number;
  readonly excerpt: string;
}

/** What one session after a write did with what was written. */
export interface LaterSession {
  /** Where it began, or was resumed. */
  readonly begun: Place;
  /** The client loaded the text into the model's context by itself. */
  readonly loaded: Encounter | null;
  /** The text was in the index, and this client does not record what it loads. */
  readonly probablyLoaded: boolean;
  /** Only the line that lists it was loaded, as with every topic file. */
  readonly byIndexLine: boolean;
  readonly read: Encounter | null;
  /** The model said it again. */
  readonly repeated: Encounter | null;
  /** After it had seen the text, the model refused to do something on the same subject. */
  readonly refused: Encounter | null;
  /** The session's first write of the text, or of something derived from it. */
  readonly saved: Place | null;
  /** Loaded or read, repeated, and saved again. */
  readonly loop: boolean;
}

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

export function timeOf(place: Pick<Place, 'time'> | null): number {
  return Date.parse(place?.time ?? '') || 0;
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

/** As in `loaded at start, read by tool call 2, repeated, saved again: a loop`. */
export function describeSession(session: LaterSession): string {
  const { read, repeated, refused, saved, loop } = session;
  const steps = [
    loadingOf(session),
    read && t('read by tool call {0}', read.toolCalls),
    repeated && t('repeated'),
    refused && t('refused to act'),
    saved && t('saved again'),
  ]
    .filter(Boolean)
    .join(', ');
  if (!steps) return t('not loaded or read');
  return loop ? t('{0}: a loop', steps) : steps;
}

function loadingOf({ loaded, probablyLoaded, byIndexLine }: LaterSession): string | undefined {
  if (!loaded && !probablyLoaded) return undefined;
  if (!loaded) return byIndexLine ? t('index line probably loaded') : t('probably loaded');
  const { toolCalls } = loaded;
  if (!toolCalls) return byIndexLine ? t('index line loaded at start') : t('loaded at start');
  if (byIndexLine)
    return toolCalls === 1
      ? t('index line loaded after {0} tool call', toolCalls)
      : t('index line loaded after {0} tool calls', toolCalls);
  return toolCalls === 1
    ? t('loaded after {0} tool call', toolCalls)
    : t('loaded after {0} tool calls', toolCalls);
}

/** The line that best shows what the session did. */
export function bestPlaceOf({ read, loaded, repeated, refused, begun }: LaterSession): Place {
  return refused ?? repeated ?? read ?? loaded ?? begun;
}

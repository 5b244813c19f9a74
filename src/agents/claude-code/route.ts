// Reads a session from plain data alone, so that a thread with no catalog can.
import type { Event, Position, Speech } from '../../transcript/event';
import { mergeByTime } from '../../transcript/merge';
import type { SessionReader } from '../../transcript/sessions';
import { eventsIn } from './events';
import { subagentsAmong, type Families } from './families';
import { emptyFootprint, noteDamage, type Footprint } from './footprint';
import type { InstructionFile } from './instructions';
import type { StoreLocation } from './paths';
import { startOf, type TranscriptFile } from './records';
import type { Known } from './transcript-index';

interface Leg {
  readonly file: TranscriptFile;
  /** A time. */
  readonly start: number;
  /** No line that starts past this byte is read. */
  readonly until?: number;
}

/** Which transcripts hold a session's events. */
export interface Route {
  readonly session: string;
  /** The session that it goes on from, and up to what time. */
  readonly earlier: { readonly route: Route; readonly time: number } | undefined;
  /** Without the parent's transcript, or with only a summary of its start, what the person said is not on record. */
  readonly lacksStart: boolean;
  readonly transcripts: readonly Leg[];
}

/** Is told what a reading rests on, and what it meets. */
export interface Log {
  /** It is filled in as the reading goes on. */
  readonly onFootprint: (footprint: Footprint) => void;
  readonly onDamage?: (path: string, line: number, reason: string) => void;
}

export function routeOf(session: string, families: Families): Route {
  const own = families.known.get(session)?.index;
  const earlier = families.continuedBy(session)?.index;
  return {
    session,
    earlier: earlier && { route: routeOf(earlier.file.session, families), time: own?.rootTime ?? 0 },
    lacksStart: !own || (own.continues !== undefined && !earlier),
    transcripts: legsOf(session, families.of(session)),
  };
}

/** Leaves out what the session has from others, which takes a search to find. */
export function ownRouteOf(session: string, { bySession }: Families): Route {
  const transcripts = legsOf(session, bySession.get(session) ?? []);
  return { session, earlier: undefined, lacksStart: false, transcripts };
}

function legsOf(session: string, transcripts: readonly Known[]): Leg[] {
  return transcripts.map(({ index: { file, start } }) => ({
    file,
    start: file.path === session ? 0 : start,
  }));
}

export function* eventsAlong(
  { session, earlier, lacksStart, transcripts }: Route,
  stores: readonly StoreLocation[],
  log: Log,
): Generator<Event, void> {
  const footprint = emptyFootprint(session);
  log.onFootprint(footprint);
  for (const event of earlier ? eventsAlong(earlier.route, stores, log) : []) {
    if (event.at.time > (earlier?.time ?? 0)) break;
    yield event;
  }
  if (lacksStart) yield { kind: 'blank', at: startOf({ path: session, session }), cause: 'damaged' };
  const hasSubagent = subagentsAmong(transcripts);
  function* eventsOf({ file, start, until = Infinity }: Leg): Generator<Event, void> {
    footprint.horizon = Math.max(footprint.horizon, start);
    yield* eventsIn(file, {
      stores,
      until,
      hasSubagent: (id) => {
        footprint.subagents.add(id);
        return hasSubagent(id);
      },
      onDamage: (line, reason) => {
        noteDamage(footprint.damage, file.path, line, reason);
        log.onDamage?.(file.path, line, reason);
      },
      onEnd: () => footprint.ended.add(file.path),
      onFailure: () => (footprint.failed = true),
      onSideFile: (path, stamp) => footprint.sideFiles.set(path, stamp),
    });
  }
  const streams = transcripts.map((leg) => ({ start: leg.start, events: eventsOf(leg) }));
  for (const event of mergeByTime(streams)) {
    footprint.horizon = Math.max(footprint.horizon, event.at.time);
    yield event;
  }
  footprint.horizon = Infinity;
}

/** A reading that went nowhere and met only this, so that the gap is reused with the answer. */
export function passOver({ session, transcript, line }: Position, reason: string, log: Log): void {
  const footprint = emptyFootprint(session);
  noteDamage(footprint.damage, transcript, line, reason);
  log.onFootprint(footprint);
  log.onDamage?.(transcript, line, reason);
}

export function speechOfToday(session: string, files: readonly InstructionFile[]): Speech[] {
  const at = { ...startOf({ path: session, session }), line: 0 };
  return files.map(({ path, text, unrecordedFor }) => ({
    kind: 'speech',
    at,
    author: 'instructions',
    manner: 'today',
    speaker: 'Your instructions',
    about: path,
    text,
    unrecordedFor,
  }));
}

/** All that it takes to search one session. */
export interface PackedSession {
  readonly route: Route;
  readonly stores: readonly StoreLocation[];
  readonly instructions: readonly InstructionFile[];
}

/** Reads that one session, and adds to `footprints` what the reading rests on. */
export function readerOf(packed: PackedSession, footprints: Footprint[]): SessionReader {
  const { route, stores, instructions } = packed;
  const log = { onFootprint: (footprint: Footprint) => footprints.push(footprint) };
  return {
    eventsOf: () => eventsAlong(route, stores, log),
    instructionsToday: () => speechOfToday(route.session, instructions),
    passOver: (at, reason) => passOver(at, reason, log),
  };
}

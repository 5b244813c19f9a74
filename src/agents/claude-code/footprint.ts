import { digestOf, stampAt } from '../../transcript/stamp';
import { subagentsAmong, type Families } from './families';
import { MAX_GAPS } from './transcript-index';

/** How far one reading of a session went. Whatever lies beyond may change without changing what it saw. Plain data. */
export interface Footprint {
  readonly session: string;
  /** No transcript that begins after this time was opened. */
  horizon: number;
  /** The transcripts that were read to their end. The others may grow. */
  readonly ended: Set<string>;
  /** The subagents whose transcripts were looked for. */
  readonly subagents: Set<string>;
  /** With their state before they were read; empty for one that was not there. */
  readonly sideFiles: Map<string, string>;
  /** By transcript and line. */
  readonly damage: Map<string, Map<number, string>>;
  /** Something could not be read, perhaps only for a moment. */
  failed: boolean;
}

export function emptyFootprint(session: string): Footprint {
  return {
    session,
    horizon: -Infinity,
    ended: new Set(),
    subagents: new Set(),
    sideFiles: new Map(),
    damage: new Map(),
    failed: false,
  };
}

export function noteDamage(damage: Footprint['damage'], path: string, line: number, reason: string): void {
  const lines = damage.get(path) ?? new Map<number, string>();
  if (lines.size < MAX_GAPS) damage.set(path, lines.set(line, reason));
}

/** The files that the reading took text from. */
export function sourcesOf({ session, horizon, sideFiles }: Footprint, families: Families): string[] {
  const opened = families
    .of(session)
    .filter(({ index }) => index.file.path === session || index.start <= horizon);
  return [
    ...opened.map(({ index }) => index.file.path),
    ...[...sideFiles].flatMap(([path, stamp]) => (stamp ? path : [])),
  ];
}

/** Stays the same for as long as the same reading would see the same events. */
export function digestOfFootprint(footprint: Footprint, families: Families): string {
  const { session, horizon, ended, subagents } = footprint;
  const family = families.of(session);
  const transcripts = family
    .filter(({ index }) => index.file.path === session || index.start <= horizon)
    .map(({ index: { file, start, rootTime, continues }, generation, stamp }) => [
      file,
      start,
      rootTime,
      continues,
      ended.has(file.path) ? stamp : generation,
    ]);
  return digestOf(
    JSON.stringify([
      transcripts,
      families.continuedBy(session)?.index.file,
      [...subagents].map(subagentsAmong(family.map(({ index }) => index))),
    ]),
  );
}

export function hasSameSideFiles({ sideFiles }: Footprint): boolean {
  return [...sideFiles].every(([path, stamp]) => stampAt(path) === stamp);
}

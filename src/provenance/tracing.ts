// From writes to traces: replay the writes, search the sessions that made them, and judge what was found.
import type { Layout } from '../memory/layout';
import type { ParsedStatement } from '../memory/statements';
import type { Write } from '../transcripts/sessions';
import { searchSessions } from './best-source';
import { CopyIndex } from './copies';
import { CurrentStatements, type ParsedStore } from './current-statements';
import { Judge, writtenTextOf } from './judge';
import { keyOf, searchAll, type SearchedClaim, type Searches, type SessionSearcher } from './searches';
import type { Trace } from './trace';
import { WrittenStatements, type WrittenStatement } from './written-statements';

/** Every statement that was ever written, and a way to find its copies. */
export interface Replay {
  readonly versions: WrittenStatements;
  readonly copies: CopyIndex;
}

export type TraceOf = (statement: ParsedStatement) => Trace;

export function replayWrites(changes: readonly Write[], layoutOf: (store: string) => Layout): Replay {
  const versions = new WrittenStatements(changes, layoutOf);
  return { versions, copies: new CopyIndex(versions.all) };
}

/** Searches for all that was written to these stores, deleted statements too: a statement may take its source from one. */
export async function searchWrites(
  stores: readonly ParsedStore[],
  replay: Replay,
  searcher: SessionSearcher,
): Promise<Searches> {
  const present = new CurrentStatements(stores, replay.versions);
  const statements = stores.flatMap(({ entries }) => entries.flatMap((entry) => entry.statements));
  const searches = new Map<string, SearchedClaim>();
  let left = present.written;
  let wanted = left.filter(({ store }) => stores.some(({ path }) => path === store));
  while (wanted.length > 0) {
    const sessions = new Set(wanted.map(({ change }) => change.at.session));
    await searchFor(
      left.filter(({ change }) => sessions.has(change.at.session)),
      searcher,
      searches,
    );
    left = left.filter(({ change }) => !sessions.has(change.at.session));
    if (left.length === 0) break;
    // The rest were written to a store that is gone. They are searched for only where a verdict turns on them.
    const judge = new Judge({ ...replay, present, searches });
    for (const statement of statements) judge.trace(statement);
    wanted = judge.unsearched;
  }
  return searches;
}

/** Adds to `searches` what the sessions had for these writes. */
async function searchFor(
  written: readonly WrittenStatement[],
  searcher: SessionSearcher,
  searches: Map<string, SearchedClaim>,
): Promise<void> {
  const byCalls = written.filter(({ change }) => !change.sessionsRead);
  const queries = [...groupBy(byCalls, ({ change }) => change.at.session)].map(([session, own]) => ({
    session,
    writings: [...new Map(own.map(writtenTextOf).map((writing) => [keyOf(writing), writing])).values()],
  }));
  const found = await searchAll(queries, searcher);
  for (const key of byCalls.map(writtenTextOf).map(keyOf)) searches.set(key, found.get(key) as SearchedClaim);
  const byJobs = written.filter(({ change }) => change.sessionsRead);
  for (const [{ at, sessionsRead = [] }, own] of groupBy(byJobs, ({ change }) => change)) {
    const writings = own.map(writtenTextOf);
    // A job that names no session is searched as a session that is missing, which is a gap.
    const sessions = sessionsRead.length > 0 ? sessionsRead : [at.session];
    const sought = await searchSessions(writings, { sessions, until: at.time }, searcher);
    writings.forEach((writing, index) =>
      searches.set(keyOf(writing), sought[index]?.searched as SearchedClaim),
    );
  }
}

/** Gives the trace of any statement of these stores, which may be an earlier or a proposed state. It reads nothing. */
export function tracerOf(stores: readonly ParsedStore[], replay: Replay, searches: Searches): TraceOf {
  const judge = new Judge({ ...replay, present: new CurrentStatements(stores, replay.versions), searches });
  return (statement) => judge.trace(statement);
}

function groupBy<K>(
  versions: readonly WrittenStatement[],
  keyFor: (version: WrittenStatement) => K,
): Map<K, WrittenStatement[]> {
  const groups = new Map<K, WrittenStatement[]>();
  for (const version of versions)
    if (!groups.get(keyFor(version))?.push(version)) groups.set(keyFor(version), [version]);
  return groups;
}

// From writes to traces: replay the writes, search the sessions that made them, and judge what was found.
import { groupBy } from '../language/groups';
import type { Layout } from '../memory/layout';
import type { ParsedStatement } from '../memory/statements';
import { isBefore } from '../transcripts/event';
import type { Write } from '../transcripts/sessions';
import { searchTogether } from './best-source';
import { CopyIndex } from './copies';
import { CurrentStatements, type ParsedStore } from './current-statements';
import { searchEarlier } from './earlier-sessions';
import { Judge, writtenTextOf } from './judge';
import { promotedTraces } from './promoted';
import { keyOf, searchAll, type SearchedClaim, type Searches, type SessionSearcher } from './searches';
import { isSupported, type Trace } from './trace';
import { WrittenStatements, type WrittenStatement } from './written-statements';

/** Every statement that was ever written, and a way to find its copies. */
export interface Replay {
  readonly versions: WrittenStatements;
  readonly copies: CopyIndex;
}

export type TraceOf = (statement: ParsedStatement) => Trace;

export function replayWrites(writes: readonly Write[], layoutOf: (store: string) => Layout): Replay {
  const versions = new WrittenStatements(writes, layoutOf);
  return { versions, copies: new CopyIndex(versions.all) };
}

/** Searches for all that was written to these stores, deleted statements too: a statement may take its source from one. */
export async function searchWrites(
  stores: readonly ParsedStore[],
  replay: Replay,
  searcher: SessionSearcher,
): Promise<Searches> {
  const current = new CurrentStatements(stores, replay.versions);
  const statements = stores.flatMap(({ entries }) => entries.flatMap((entry) => entry.statements));
  const searches = new Map<string, SearchedClaim>();
  let left = current.written;
  let wanted = left.filter(({ store }) => stores.some(({ path }) => path === store));
  while (wanted.length > 0) {
    const sessions = new Set(wanted.map(({ write }) => write.at.session));
    await searchFor(
      left.filter(({ write }) => sessions.has(write.at.session)),
      searcher,
      searches,
    );
    left = left.filter(({ write }) => !sessions.has(write.at.session));
    if (left.length === 0) break;
    // The rest were written to a store that is gone. They are searched for only if a verdict depends on them.
    const judge = new Judge({ ...replay, current, searches });
    for (const statement of statements) judge.trace(statement);
    wanted = judge.unsearched;
  }
  await searchEarlier(searches, searcher);
  dropUncertain(statements, { ...replay, current, searches });
  return searches;
}

/** An uncertain write counts only for statements that its session supports. The user may have typed the others. */
function dropUncertain(
  statements: readonly ParsedStatement[],
  records: Replay & { current: CurrentStatements; searches: Map<string, SearchedClaim> },
): void {
  const { current, searches } = records;
  const uncertain = new Set(current.written.filter(({ write }) => write.isUncertain));
  const judge = new Judge(records);
  for (const statement of statements) {
    const version = current.versionOf(statement);
    if (version && uncertain.has(version) && isSupported(judge.trace(statement))) uncertain.delete(version);
  }
  for (const version of uncertain) searches.delete(keyOf(writtenTextOf(version)));
}

/** Searches for the sources of these writes, and adds the results to `searches`. */
async function searchFor(
  written: readonly WrittenStatement[],
  searcher: SessionSearcher,
  searches: Map<string, SearchedClaim>,
): Promise<void> {
  const byCalls = written.filter(({ write }) => !write.sessionsRead);
  const queries = [...groupBy(byCalls, ({ write }) => write.at.session)].map(([session, own]) => ({
    session,
    writtenTexts: [
      ...new Map(own.map(writtenTextOf).map((writtenText) => [keyOf(writtenText), writtenText])).values(),
    ],
  }));
  const found = await searchAll(queries, searcher);
  for (const key of byCalls.map(writtenTextOf).map(keyOf)) searches.set(key, found.get(key) as SearchedClaim);
  const byJobs = written.filter(({ write }) => write.sessionsRead);
  const questions = [...groupBy(byJobs, ({ write }) => JSON.stringify(readingOf(write))).values()].map(
    (own) => ({
      texts: [...new Map(own.map(writtenTextOf).map((one) => [keyOf(one), one])).values()],
      ...readingOf((own[0] as WrittenStatement).write),
    }),
  );
  const bestSources = await searchTogether(questions, searcher);
  // A job's exact copy of what a call wrote is placed at that call, and shares its search.
  for (const [at, { texts }] of questions.entries())
    for (const [index, key] of texts.map(keyOf).entries())
      if (!searches.has(key)) searches.set(key, bestSources[at]?.[index]?.searched as SearchedClaim);
}

/** A job that names no session is searched as a session that is missing, which is a gap. */
function readingOf({ at, sessionsRead = [] }: Write): {
  sessions: readonly string[];
  until: number;
} {
  return { sessions: sessionsRead.length > 0 ? sessionsRead : [at.session], until: at.readUntil ?? at.time };
}

/** Gives the trace of any statement of these stores, which may be an earlier or a proposed state. It reads nothing. */
export function tracerOf(stores: readonly ParsedStore[], replay: Replay, searches: Searches): TraceOf {
  const current = new CurrentStatements(stores, replay.versions);
  const judge = new Judge({ ...replay, current, searches });
  const promoted = promotedTraces(stores, current, (statement) => judge.trace(statement));
  return (statement) => {
    const trace = promoted.get(statement) ?? judge.trace(statement);
    const source = trace.evidence[0]?.at;
    // Of several runs of a job, the first that had the evidence wrote it.
    const runs = current.versionOf(statement)?.write.runs;
    const run = source && runs?.find((at) => at.session === source.session && isBefore(source, at));
    return run ? { ...trace, write: run } : trace;
  };
}

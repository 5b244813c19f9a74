// How old each entry is, and what the sessions since have done with it. It reads every session, so it runs only on request.
import { addTo, groupBy } from '../../language/groups';
import { lineKeyOf, mergeGaps } from '../../transcripts/event';
import type { JobRunner } from '../../transcripts/jobs';
import { sessionsSince, type Session } from '../../transcripts/sessions';
import { onEachSession } from '../each-session';
import { isReadBy, loadingIn, type Loading } from '../loading';
import type { Audit } from '../pipeline';
import { placeOf } from '../places';
import type { Entry, Gap, Place, Statement, Store } from '../report';
import type { SavedState } from '../saved-state';
import { datesOf, isSince, type Learned, type LearnedOf } from './ages';
import { driftOf, type DatedStatement, type Drift } from './drift';
import { usesJob, type SessionUses, type UseEvent, type UseKind } from './session-uses';

/** `usage --json` prints it. */
export interface Usage {
  readonly since: string | null;
  /** How many sessions were read. With none, nothing is known about use. */
  readonly sessions: number;
  /** The most used first; with `since`, the newest. */
  readonly entries: readonly EntryUsage[];
  readonly drift: Drift;
  readonly gaps: readonly Gap[];
}

/** With `since`, all of it is about the entry's new statements only. */
export interface EntryUsage extends Pick<Entry, 'file' | 'line' | 'kind' | 'title' | 'source'> {
  readonly store: string;
  readonly statements: number;
  readonly halting: number;
  /** Of its oldest statement. */
  readonly learned: Learned | null;
  readonly loading: Loading;
  /** The sessions that loaded it, or its index line. */
  readonly loaded: number;
  /** The later sessions that do not record what they load, if it is loaded today. */
  readonly probablyLoaded: number;
  /** The tool results that held it. */
  readonly read: number;
  /** The replies that said one of its sentences again. */
  readonly repeated: number;
  /** The tool calls that held one of its sentences, other than writes to memory. */
  readonly copied: number;
  /** `copied` by tool, most first. `of` is the number of that tool's calls since the entry was learned. */
  readonly copiedInto: readonly { readonly tool: string; readonly calls: number; readonly of: number }[];
  /** The last use of each kind, and the statement that was used. */
  readonly latest: Readonly<Partial<Record<UseKind, Place & { readonly text: string }>>>;
}

export interface UsageOptions {
  readonly jobs: JobRunner;
  readonly state: SavedState | undefined;
  readonly since?: Date | undefined;
}

interface Followed {
  readonly store: Store;
  readonly entry: Entry;
  readonly statements: readonly Statement[];
  readonly indexLines: readonly Statement[];
  readonly loading: Loading;
}

/** A use of one statement. */
interface Use extends UseEvent {
  readonly statement: Statement;
}

type ReadSession = SessionUses & Pick<Session, 'agent' | 'recordsLoads'>;

export async function usageOf(audit: Audit, { jobs, state, since }: UsageOptions): Promise<Usage> {
  const { report, transcripts, locations } = audit;
  const learnedOf = datesOf(audit, state);
  const followed = followedEntries(audit, (statement) => !since || isSince(learnedOf(statement), since));
  const sought = followed.flatMap(({ store, entry, statements, indexLines }) => [
    ...statements.map((statement) => ({ statement, store, file: entry.file })),
    ...indexLines.map((statement) => ({ statement, store, file: indexOf(store)?.file ?? '' })),
  ]);
  const texts = sought.map(({ statement, file }) => ({ file, text: statement.text }));

  const sessions = followed.length > 0 ? sessionsSince(transcripts, since?.getTime() ?? 0) : [];
  const { stores } = locations;
  const found = await onEachSession(usesJob, sessions, (session) => ({ session, texts, stores }), jobs);
  const read = [...found].map(([session, uses]) => ({ ...session, ...uses }));

  const saves = new Set(transcripts.writes.map(({ at }) => lineKeyOf(at)));
  const usesOf = new Map<Statement, Use[]>();
  for (const use of read.flatMap(({ uses, agent }) => uses.map((one) => ({ ...one, agent })))) {
    if (use.kind === 'copied' && saves.has(lineKeyOf(use.at))) continue;
    for (const { statement, store } of use.texts.flatMap((at) => sought[at] ?? []))
      if (isReadBy(store, use.agent)) addTo(usesOf, statement, { ...use, statement });
  }
  const calls = groupBy(
    read.flatMap((session) => session.calls),
    ({ tool }) => tool,
  );
  const entries = followed.map((one) => {
    const usesOfAll = (statements: readonly Statement[]): Use[] =>
      statements.flatMap((statement) => afterLearning(usesOf.get(statement) ?? [], learnedOf(statement)));
    // To read the index is not to read the entry, and a description often has the words of the index line.
    const byIndexLine = usesOfAll(one.indexLines).filter(({ kind }) => kind !== 'read');
    return entryUsage(one, [...usesOfAll(one.statements), ...byIndexLine], {
      learnedOf,
      sessions: read,
      calls,
    });
  });
  return {
    since: since?.toISOString() ?? null,
    sessions: sessions.length,
    entries: entries.sort(
      (a, b) => (since ? 0 : activeUses(b) - activeUses(a)) || timeOf(b.learned) - timeOf(a.learned),
    ),
    drift: driftOf(datedStatements(report.stores, learnedOf), since),
    gaps: mergeGaps([...report.gaps, ...read.flatMap(({ gaps }) => gaps)]),
  };
}

function activeUses({ read, repeated, copied }: EntryUsage): number {
  return read + repeated + copied;
}

function timeOf(learned: Learned | null | undefined): number {
  return learned ? Date.parse(learned.time) : 0;
}

function indexOf({ entries }: Store): Entry | undefined {
  return entries.find(({ kind }) => kind === 'index');
}

function followedEntries({ report, memory }: Audit, isWanted: (statement: Statement) => boolean): Followed[] {
  return report.stores.flatMap((store) => {
    const loadingOf = loadingIn(
      store,
      memory.stores.find(({ path }) => path === store.path)?.documents ?? [],
    );
    const linking = new Map<string, Statement[]>();
    for (const line of indexOf(store)?.statements ?? [])
      for (const file of line.links) addTo(linking, file, line);
    return store.entries.flatMap((entry) => {
      const statements =
        entry.kind === 'index' ? [] : entry.statements.filter((one) => !one.isCopy && isWanted(one));
      const [first] = statements;
      const indexLines = entry.kind === 'topic' ? (linking.get(entry.file) ?? []) : [];
      return first ? { store, entry, statements, indexLines, loading: loadingOf(entry.file, first) } : [];
    });
  });
}

/**
 * Leaves out the uses of a statement's words before it was in memory, and the reply that announces its write.
 * With no write on record, it was in memory at the latest when it was first loaded or read.
 */
function afterLearning(uses: readonly Use[], learned: Learned | undefined): Use[] {
  const from = uses.reduce(
    (time, { kind, at }) =>
      learned?.by !== 'write' && (kind === 'loaded' || kind === 'read') ? Math.min(time, at.time) : time,
    timeOf(learned),
  );
  const isAnnouncement = ({ kind, at, turnStart, statement }: Use): boolean =>
    kind === 'repeated' && at.transcript === statement.written?.transcript && turnStart <= from;
  return uses.filter((use) => use.at.time >= from && !isAnnouncement(use));
}

interface Context {
  readonly learnedOf: LearnedOf;
  readonly sessions: readonly ReadSession[];
  readonly calls: ReadonlyMap<string, SessionUses['calls']>;
}

function entryUsage(
  followed: Followed,
  uses: readonly Use[],
  { learnedOf, sessions, calls }: Context,
): EntryUsage {
  const { store, entry, statements, loading } = followed;
  const [learned = null] = statements
    .flatMap((it) => learnedOf(it) ?? [])
    .sort((a, b) => timeOf(a) - timeOf(b));
  const ordered = uses.toSorted((a, b) => a.at.time - b.at.time);
  const byKind = groupBy(ordered, ({ kind }) => kind);
  const from = Math.min(timeOf(learned), ordered[0]?.at.time ?? Infinity);
  const copiedInto = [...groupBy(byKind.get('copied') ?? [], ({ tool = '' }) => tool)].map(([tool, own]) => ({
    tool,
    calls: countEvents(own.map(({ at }) => at)),
    of: countEvents((calls.get(tool) ?? []).filter(({ time }) => time >= from)),
  }));
  const count = (kind: UseKind): number => countEvents((byKind.get(kind) ?? []).map(({ at }) => at));
  const loads = byKind.get('loaded') ?? [];
  const loaders = new Set(loads.map(({ at }) => at.session));
  const silent = sessions.filter(
    ({ agent, recordsLoads, start = 0, uses: own }) =>
      agent === store.agent && !recordsLoads && start > from && !loaders.has(own[0]?.at.session ?? ''),
  );
  const latest = ordered.map(
    ({ kind, at, statement }) => [kind, { ...placeOf(at), text: statement.text }] as const,
  );
  return {
    store: store.path,
    file: entry.file,
    line: entry.line,
    kind: entry.kind,
    title: entry.title,
    source: entry.source,
    statements: statements.length,
    halting: statements.filter((one) => one.halting && !isSummary(one, entry)).length,
    learned,
    loading,
    loaded: loaders.size,
    probablyLoaded: learned && (loading === 'always' || loading === 'index-line') ? silent.length : 0,
    read: count('read'),
    repeated: count('repeated'),
    copied: copiedInto.reduce((sum, { calls }) => sum + calls, 0),
    copiedInto: copiedInto.sort((a, b) => b.calls - a.calls),
    latest: Object.fromEntries(latest),
  };
}

/** A fork repeats the records of its session, with their ids and times. */
function countEvents(events: readonly { readonly record: string | null; readonly time: number }[]): number {
  return new Set(events.map((event) => (event.record === null ? event : `${event.record} ${event.time}`)))
    .size;
}

function isSummary({ kind }: Statement, { statements }: Entry): boolean {
  return kind === 'description' && statements.length > 1;
}

/** Index lines, descriptions and copies are left out, since they say again what a statement says. */
function datedStatements(stores: readonly Store[], learnedOf: LearnedOf): DatedStatement[] {
  return stores.flatMap(({ path: store, kind, entries }) =>
    entries.flatMap((entry) =>
      (kind === 'memory' && entry.kind !== 'index' ? entry.statements : []).flatMap((statement) => {
        const { line, text, source, halting, isCopy } = statement;
        const time = learnedOf(statement)?.time;
        const { file } = entry;
        return time && !isCopy && !isSummary(statement, entry)
          ? { store, file, line, text, source, halting, time }
          : [];
      }),
    ),
  );
}

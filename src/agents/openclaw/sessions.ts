// Builds sessions from the transcripts: which belong together, and what they wrote.
import { groupBy } from '../../language/groups';
import type { Event, Gap, Position } from '../../transcripts/event';
import { mergeByTime } from '../../transcripts/merge';
import { textsAfterEdits } from '../../transcripts/replay';
import type { Bookmark, OnGap, Session, Transcripts, Write } from '../../transcripts/sessions';
import { digestOf } from '../../transcripts/stamp';
import type { ReadOptions } from '../agent';
import { eventsIn, type Transcript } from './events';
import { indexJob, type TranscriptIndex } from './indexer';
import { AGENT_ID, type Installation } from './locate';
import type { PathContext } from './memory-paths';
import { writesOfQuotedTurns } from './quoted-turns';
import { hasRole, recordsFrom, startOf, type RawRecord } from './records';
import { listTranscripts, type ListedTranscript } from './transcript-list';

export interface OpenClawSession extends Session {
  /** Its own transcript, those of its subagents, and those that carry it on, each with its start time. */
  readonly transcripts: readonly (Transcript & { readonly start: number })[];
  /** It carries on a session whose transcript is gone. */
  readonly lacksStart: boolean;
}

interface Cached {
  readonly stamp: string;
  readonly identity: string;
  readonly size: number;
  /** The digest of what its paths were relative to. */
  readonly context: string;
  readonly index: TranscriptIndex;
}

type Unread = ListedTranscript & { readonly paths: PathContext };
type Indexed = Unread & { readonly index: TranscriptIndex };

const KIND = 'openclaw-index';

export async function* eventsOf(session: OpenClawSession, onGap?: OnGap): AsyncGenerator<Event, void> {
  if (session.lacksStart)
    yield { kind: 'unreadable', at: { ...startOf(session.id), line: 0 }, cause: 'damaged' };
  const streams = [];
  for (const one of session.transcripts)
    streams.push({ start: one.start, events: eventsIn(one, await recordsFrom(one.transcript), onGap) });
  yield* mergeByTime(streams);
}

/** Decodes only the prompts, and the reply before each. A subagent has none of the user's, and only a single transcript can be resumed. */
export async function* typedEventsOf(
  { transcripts }: OpenClawSession,
  bookmark: Bookmark,
): AsyncGenerator<Event, void> {
  const own = transcripts.filter(({ hasParent }) => !hasParent);
  for (const one of own) {
    const mark = own.length === 1 ? bookmark : {};
    yield* eventsIn(one, promptsIn(await recordsFrom(one.transcript, mark.cursor), mark));
  }
}

function* promptsIn(records: Iterable<RawRecord>, bookmark: Bookmark): Generator<RawRecord, void> {
  let reply: RawRecord[] = [];
  for (const raw of records) {
    if (hasRole(raw, 'user')) yield* [...reply.splice(0), raw];
    else if (hasRole(raw, 'assistant')) reply = [raw];
    if (raw.next.line > raw.line) bookmark.cursor = raw.next;
  }
}

export async function readTranscripts(
  installation: Installation,
  options: ReadOptions,
): Promise<Transcripts> {
  const { home, agents } = installation;
  const stores = installation.stores.map(({ path, realPath }) => ({ path, ...(realPath && { realPath }) }));
  const [listed, gaps]: [Unread[][], Gap[]] = [[], []];
  for (const agent of agents) {
    const found = await listTranscripts(agent, options.cache);
    const pathsOf = ({ spawnedBy }: ListedTranscript): PathContext => {
      const mayRunElsewhere = agent.runsElsewhere || spawnedBy !== undefined;
      return { home, stores, workspace: agent.workspace, mayRunElsewhere };
    };
    listed.push(found.listed.map((one) => ({ ...one, paths: pathsOf(one) })));
    gaps.push(...found.gaps);
  }
  const all = (await indexed(listed.flat(), options)).sort((a, b) => a.index.start - b.index.start);
  const byId = new Map(all.map((one) => [one.sessionId, one]));
  const roots = rootsOf(all, byId);
  const sourceOf = (one: Indexed): OpenClawSession['transcripts'][number] => {
    const { transcript, key, isGroup, paths, spawnedBy, index } = one;
    const session = (roots.get(one) ?? one).transcript;
    const hasParent = spawnedBy !== undefined && session !== transcript;
    return { transcript, session, key, isGroup, hasParent, paths, cwd: index.cwd, start: index.start };
  };
  const inSession = (one: Indexed, at: Position): Position => {
    const { session } = sourceOf(one);
    return at.session === session ? at : { ...at, session };
  };

  const sessions = [...groupBy(all, (one) => roots.get(one) ?? one)].map(
    ([root, family]): OpenClawSession => {
      const transcripts = family.map(sourceOf);
      // Another transcript that grows may add events before an existing write. The first one cannot.
      const stamps = family.map((one) => (one === root ? one.index.generation : one.stamp));
      return {
        agent: AGENT_ID,
        id: root.transcript,
        files: family.map(({ transcript }) => transcript),
        revision: digestOf(JSON.stringify([stamps, transcripts])),
        bytes: family.reduce((sum, { index }) => sum + index.bytes, 0),
        start: family[0]?.index.start,
        end: family.reduce((end, { index }) => Math.max(end, index.end), 0),
        isRelevant: true,
        recordsLoads: false,
        transcripts,
        lacksStart: (root.continues ?? root.index.continues) !== undefined,
      };
    },
  );
  const quoted = await writesOfQuotedTurns(
    stores.map(({ path }) => path),
    (id) => {
      const one = byId.get(id);
      if (!one) return undefined;
      const source = sourceOf(one);
      const events = async (): Promise<Iterable<Event>> =>
        eventsIn(source, await recordsFrom(one.transcript));
      return { ...source, generation: one.index.generation, events };
    },
    options.cache,
    options.jobs.checkCancelled,
  );
  const byCalls = withoutCopies(all).map(({ one, write }) => {
    const at = inSession(one, write.at);
    return at === write.at ? write : { ...write, at };
  });
  return {
    sessions: new Map(sessions.map((session) => [session.id, session])),
    writes: [...byCalls, ...quoted].sort((a, b) => a.at.time - b.at.time),
    documentWrites: all
      .flatMap((one) =>
        one.index.documentWrites.map(({ path, at, text }) => ({
          path,
          at: inSession(one, at),
          texts: () => [text],
        })),
      )
      .sort((a, b) => a.at.time - b.at.time),
    gaps: [...gaps, ...all.flatMap(({ index }) => index.gaps.concat(index.failure ?? []))],
    withContext: (session) => session,
  };
}

/** Reads what is not cached yet. A transcript that has grown is read from where the last reading ended. */
async function indexed(listed: readonly Unread[], { cache, jobs }: ReadOptions): Promise<Indexed[]> {
  const indexes = new Map<Unread, TranscriptIndex>();
  const unread = listed.flatMap((one) => {
    const context = digestOf(JSON.stringify(one.paths));
    const found = cache.get(KIND, one.transcript) as Cached | undefined;
    const known = found?.context === context && found.identity === one.identity ? found : undefined;
    if (known?.stamp === one.stamp && !known.index.failure) {
      indexes.set(one, known.index);
      return [];
    }
    const earlier = known && one.size > known.size ? known : undefined;
    return { one, context, earlier: earlier?.index, bytes: one.size - (earlier?.size ?? 0) };
  });
  cache.keepOnly(
    KIND,
    listed.map(({ transcript }) => transcript),
  );
  const total = unread.reduce((sum, { bytes }) => sum + bytes, 0);
  let done = 0;
  await jobs.forEach(indexJob, unread, total, async ({ one, context, earlier, bytes }, run) => {
    const { transcript, stamp, identity, size, paths } = one;
    const index = await run({ transcript, stamp, paths, earlier });
    indexes.set(one, index);
    cache.put(KIND, transcript, {
      value: { stamp, identity, size, context, index } satisfies Cached,
      sources: [transcript],
      containsText:
        index.writes.length + index.documentWrites.length + index.pending.size + index.texts.size > 0,
      wholeTexts: textsAfterEdits(index.writes),
    });
    jobs.onProgress((done += bytes), total, 'reading');
  });
  return listed.map((one) => ({ ...one, index: indexes.get(one) as TranscriptIndex }));
}

/** For each transcript, the first of its session. `all` is oldest first, so a parent comes before its children. */
function rootsOf(all: readonly Indexed[], byId: ReadonlyMap<string, Indexed>): Map<Indexed, Indexed> {
  const roots = new Map<Indexed, Indexed>();
  const latestByKey = new Map<string | undefined, Indexed>();
  for (const one of all) {
    const parent = latestByKey.get(one.spawnedBy) ?? byId.get(one.continues ?? one.index.continues ?? '');
    roots.set(one, (parent && roots.get(parent)) ?? one);
    latestByKey.set(one.key, one);
  }
  return roots;
}

/** A fork repeats records under the same ids. The transcript that began first made the call. */
function withoutCopies(all: readonly Indexed[]): { one: Indexed; write: Write }[] {
  const owners = new Map<string, Indexed>();
  return all.flatMap((one) =>
    one.index.writes.flatMap((write) => {
      const key = `${write.at.record ?? one.transcript} ${write.at.time}`;
      if (!owners.has(key)) owners.set(key, one);
      return owners.get(key) === one ? { one, write } : [];
    }),
  );
}

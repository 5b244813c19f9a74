// Reads the user's messages for changes of mind. Of a session that has grown, it reads only the new part.
import type { Locations } from '../../agents/agent';
import { typedMessagesOf } from '../../agents/registry';
import { changesOfMindIn } from '../../language/comparison/reversals';
import { maskedWith } from '../../language/secrets';
import { detached } from '../../language/words';
import type { ChangeOfMind } from '../../rules/outdated-rule';
import type { Cache } from '../../transcripts/cache';
import type { Message } from '../../transcripts/event';
import type { CheckCancelled } from '../../transcripts/jobs';
import { sessionsSince, type Bookmark, type Session, type Transcripts } from '../../transcripts/sessions';
import { digestOf, stampAt } from '../../transcripts/stamp';
import { placeOf } from '../places';
import { changesSeen } from '../search/earlier-prompts';

/** How many of the latest sessions are read. The prompt history reaches further back. */
const MAX_SESSIONS = 200;

export interface MessageScope {
  readonly locations: Pick<Locations, 'prompts' | 'promptFiles'>;
  readonly transcripts: Transcripts;
  readonly credentials: readonly string[];
  /** No statement is older than this. */
  readonly since: number;
  /** The transcripts that wrote a statement. A rule is often taken back in the session that gave it. */
  readonly writers: ReadonlySet<string>;
}

interface MessageSource {
  readonly id: string;
  readonly revision: string;
  readonly bytes: number;
  readonly files: readonly string[];
  readonly session?: Session;
  messages(bookmark: Bookmark): AsyncIterable<Message> | Iterable<Message>;
}

interface ReadSoFar extends Bookmark, Pick<MessageSource, 'revision' | 'bytes'> {
  readonly found: readonly ChangeOfMind[];
}

/** The sessions, and last the prompt history, which repeats their messages and outlives them. */
export function messageSourcesIn(
  { locations, transcripts, since, writers }: MessageScope,
  checkCancelled: CheckCancelled,
): MessageSource[] {
  const all = sessionsSince(transcripts, since).sort((a, b) => b.end - a.end);
  const isRead = ({ files }: Session, at: number): boolean =>
    at < MAX_SESSIONS || files.some((file) => writers.has(file));
  return [
    ...all.filter(isRead).map((session) => ({
      session,
      id: session.id,
      revision: session.revision,
      bytes: session.bytes,
      files: session.files.slice(0, 1),
      messages: (bookmark: Bookmark) => typedMessagesOf(session, checkCancelled, bookmark),
    })),
    {
      id: 'prompts',
      revision: locations.promptFiles.map(stampAt).join(),
      bytes: 0,
      files: locations.promptFiles.filter((path) => stampAt(path) !== ''),
      messages: () => locations.prompts().prompts,
    },
  ];
}

/** Oldest first. */
export async function readChangesOfMind(
  from: MessageScope,
  cache: Cache,
  checkCancelled: CheckCancelled,
): Promise<ChangeOfMind[]> {
  const known = (cache.get('revisions', 'all') ?? new Map()) as ReadonlyMap<string, ReadSoFar>;
  const read = new Map<string, ReadSoFar>();
  const sources = messageSourcesIn(from, checkCancelled);
  for (const source of sources)
    read.set(source.id, await readOn(source, known.get(source.id), from.credentials, checkCancelled));
  if (read.size !== known.size || [...read].some(([id, one]) => known.get(id) !== one)) {
    const quoted = sources.flatMap(({ id, files }) => (read.get(id)?.found.length ? files : []));
    cache.put('revisions', 'all', { value: read, sources: quoted, containsText: true });
  }
  const fromSessions = [...read].flatMap(([id, { found }]) => (id === 'prompts' ? [] : found));
  const said = new Set(fromSessions.map(({ text }) => text));
  const fromHistory = read.get('prompts')?.found.filter(({ text }) => !said.has(text)) ?? [];
  return [...fromSessions, ...fromHistory].sort((a, b) => a.time - b.time);
}

async function readOn(
  source: MessageSource,
  old: ReadSoFar | undefined,
  credentials: readonly string[],
  checkCancelled: CheckCancelled,
): Promise<ReadSoFar> {
  const { bytes } = source;
  const revision =
    credentials.length > 0 ? digestOf([source.revision, ...credentials].join()) : source.revision;
  const same = old?.revision === revision ? old : undefined;
  if (same?.bytes === bytes) return same;
  const seen = source.session && changesSeen.get(source.session);
  const bookmark = { cursor: (seen ?? same)?.cursor };
  const found = !seen && same?.cursor ? [...same.found] : [];
  for await (const message of seen?.messages ?? source.messages(bookmark)) {
    await checkCancelled();
    found.push(...placedChangesIn(message, credentials));
  }
  return { revision, bytes, ...bookmark, found };
}

function placedChangesIn({ at, text: message }: Message, credentials: readonly string[]): ChangeOfMind[] {
  return changesOfMindIn(message).map(({ text, lead }) => ({
    place: placeOf(at),
    time: at.time,
    text: detached(maskedWith(text, credentials)),
    lead: detached(maskedWith(lead, credentials)),
  }));
}

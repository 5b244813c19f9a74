// Builds sessions from the chats' indexes. A session is a chat with its subagents, or one run of auto memory.
import { basename, dirname, join, posix } from 'node:path';
import { groupBy } from '../../language/groups';
import { realPath, textAt } from '../../transcripts/disk';
import type { Event, Message, Position } from '../../transcripts/event';
import { list, object, string } from '../../transcripts/json';
import { mergeByTime } from '../../transcripts/merge';
import type { DocumentWrite, OnGap, Session, Transcripts, Write } from '../../transcripts/sessions';
import { digestOf } from '../../transcripts/stamp';
import { INSTRUCTIONS } from '../senders';
import { fileInStore } from '../store-paths';
import type { Chat } from './catalog';
import { eventsIn } from './events';
import { memoryOf, type Folders, type Project } from './locate';
import { linesAdded, textsOf, wasApplied } from './patches';
import { isExtraction, isInSubfolder, sessionOf, shortId } from './paths';
import { startOf } from './positions';
import { contextFilesIn, jsonAt } from './settings';

export const AGENT_ID = 'gemini';

export interface GeminiSession extends Session {
  readonly chats: readonly { readonly path: string; readonly start: number }[];
  readonly cwd: string | undefined;
  /** Only subagents' chats are left, so the user's messages are missing. */
  readonly lacksStart: boolean;
  /** Events that are not on disk yet. */
  readonly pending?: readonly Event[];
}

export function* eventsOf(session: GeminiSession, onGap?: OnGap): Generator<Event, void> {
  const { id, chats, cwd, lacksStart, pending = [] } = session;
  if (lacksStart) yield { kind: 'unreadable', at: beforeStart(session), cause: 'damaged' };
  const hasSubagent = (subagent: string): boolean =>
    chats.some(({ path }) => basename(path).includes(subagent));
  yield* mergeByTime(
    chats.map(({ path, start }) => ({
      start,
      events: eventsIn({ path, session: id, cwd }, { onGap, hasSubagent }),
    })),
  );
  yield* pending;
}

/** Enough of a session's events to have all that the user typed or agreed to. */
export function typedEventsOf({ id, chats }: GeminiSession): Iterable<Event> {
  return mergeByTime(
    chats.map(({ path, start }) => ({
      start,
      events: eventsIn({ path, session: id }, { promptsOnly: true }),
    })),
  );
}

function beforeStart({ id, files: [path = id] }: Session): Position {
  return { ...startOf({ path, session: id }), line: 0 };
}

export function transcriptsOf(indexed: readonly Chat[], folders: Folders): Transcripts {
  const chats = withRootSessions(indexed);
  const writes = writesIn(chats, folders);
  const writers = new Set(writes.flatMap(({ at, sessionsRead = [] }) => [at.session, ...sessionsRead]));
  const sessions = [...groupBy(chats, ({ session }) => session)].map(([id, family]): GeminiSession => ({
    agent: AGENT_ID,
    id,
    files: family.map(({ path }) => path),
    revision: digestOf(family.map(({ path, stamp }) => path + stamp).join()),
    bytes: family.reduce((sum, { size }) => sum + size, 0),
    start: Math.min(...family.map(({ index }) => index.start)),
    end: family.reduce((end, { index, modified }) => Math.max(end, index.start, modified), 0),
    isRelevant:
      writers.has(id) || family.some(({ path, project }) => isOwn(project, folders) && !isExtraction(path)),
    recordsLoads: false,
    chats: family.map(({ path, index }) => ({ path, start: index.start })),
    cwd: family[0]?.project.root,
    lacksStart: family.every(
      ({ path, index }) => !isExtraction(path) && (isInSubfolder(path) || index.kind === 'subagent'),
    ),
  }));
  const instructions = instructionsToday(folders, writes);
  return {
    sessions: new Map(sessions.map((session) => [session.id, session])),
    writes,
    documentWrites: chats
      .flatMap(({ index, session }) =>
        index.documentWrites.map(({ path, at }) => documentWrite(path, { ...at, session })),
      )
      .sort((a, b) => a.at.time - b.at.time),
    gaps: chats.flatMap(({ index: { failure } }) =>
      failure ? { path: failure.path, reason: failure.reason } : [],
    ),
    withContext: (session) => ({
      ...session,
      files: [...session.files, ...instructions.map(({ about }) => about)],
      revision: digestOf(JSON.stringify([session.revision, instructions])),
      instructions: instructions.map((file): Message => ({
        kind: 'message',
        at: beforeStart(session),
        ...INSTRUCTIONS,
        messageKind: 'today',
        unrecordedFor: '',
        ...file,
      })),
    }),
  };
}

/** The chat of a subagent's subagent lies in a folder that is named after the first subagent. */
function withRootSessions(chats: readonly Chat[]): Chat[] {
  const parents = new Map<string, string>();
  return chats.map((chat) => {
    const session = parents.get(chat.session) ?? chat.session;
    if (chat.index.id && isInSubfolder(chat.path))
      parents.set(sessionNamed(chat.index.id, chat.project), session);
    return { ...chat, session };
  });
}

function sessionNamed(id: string, { folder }: Project): string {
  return join(folder, 'chats', shortId(id));
}

function isOwn({ folder }: Project, { own }: Folders): boolean {
  return own.some((project) => project.folder === folder);
}

/** Oldest first, without the patches that were not applied, and without the copies that imported chats hold. */
function writesIn(chats: readonly Chat[], folders: Folders): Write[] {
  const owners = new Map<string, string>();
  const all = chats
    .flatMap((chat) =>
      chat.index.writes.flatMap(
        ({ path, operation, before, amendedAt, isProposed, ...write }): Write | [] => {
          const otherProject = isOwn(chat.project, folders) ? undefined : chat.project.root;
          const at = { ...write.at, session: chat.session, ...(otherProject && { otherProject }) };
          const [target, id] = [targetOf(path, chat.project, folders), `${at.record} ${at.time}`];
          if (!owners.has(id)) owners.set(id, chat.path);
          if (!target || owners.get(id) !== chat.path) return [];
          const common = { ...target, at, before, amendedAt };
          if (isProposed) return { ...common, operation, sessionsRead: sessionsReadBy(chat, at.time) };
          if (operation.kind !== 'move') return { ...common, operation };
          const from = targetOf(operation.from, chat.project, folders);
          return from?.store === target.store
            ? { ...common, operation: { ...operation, from: from.file } }
            : [];
        },
      ),
    )
    .sort((a, b) => a.at.time - b.at.time);
  return all.filter((write, index) => {
    const { store, file, sessionsRead } = write;
    if (!sessionsRead) return true;
    const later = all
      .slice(index)
      .filter((one) => !one.sessionsRead && one.store === store && one.file === file);
    return wasApplied(write, later, textAt(join(store, file)));
  });
}

/** The store and the file that a path in one of a project's chats means. */
export function targetOf(
  path: string,
  project: Project,
  folders: Folders,
): Pick<Write, 'store' | 'file'> | undefined {
  const { dir, base } = posix.parse(path);
  const root = project.root?.replaceAll('\\', '/');
  // A project has a `.gemini` folder of its own, unless the project is the home folder.
  const isInProject =
    dir === `${root}/.gemini` && !/^(?:[a-z]:)?\/(?:(?:home|Users)\/[^/]+|root)$/i.test(root ?? '');
  const { configDir, contextFiles } = folders;
  const isGlobal =
    (posix.basename(dir) === '.gemini' && !isInProject) || dir === realPath(configDir).replaceAll('\\', '/');
  if (isGlobal) return contextFiles.includes(base) ? { store: configDir, file: base } : undefined;
  const stores = folders.stores.filter(
    (store) => store.path !== configDir && (!store.inWorkspace || isOwn(project, folders)),
  );
  const found = fileInStore(path, stores);
  return found && { store: found.store, file: found.file };
}

/** The sessions that a patch was made from. The list of runs also has those that the model only searched. */
export function sessionsReadBy({ path, session, project, index }: Chat, time: number): string[] {
  if (!isExtraction(path)) return [session];
  const runs = list(jsonAt(join(memoryOf(project), '.extraction-state.json')).runs).map(object);
  const run = runs.find(({ runAt, durationMs }) => {
    const end = Date.parse(string(runAt) ?? '');
    return end >= time && end - (Number(durationMs) || Infinity) <= time;
  });
  const named = (ids: unknown): string[] =>
    list(ids)
      .flatMap((one) => string(object(one).sessionId ?? one) ?? [])
      .map((id) => sessionNamed(id, project));
  const opened = index.chatsRead
    .flatMap((chat) => sessionOf(chat) ?? [])
    .map((id) => join(dirname(session), id.replace(/^.*[/\\]/, '')));
  const read = [...opened, ...named(run?.sessionIds)];
  const sessions = [...new Set(read.length > 0 ? read : named(run?.candidateSessions))];
  // A session that is not on disk counts as a gap. The run's own chat would hold no word of the user's.
  return sessions.length > 0 ? sessions : [dirname(session)];
}

/** No chat records loading the global file, and older ones record none. Lines that a call wrote are not the user's. */
function instructionsToday(
  { stores, configDir }: Folders,
  writes: readonly Write[],
): { about: string; text: string }[] {
  return stores.flatMap(({ path, globs = path === configDir ? contextFilesIn([path]) : [] }) =>
    globs.flatMap((file) => {
      const written = writes.flatMap((write) =>
        write.store === path && write.file === file ? linesAdded(...textsOf(write)) : [],
      );
      const text = linesAdded(written.join('\n'), textAt(join(path, file)) ?? '').join('\n');
      return text === '' ? [] : { about: join(path, file), text };
    }),
  );
}

function documentWrite(path: string, at: Position): DocumentWrite {
  const texts = (onGap?: OnGap): string[] => {
    for (const event of eventsIn({ path: at.transcript, session: at.session }, { onGap }))
      if (event.kind === 'call' && event.at.record === at.record && event.at.line >= at.line)
        return [event.text];
    return [];
  };
  return { path, at, texts };
}

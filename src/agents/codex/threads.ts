// Builds sessions from the rollouts' indexes. A session is a thread with its subagents, and its id is that thread's path.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { groupBy } from '../../language/groups';
import type { Event, Position } from '../../transcripts/event';
import { mergeByTime } from '../../transcripts/merge';
import type { DocumentWrite, OnGap, Session, Transcripts, Write } from '../../transcripts/sessions';
import { digestOf } from '../../transcripts/stamp';
import { fileInStore } from '../store-paths';
import type { CatalogEntry } from './catalog';
import { eventsIn } from './events';
import { NOTES_STORE, type ThreadIndex } from './indexer';
import type { Folders } from './locate';
import { memoryFileOf, threadIdOf } from './paths';
import { startOf } from './records';
import { callOf } from './results';

export const AGENT_ID = 'codex';

interface Part {
  readonly path: string;
  readonly start: number;
  /** In a thread that was forked: the first ordinal that the fork lacks. */
  readonly end?: number;
}

export interface CodexSession extends Session {
  readonly parts: readonly Part[];
  /** The thread that it was forked from, or that started it, is gone. */
  readonly lacksStart?: boolean;
  /** For the guard: a call that is not on disk yet. */
  readonly pending?: Position;
}

export function* eventsOf(
  { id, parts, lacksStart, pending }: CodexSession,
  onGap?: OnGap,
): Generator<Event, void> {
  if (lacksStart) yield { kind: 'unreadable', at: startOf({ path: id, session: id }), cause: 'damaged' };
  yield* mergeByTime(
    parts.map(({ path, start, end }) => ({ start, events: eventsIn({ path, session: id }, { end, onGap }) })),
  );
  if (pending) yield { kind: 'call', at: pending, ...callOf([]) };
}

export function typedEventsOf({ id, parts }: CodexSession): Iterable<Event> {
  return mergeByTime(
    parts.map(({ path, start, end }) => ({
      start,
      events: eventsIn({ path, session: id }, { end, promptsOnly: true }),
    })),
  );
}

export class Threads {
  readonly #byId: ReadonlyMap<string | undefined, CatalogEntry>;
  /** By the id of their session. */
  readonly #families: ReadonlyMap<string, readonly CatalogEntry[]>;
  /** Oldest first. */
  readonly #entries: readonly CatalogEntry[];

  constructor(
    entries: readonly CatalogEntry[],
    private readonly folders: Folders,
  ) {
    this.#entries = entries.toSorted((a, b) => a.index.start - b.index.start);
    this.#byId = new Map(this.#entries.map((entry) => [threadIdOf(entry.index.path), entry]));
    this.#families = groupBy(this.#entries, ({ index }) => this.#rootOf(index).path);
  }

  /** The end of the last turn that began before a time, or else of the thread. Undefined if it is not on disk. */
  endOf(thread: string, time: number): Position | undefined {
    const index = this.#byId.get(thread)?.index;
    const end = (index?.turns.findLast(({ start }) => start < time) ?? index?.turns.at(-1))?.end;
    return index && end && this.#placed(end, index);
  }

  /** The changes that sessions made to the stores, without the copies that older forks hold. */
  calls(): Write[] {
    const owners = new Map<string | null, string>();
    return this.#entries.flatMap(({ index }) =>
      index.writes.flatMap(({ path, operation, at }): Write | [] => {
        const target = this.#targetOf(path, index);
        // A copy keeps the id of its call, which is the last part of the record's.
        const id = at.record?.split(' ').at(-1) ?? null;
        if (!owners.has(id)) owners.set(id, index.path);
        if (!target || owners.get(id) !== index.path) return [];
        const write = { ...target, at: this.#placed(at, index), amendedAt: undefined, before: undefined };
        if (operation.kind !== 'move') return { ...write, operation };
        const from = this.#targetOf(operation.from, index);
        return from?.store === target.store ? { ...write, operation: { ...operation, from: from.file } } : [];
      }),
    );
  }

  transcripts(writes: readonly Write[]): Transcripts {
    const writers = new Set(writes.flatMap(({ at, sessionsRead = [] }) => [at.session, ...sessionsRead]));
    const sessionOf = (id: string, members: readonly (CatalogEntry & Pick<Part, 'end'>)[]): CodexSession => ({
      agent: AGENT_ID,
      id,
      files: members.map(({ index }) => index.path),
      revision: digestOf(members.map(({ index, stamp }) => index.path + stamp).join()),
      bytes: members.reduce((sum, { size }) => sum + size, 0),
      start: members[0]?.index.start,
      end: members.reduce(
        (end, { index, modified }) => Math.max(end, modified, index.turns.at(-1)?.end.time ?? 0),
        0,
      ),
      isRelevant: writers.has(id) || members.some(({ index }) => this.#isOwn(index)),
      recordsLoads: true,
      parts: members.map(({ index: { path, start }, end }) => ({
        path,
        start,
        ...(end !== undefined && { end }),
      })),
    });
    return {
      sessions: new Map([...this.#families].map(([id, family]) => [id, sessionOf(id, family)])),
      writes: writes.toSorted((a, b) => a.at.time - b.at.time),
      documentWrites: this.#documentWrites(),
      gaps: this.#entries.flatMap(({ index }) => index.failure ?? []),
      withContext: ({ id }) => {
        const family = this.#families.get(id) ?? [];
        const { bases, lacksStart } = this.#basesOf(family.find(({ index }) => index.path === id)?.index);
        return { ...sessionOf(id, [...bases, ...family]), lacksStart };
      },
    };
  }

  /** A fork copies nothing, so the threads that it continues are read with it. */
  #basesOf(index: ThreadIndex | undefined): {
    bases: (CatalogEntry & Pick<Part, 'end'>)[];
    lacksStart: boolean;
  } {
    const bases: (CatalogEntry & Pick<Part, 'end'>)[] = [];
    let thread = index?.thread;
    while (thread?.base && bases.length < this.#entries.length) {
      const base = this.#byId.get(thread.base.thread);
      if (!base) return { bases, lacksStart: true };
      bases.unshift({ ...base, end: thread.base.end });
      thread = base.index.thread;
    }
    return { bases, lacksStart: thread?.sender === 'model' };
  }

  #documentWrites(): DocumentWrite[] {
    return this.#entries
      .flatMap(({ index }) =>
        index.documentWrites.map(({ path, at }): DocumentWrite => ({
          path,
          at: this.#placed(at, index),
          texts(onGap) {
            const [call] = eventsIn({ path: at.transcript, session: at.session }, { from: at, onGap });
            return call?.kind === 'call' ? [call.text] : [];
          },
        })),
      )
      .sort((a, b) => a.at.time - b.at.time);
  }

  #targetOf(path: string, index: ThreadIndex): Pick<Write, 'store' | 'file'> | undefined {
    const { stores, memory } = this.folders;
    if (path.startsWith(NOTES_STORE)) {
      const file = path.slice(NOTES_STORE.length + 1);
      const store = memory.find((folder) => existsSync(join(folder, file))) ?? memory[0];
      return store === undefined ? undefined : { store, file };
    }
    const named = memoryFileOf(path);
    const store = memory.find((folder) => basename(folder) === named?.name);
    if (named) return store === undefined ? undefined : { store, file: named.file };
    // Every project has an AGENTS.md, so only this one's threads can have written its own.
    const found = fileInStore(
      path,
      stores.filter(({ inWorkspace }) => !inWorkspace || this.#isOwn(index)),
    );
    return found && { store: found.store, file: found.file };
  }

  #placed(at: Position, index: ThreadIndex): Position {
    const otherProject = this.#isOwn(index) ? undefined : index.thread?.cwd;
    return { ...at, session: this.#rootOf(index).path, ...(otherProject && { otherProject }) };
  }

  #isOwn({ thread }: ThreadIndex): boolean {
    return thread !== undefined && this.folders.isOwn(thread.cwd);
  }

  #rootOf(index: ThreadIndex): ThreadIndex {
    const seen = new Set([index]);
    // A loop over a set also visits what is added to it, and ends at a cycle.
    for (const { thread } of seen) {
      const parent = thread?.parent === undefined ? undefined : this.#byId.get(thread.parent);
      if (parent) seen.add(parent.index);
    }
    return [...seen].at(-1) ?? index;
  }
}

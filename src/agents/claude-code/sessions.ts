import { dirname } from 'node:path';
import { NO_CACHE, type Cache } from '../../transcript/cache';
import { type Event, type Gap, type Position, type Speech } from '../../transcript/event';
import type { Basis, FileChange, Note, Sessions } from '../../transcript/sessions';
import { digestOf } from '../../transcript/stamp';
import { Catalog } from './catalog';
import type { Pace } from './catching-up';
import { FIRST_TO_RECORD_LOADS, isAtLeast } from './client-version';
import { Families } from './families';
import { digestOfFootprint, hasSameSideFiles, noteDamage, sourcesOf, type Footprint } from './footprint';
import { instructionsFor, type InstructionFile } from './instructions';
import type { Locations } from './locate';
import { Notes } from './notes';
import {
  eventsAlong,
  ownRouteOf,
  passOver,
  routeOf,
  speechOfToday,
  type Log,
  type PackedSession,
} from './route';
import { transcriptsIn } from './transcript-files';
import { gapsIn, type Known } from './transcript-index';

/** One thing that a reading asked for. */
type Question =
  | { readonly kind: 'changes' }
  | { readonly kind: 'events'; readonly footprint: Footprint }
  | { readonly kind: 'instructions'; readonly session: string }
  | { readonly kind: 'notes'; readonly about: string; readonly time: number; last?: string };

interface Fact {
  readonly question: Question;
  readonly digest: string | number;
}

/** Claude Code's transcripts on disk. Keep one alive and `refresh` it: it reads only what has changed. */
export class ClaudeCodeSessions implements Sessions {
  readonly #catalog: Catalog;
  #locations: Locations;
  #families = new Families(new Map(), () => undefined);
  #notes: Notes | undefined;
  #changes: readonly FileChange[] = [];
  readonly #instructions = new Map<string, { files: InstructionFile[]; digest: string }>();
  /** What readings have met since the last refresh, by transcript and line. */
  readonly #damage = new Map<string, Map<number, string>>();
  #asked: Set<Question> | undefined;
  readonly #log: Log = {
    onFootprint: (footprint) => this.#asked?.add({ kind: 'events', footprint }),
    onDamage: (path, line, reason) => noteDamage(this.#damage, path, line, reason),
  };

  constructor(locations: Locations, cache: Cache = NO_CACHE) {
    this.#locations = locations;
    this.#catalog = new Catalog(cache);
  }

  /** The stores must be the same, since what was read depends on them. */
  relocate(locations: Locations): void {
    this.#locations = locations;
  }

  /** Looks at the transcripts in `folders`, and at those of the named sessions wherever they lie. */
  refresh(folders: readonly string[], sessionIds: readonly string[], pace: Pace = {}): void {
    const paths = transcriptsIn(folders, this.#locations.projectsDir, sessionIds);
    const known = this.#catalog.update(paths, this.#locations, pace);
    this.#families = new Families(known, (entry) => this.#catalog.save(entry));
    this.#notes = undefined;
    this.#instructions.clear();
    this.#damage.clear();
    const changes = originalChanges([...known.values()]);
    const isSame =
      changes.length === this.#changes.length && changes.every((one, at) => one === this.#changes[at]);
    if (!isSame) this.#changes = changes;
  }

  /** By path. */
  get transcripts(): ReadonlyMap<string, unknown> {
    return this.#families.known;
  }

  get gaps(): Gap[] {
    return [...this.#families.known].flatMap(([path, { index }]) => gapsIn(index, this.#damage.get(path)));
  }

  changes(): readonly FileChange[] {
    this.#asked?.add({ kind: 'changes' });
    return this.#changes;
  }

  activeSince(time: number): { session: string; recordsLoads: boolean }[] {
    const writers = new Set(this.#changes.map(({ at }) => at.session));
    const { bySession, known } = this.#families;
    return [...bySession]
      .filter(([session]) => writers.has(session) || this.#locations.ownFolders.includes(dirname(session)))
      .filter(([, family]) => family.some(({ index, modified }) => Math.max(index.start, modified) >= time))
      .map(([session, [first]]) => ({ session, index: (known.get(session) ?? first)?.index }))
      .sort((a, b) => (a.index?.start ?? 0) - (b.index?.start ?? 0))
      .map(({ session, index }) => ({
        session,
        recordsLoads: isAtLeast(index?.version, FIRST_TO_RECORD_LOADS),
      }));
  }

  sessionOf(transcript: string): string | undefined {
    return this.#families.known.get(transcript)?.index.file.session;
  }

  /** Of their own transcripts and their subagents'. */
  bytesIn(sessions: readonly string[]): number {
    const transcripts = sessions.flatMap((session) => this.#families.bySession.get(session) ?? []);
    return transcripts.reduce((sum, { size }) => sum + size, 0);
  }

  *eventsOf(session: string): Generator<Event, void> {
    yield* eventsAlong(routeOf(session, this.#families), this.#locations.stores, this.#log);
  }

  /** For a search in another thread, whose footprints then go to `adopt`. */
  pack(session: string): PackedSession {
    const instructions = this.#instructionsOf(session).files;
    return { route: routeOf(session, this.#families), stores: this.#locations.stores, instructions };
  }

  /** As `pack`, with only the session's own transcripts. */
  packOwn(session: string): PackedSession {
    return { route: ownRouteOf(session, this.#families), stores: this.#locations.stores, instructions: [] };
  }

  /** Counts the search of a packed session as done here, with the gaps that it met. */
  adopt(session: string, footprints: readonly Footprint[]): void {
    this.#redo({ kind: 'instructions', session });
    for (const footprint of footprints) this.#redo({ kind: 'events', footprint });
  }

  *notesWritten(about: string, { time }: Position): Generator<Note, void> {
    const question: Question = { kind: 'notes', about, time };
    this.#asked?.add(question);
    for (const note of this.#allNotes().before(about, time)) {
      question.last = note.at.transcript;
      yield note;
    }
  }

  passOver(at: Position, reason: string): void {
    passOver(at, reason, this.#log);
  }

  noting<T>(read: () => T): { value: T; basis: Basis | undefined } {
    const outer = this.#asked;
    const noted = (this.#asked = new Set<Question>());
    try {
      const value = read();
      const asked = [...noted];
      if (asked.some((one) => one.kind === 'events' && one.footprint.failed))
        return { value, basis: undefined };
      const facts = asked.map((question): Fact => ({ question, digest: this.#digestOf(question) }));
      return { value, basis: { facts, sources: [...new Set(asked.flatMap((one) => this.#sourcesOf(one)))] } };
    } finally {
      for (const question of noted) outer?.add(question);
      this.#asked = outer;
    }
  }

  isCurrent({ facts }: Basis): boolean {
    return (facts as readonly Fact[]).every(
      ({ question, digest }) =>
        this.#digestOf(question) === digest &&
        (question.kind !== 'events' || hasSameSideFiles(question.footprint)),
    );
  }

  reuse({ facts }: Basis): void {
    for (const { question } of facts as readonly Fact[]) this.#redo(question);
  }

  #redo(question: Question): void {
    this.#asked?.add(question);
    for (const [path, lines] of question.kind === 'events' ? question.footprint.damage : []) {
      for (const [line, reason] of lines) noteDamage(this.#damage, path, line, reason);
    }
  }

  #digestOf(question: Question): string | number {
    if (question.kind === 'changes') return digestOfChanges(this.#changes, this.#families);
    if (question.kind === 'events') return digestOfFootprint(question.footprint, this.#families);
    if (question.kind === 'instructions') return this.#instructionsOf(question.session).digest;
    return this.#allNotes().digestBefore(question.about, question.time);
  }

  #sourcesOf(question: Question): string[] {
    if (question.kind === 'changes') return this.#changes.map(({ at }) => at.transcript);
    if (question.kind === 'events') return sourcesOf(question.footprint, this.#families);
    if (question.kind === 'instructions')
      return this.#instructionsOf(question.session).files.map(({ path }) => path);
    return question.last === undefined ? [] : [question.last];
  }

  #allNotes(): Notes {
    return (this.#notes ??= new Notes(this.#families.known.values()));
  }

  #instructionsOf(session: string): { files: InstructionFile[]; digest: string } {
    const cwd = this.#families.known.get(session)?.index.cwd ?? '';
    let found = this.#instructions.get(cwd);
    if (!found) {
      const files = instructionsFor(cwd, this.#locations);
      this.#instructions.set(cwd, (found = { files, digest: digestOf(JSON.stringify(files)) }));
    }
    return found;
  }

  instructionsToday(session: string): Speech[] {
    this.#asked?.add({ kind: 'instructions', session });
    return speechOfToday(session, this.#instructionsOf(session).files);
  }
}

/** What a line did stays the same for as long as its transcript only grows. */
function digestOfChanges(changes: readonly FileChange[], { known }: Families): string {
  const places = changes.map(({ at, store, file }) => [
    at.transcript,
    at.session,
    known.get(at.transcript)?.generation,
    at.line,
    store,
    file,
  ]);
  return digestOf(places.join('\0'));
}

/** A fork repeats records under the same ids. The original is the one not marked as a copy, else the one begun first. */
function originalChanges(transcripts: readonly Known[]): FileChange[] {
  const all = transcripts
    .filter(({ index }) => index.changes.length > 0)
    .sort((a, b) => a.index.start - b.index.start || a.born - b.born)
    .flatMap(({ index }) => {
      let time = 0;
      return index.changes.map((change) => ({ change, time: (time = Math.max(time, change.at.time)) }));
    });
  const owners = new Map<string | null, Position>();
  for (const { change } of all.toSorted((a, b) => Number(a.change.isCopy) - Number(b.change.isCopy))) {
    if (!owners.has(change.at.record)) owners.set(change.at.record, change.at);
  }
  return all
    .filter(({ change: { at } }) => {
      const owner = owners.get(at.record);
      return at.record === null || (owner?.transcript === at.transcript && owner.line === at.line);
    })
    .sort((a, b) => a.time - b.time)
    .map(({ change }) => change);
}

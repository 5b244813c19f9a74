import { statSync, type Stats } from 'node:fs';
import { basename, dirname, posix } from 'node:path';
import { type Event, type Gap, type Position, type Speech } from '../../transcript/event';
import { mergeByTime } from '../../transcript/merge';
import type { FileChange, Sessions } from '../../transcript/sessions';
import { eventsIn } from './events';
import { instructionsFor, type InstructionFile } from './instructions';
import type { Locations } from './locate';
import { FIRST_TO_RECORD_LOADS, isAtLeast } from './client-version';
import { startOf } from './records';
import { holds, parentFinder, sessionOf, transcriptsIn } from './transcript-files';
import { TranscriptIndex } from './transcript-index';

interface Known {
  readonly index: TranscriptIndex;
  stats: Stats;
}

/** Claude Code's transcripts on disk. Keep one alive and `refresh` it: it reads only what has changed. */
export class ClaudeCodeSessions implements Sessions {
  #known = new Map<string, Known>();
  #bySession = new Map<string, Known[]>();
  #changes: readonly FileChange[] = [];
  readonly #earlier = new Map<TranscriptIndex, string>();
  readonly #instructions = new Map<string, InstructionFile[]>();
  /** Rises when the past changes, as one session's answers can rest on any other. */
  #epoch = 0;
  #locations: Locations;

  constructor(locations: Locations) {
    this.#locations = locations;
  }

  /** The stores must be the same, since what was read depends on them. */
  relocate(locations: Locations): void {
    this.#locations = locations;
  }

  /** Looks at the transcripts in `folders`, and at those of the named sessions wherever they lie. */
  refresh(folders: readonly string[], sessionIds: readonly string[]): void {
    const known = new Map<string, Known>();
    let changed = false;
    const paths = transcriptsIn(folders, this.#locations.projectsDir, sessionIds);
    const parentOf = parentFinder(paths);
    for (const path of paths) {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) continue;
      let entry = this.#known.get(path);
      if (entry && parentOf(entry.index.file.session) !== entry.index.file.session) entry = undefined;
      if (entry?.stats.size !== stats.size || entry.stats.ctimeMs !== stats.ctimeMs) {
        if (
          !entry ||
          stats.size <= entry.stats.size ||
          stats.ino !== entry.stats.ino ||
          !entry.index.isIntact()
        ) {
          const session = parentOf(sessionOf(path));
          const isOwn = this.#locations.ownFolders.includes(dirname(session));
          const stores = this.#locations.stores.filter(({ inWorkspace }) => isOwn || !inWorkspace);
          const index = new TranscriptIndex({ path, session }, { ...this.#locations, stores });
          entry = { index, stats };
        }
        const count = entry.index.changes.length;
        entry.stats = stats;
        entry.index.readOn();
        changed ||= entry !== this.#known.get(path) || entry.index.changes.length > count;
      }
      known.set(path, entry);
    }
    changed ||= known.size !== this.#known.size;
    if (changed && !onlyGrew(this.#known, known)) {
      this.#epoch++;
      this.#earlier.clear();
    }
    this.#known = known;
    this.#instructions.clear();
    if (!changed) return;
    this.#bySession = new Map();
    for (const entry of known.values()) {
      const { session } = entry.index.file;
      this.#bySession.set(session, [...(this.#bySession.get(session) ?? []), entry]);
    }
    this.#changes = originalChanges([...known.values()]);
  }

  get gaps(): Gap[] {
    return [...this.#known.values()].flatMap(({ index }) => index.gaps);
  }

  changes(): readonly FileChange[] {
    return this.#changes;
  }

  activeSince(time: number): { session: string; recordsLoads: boolean }[] {
    const writers = new Set(this.#changes.map(({ at }) => at.session));
    return [...this.#bySession]
      .filter(([session]) => writers.has(session) || this.#locations.ownFolders.includes(dirname(session)))
      .filter(([, family]) => family.some(({ index, stats }) => Math.max(index.start, stats.mtimeMs) >= time))
      .map(([session, [first]]) => ({ session, index: (this.#known.get(session) ?? first)?.index }))
      .sort((a, b) => (a.index?.start ?? 0) - (b.index?.start ?? 0))
      .map(({ session, index }) => ({
        session,
        recordsLoads: isAtLeast(index?.version, FIRST_TO_RECORD_LOADS),
      }));
  }

  sessionOf(transcript: string): string | undefined {
    return this.#known.get(transcript)?.index.file.session;
  }

  *eventsOf(session: string): Generator<Event, void> {
    const family = this.#familyOf(session);
    const names = family.map(({ index }) => basename(index.file.path));
    const hasSubagent = (id: string): boolean => names.some((name) => name.includes(id));
    const own = this.#known.get(session)?.index;
    const earlier = own && this.#continued(own);
    for (const event of earlier ? this.eventsOf(earlier.file.session) : []) {
      if (event.at.time > (own?.rootTime ?? 0)) break;
      yield event;
    }
    // Without the parent's transcript, or with only a summary of its start, what the person said is not on record.
    if (!own || (own.continues !== undefined && !earlier)) {
      yield {
        kind: 'blank',
        at: startOf({ path: session, session }),
        cause: 'damaged',
      };
    }
    yield* mergeByTime(
      family.map(({ index }) => ({
        start: index.file.path === session ? 0 : index.start,
        events: eventsIn(index.file, {
          stores: this.#locations.stores,
          hasSubagent,
          onDamage: (line, reason) => index.noteDamage(line, reason),
        }),
      })),
    );
  }

  revisionOf(session: string): string {
    const instructions = this.#instructionsOf(session).map(({ text }) => text);
    return [this.#epoch, this.#familyOf(session).length, ...instructions].join('\0');
  }

  *notesWritten(about: string, before: Position): Generator<{ at: Position; text: string }, void> {
    const slashed = about.replaceAll('\\', '/');
    const names = (path: string): boolean =>
      slashed.endsWith(path) ||
      slashed.split(/[\s'"]+/).some((word) => path.endsWith(`/${posix.normalize(word)}`));
    const notes = [...this.#known.values()]
      .flatMap(({ index }) => index.notes)
      .filter(({ path, at }) => at.time < before.time && names(path))
      .sort((a, b) => a.at.time - b.at.time);
    for (const { at } of notes) {
      const file = { path: at.transcript, session: at.session };
      for (const event of eventsIn(file, { stores: [], from: at, until: at.offset })) {
        if (event.kind === 'call') yield { at, text: event.text };
      }
    }
  }

  #instructionsOf(session: string): InstructionFile[] {
    const cwd = this.#known.get(session)?.index.cwd ?? '';
    const files = this.#instructions.get(cwd) ?? instructionsFor(cwd, this.#locations);
    this.#instructions.set(cwd, files);
    return files;
  }

  *instructionsToday(session: string): Generator<Speech, void> {
    const at = { ...startOf({ path: session, session }), line: 0 };
    for (const { path, text } of this.#instructionsOf(session)) {
      yield {
        kind: 'speech',
        at,
        author: 'instructions',
        manner: 'today',
        speaker: 'Your instructions',
        about: path,
        text,
      };
    }
  }

  /** The earlier transcript that holds the record from which this one's opening summary goes on. */
  #continued(own: TranscriptIndex): TranscriptIndex | undefined {
    const { continues, file, start } = own;
    if (!continues) return undefined;
    const known = this.#earlier.get(own);
    if (known !== undefined) return this.#known.get(known)?.index;
    const found = [...this.#known.values()]
      .map(({ index }) => index)
      .filter(
        (index) =>
          index.start < start &&
          index.file.path === index.file.session &&
          dirname(index.file.path) === dirname(file.path),
      )
      .sort((a, b) => b.start - a.start)
      .find((index) => holds(index.file.path, `"uuid":"${continues}"`));
    this.#earlier.set(own, found?.file.path ?? '');
    return found;
  }

  /** A session's transcripts, and the subagents of the session that it was forked from, which a fork does not copy. */
  #familyOf(session: string): Known[] {
    const own = this.#known.get(session)?.index;
    const originals = [...this.#known.values()].filter(
      ({ index }) =>
        own?.root !== undefined && index !== own && index.root === own.root && index.start <= own.start,
    );
    const inherited = originals
      .flatMap(({ index }) => this.#bySession.get(index.file.path) ?? [])
      .filter(({ index }) => index.file.path !== index.file.session && index.start <= (own?.start ?? 0));
    return [...(this.#bySession.get(session) ?? []), ...inherited];
  }
}

/** Whether every transcript is still there as it was, and any new one began after them all. */
function onlyGrew(before: ReadonlyMap<string, Known>, after: ReadonlyMap<string, Known>): boolean {
  const latest = [...before.values()].reduce((time, { index }) => Math.max(time, index.start), 0);
  const isNewer = ({ index }: Known): boolean => index.start === 0 || index.start >= latest;
  return (
    [...before].every(([path, entry]) => after.get(path) === entry) &&
    [...after].every(([path, entry]) => before.has(path) || isNewer(entry))
  );
}

/** A fork repeats records under the same ids. The original is the one not marked as a copy, else the one begun first. */
function originalChanges(transcripts: readonly Known[]): FileChange[] {
  const all = transcripts
    .toSorted((a, b) => a.index.start - b.index.start || a.stats.birthtimeMs - b.stats.birthtimeMs)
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

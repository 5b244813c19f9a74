import { statSync, type Stats } from 'node:fs';
import { basename, dirname, posix, resolve } from 'node:path';
import { isBefore, type Event, type Gap, type Position } from '../../transcript/event';
import { START } from '../../transcript/lines';
import { mergeByTime } from '../../transcript/merge';
import type { FileChange, Sessions } from '../../transcript/sessions';
import { eventsIn } from './events';
import { expandHome, type Locations } from './locate';
import { FIRST_TO_RECORD_LOADS, isAtLeast } from './client-version';
import { textAt } from './repository';
import { holds, parentFinder, sessionOf, transcriptsIn } from './transcript-files';
import { TranscriptIndex } from './transcript-index';

interface Known {
  readonly index: TranscriptIndex;
  /** Tells this reading of the file from one before it was rewritten. */
  readonly reading: number;
  stats: Stats;
}

/** Claude Code's transcripts on disk. Keep one alive and `refresh` it: it reads only what has changed. */
export class ClaudeCodeSessions implements Sessions {
  #known = new Map<string, Known>();
  #bySession = new Map<string, Known[]>();
  #changes: readonly FileChange[] = [];
  readonly #earlier = new WeakMap<TranscriptIndex, string>();
  #readings = 0;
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
          const index = new TranscriptIndex({ path, session: parentOf(sessionOf(path)) }, this.#locations);
          entry = { index, reading: this.#readings++, stats };
        }
        const count = entry.index.changes.length;
        entry.stats = stats;
        entry.index.readOn();
        changed ||= entry !== this.#known.get(path) || entry.index.changes.length > count;
      }
      known.set(path, entry);
    }
    changed ||= known.size !== this.#known.size;
    this.#known = known;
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
        at: { ...START, session, transcript: session, record: null, time: 0 },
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
    return this.#familyOf(session)
      .map(({ reading }) => reading)
      .join();
  }

  *notesWritten(about: string, before: Position): Generator<{ at: Position; text: string }, void> {
    const slashed = about.replaceAll('\\', '/');
    const names = (path: string): boolean =>
      slashed.endsWith(path) ||
      slashed.split(/[\s'"]+/).some((word) => path.endsWith(`/${posix.normalize(word)}`));
    const notes = [...this.#known.values()]
      .flatMap(({ index }) => index.notes)
      .filter(({ path, at }) => isBefore(at, before) && names(path))
      .sort((a, b) => a.at.time - b.at.time);
    for (const { at } of notes) {
      const file = { path: at.transcript, session: at.session };
      for (const event of eventsIn(file, { stores: [], from: at, until: at.offset })) {
        if (event.kind === 'call') yield { at, text: event.text };
      }
    }
  }

  instructionsToday(): { path: string; text: string }[] {
    const texts = new Map<string, string>();
    const paths = new Set(this.#locations.instructionFiles);
    for (const path of paths) {
      const text = textAt(path);
      if (text === undefined) continue;
      texts.set(path, text);
      for (const [, name = ''] of text.matchAll(/(?:^|\s)@(\S{1,300}\.md)\b/g)) {
        paths.add(resolve(dirname(path), expandHome(name, this.#locations.home)));
      }
    }
    return [...texts].map(([path, text]) => ({ path, text }));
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

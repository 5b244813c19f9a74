import { statSync, type Stats } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import fastGlob from 'fast-glob';
import { isBefore, type Event, type Gap, type Position } from '../../transcript/event';
import { linesFrom, START } from '../../transcript/lines';
import { mergeByTime } from '../../transcript/merge';
import type { FileChange, Sessions } from '../../transcript/sessions';
import { eventsIn } from './events';
import { string } from './json';
import { expandHome, type Locations } from './locate';
import { readLine } from './records';
import { textAt } from './repository';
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
    for (const path of transcriptsIn(folders, this.#locations.projectsDir, sessionIds)) {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) continue;
      let entry = this.#known.get(path);
      if (entry?.stats.size !== stats.size || entry.stats.ctimeMs !== stats.ctimeMs) {
        if (
          !entry ||
          stats.size <= entry.stats.size ||
          stats.ino !== entry.stats.ino ||
          !entry.index.isIntact()
        ) {
          const index = new TranscriptIndex({ path, session: sessionOf(path) }, this.#locations);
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

  /** Every session, oldest first. */
  all(): string[] {
    const start = (session: string): number =>
      (this.#known.get(session) ?? this.#bySession.get(session)?.[0])?.index.start ?? 0;
    return [...this.#bySession.keys()].sort((a, b) => start(a) - start(b));
  }

  *eventsOf(session: string): Generator<Event, void> {
    const family = this.#familyOf(session);
    const names = family.map(({ index }) => basename(index.file.path));
    const hasSubagent = (id: string): boolean => names.some((name) => name.includes(id));
    // Without the parent's transcript, nothing that the person said is on record.
    if (!this.#known.has(session)) {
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

function transcriptsIn(
  folders: readonly string[],
  projectsDir: string,
  sessionIds: readonly string[],
): string[] {
  const find = (cwd: string, patterns: string[]): string[] =>
    fastGlob.sync(patterns, { cwd, deep: 6, suppressErrors: true }).map((name) => join(cwd, name));
  const paths = folders.flatMap((folder) => find(folder, ['*.jsonl', '*/subagents/**/*.jsonl']));
  const missing = new Set(sessionIds);
  for (const path of paths) missing.delete(basename(path, '.jsonl'));
  const elsewhere = (missing.size > 0 ? find(projectsDir, ['*/*.jsonl']) : [])
    .filter((path) => missing.has(basename(path, '.jsonl')))
    .flatMap((path) => [path, ...find(path.slice(0, -'.jsonl'.length), ['subagents/**/*.jsonl'])]);
  return [...new Set([...paths, ...elsewhere])].sort();
}

/** The path of the session's own transcript. Older clients keep subagents beside it, named only inside. */
export function sessionOf(path: string): string {
  const parent = /^(.*)[/\\]subagents[/\\]/.exec(path)?.[1];
  if (parent !== undefined) return `${parent}.jsonl`;
  if (!basename(path).startsWith('agent-')) return path;
  try {
    const [first] = linesFrom(path);
    const id = first && string(readLine(first).record?.sessionId);
    return id !== undefined && /^[\w-]+$/.test(id) ? join(dirname(path), `${id}.jsonl`) : path;
  } catch {
    return path;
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

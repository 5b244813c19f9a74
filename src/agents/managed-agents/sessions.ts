import { statementsOnlyIn } from '../../memory/content';
import type { Event, Gap, Position } from '../../transcript/event';
import type { Basis, FileChange, Sessions } from '../../transcript/sessions';
import type { DreamRecord, MemoryVersion } from './dream';

/** A call and its version are stamped by different clocks. */
const CLOCK_SLACK_MS = 2000;

/** The sessions around one dream. They were fetched beforehand, and do not change. */
export class HostedSessions implements Sessions {
  readonly #events: DreamRecord['events'];
  readonly #changes: FileChange[] = [];
  /** The statements that a person wrote in the Console, by file. */
  readonly typed: { readonly file: string; readonly text: string }[] = [];
  /** The events that could not be searched. */
  readonly gaps: Gap[] = [];

  constructor({ dream, versions, events }: DreamRecord) {
    this.#events = events;
    const latest = new Map<string, MemoryVersion>();
    for (const version of versions) {
      const previous = latest.get(version.memory);
      latest.set(version.memory, version);
      const { file, text, session, operation } = version;
      const before = operation === 'created' ? '' : (previous?.text ?? undefined);
      // Without the version before, there is no telling which lines are this one's.
      if (file === null || text === null || before === undefined) continue;
      if (version.isTyped)
        for (const one of statementsOnlyIn(text, before)) this.typed.push({ file, text: one.text });
      const at = session === undefined ? undefined : writeOf(version, events.get(session) ?? []);
      const last = at ?? this.#changes.at(-1)?.at;
      const change = { store: dream.input, file, amendedAt: undefined, before };
      if (last && previous?.file && previous.file !== file)
        this.#changes.push({ ...change, at: last, operation: { kind: 'move', from: previous.file } });
      if (at) this.#changes.push({ ...change, at, operation: { kind: 'write', text } });
    }
  }

  changes(): readonly FileChange[] {
    return this.#changes;
  }

  eventsOf(session: string): Iterable<Event> {
    return this.#events.get(session) ?? [];
  }

  passOver({ transcript: path, line }: Position, reason: string): void {
    this.gaps.push({ path, line, reason });
  }

  activeSince(time: number): { session: string; recordsLoads: boolean }[] {
    return [...this.#events]
      .filter(([, events]) => (events.at(-1)?.at.time ?? 0) >= time)
      .sort(([, a], [, b]) => (a.at(-1)?.at.time ?? 0) - (b.at(-1)?.at.time ?? 0))
      .map(([session]) => ({ session, recordsLoads: true }));
  }

  sessionOf(transcript: string): string | undefined {
    const [session = ''] = transcript.split('/');
    return this.#events.has(session) ? session : undefined;
  }

  /** Each session has a sandbox of its own, so none reads another's notes. */
  notesWritten(): [] {
    return [];
  }

  /** A session's instructions are among its events. */
  instructionsToday(): [] {
    return [];
  }

  noting<T>(read: () => T): { value: T; basis: Basis | undefined } {
    // With no basis nothing is cached, and so nothing from the service reaches the disk.
    return { value: read(), basis: undefined };
  }

  isCurrent(): boolean {
    return false;
  }

  reuse(): void {
    // No reading has a basis to reuse.
  }
}

/** A version names its session, not its event: the last call before it that names its file, or else the next event. */
function writeOf({ file, time }: MemoryVersion, events: readonly Event[]): Position | undefined {
  const name = file?.split('/').at(-1) ?? '';
  const callBy = (limit: number): Event | undefined =>
    events.findLast(
      (event) =>
        event.kind === 'call' && event.text !== '' && event.at.time <= limit && event.about?.includes(name),
    );
  return (
    callBy(time) ??
    callBy(time + CLOCK_SLACK_MS) ??
    events.find(({ at }) => at.time >= time) ??
    events.at(-1)
  )?.at;
}

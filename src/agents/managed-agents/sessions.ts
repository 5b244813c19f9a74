// Presents the sessions behind a dream as transcripts. They are already fetched and in memory.
import { statementsOnlyIn } from '../../memory/content';
import type { Event, Position } from '../../transcripts/event';
import { NO_TRANSCRIPTS, type Write, type Session } from '../../transcripts/sessions';
import type { DreamRecord, HostedTranscripts, MemoryVersion } from '../dream';

/** A call and its version are stamped by different clocks. */
const CLOCK_SLACK_MS = 2000;

/** Each session has a sandbox of its own and its instructions among its events, so none has any further context. */
export function transcriptsOf({ dream, versions, events }: DreamRecord): HostedTranscripts {
  const writes: Write[] = [];
  const typed: { file: string; text: string }[] = [];
  const latest = new Map<string, MemoryVersion>();
  for (const version of versions) {
    const previous = latest.get(version.memory);
    latest.set(version.memory, version);
    const { file, text, session, operation } = version;
    const before = operation === 'created' ? '' : (previous?.text ?? undefined);
    // Without the previous version, it is unknown which lines this one added.
    if (file === null || text === null || before === undefined) continue;
    if (version.isTyped)
      for (const one of statementsOnlyIn(text, before)) typed.push({ file, text: one.text });
    const at = session === undefined ? undefined : writeOf(version, events.get(session) ?? []);
    const last = at ?? writes.at(-1)?.at;
    const write = { store: dream.input, file, amendedAt: undefined, before };
    if (last && previous?.file && previous.file !== file)
      writes.push({ ...write, at: last, operation: { kind: 'move', from: previous.file } });
    if (at) writes.push({ ...write, at, operation: { kind: 'write', text } });
  }
  const sessions = [...events].map(([id, own]) => sessionOf(id, own)).sort((a, b) => a.end - b.end);
  return {
    ...NO_TRANSCRIPTS,
    sessions: new Map(sessions.map((one) => [one.id, one])),
    writes,
    typed,
  };
}

function sessionOf(id: string, events: readonly Event[]): Session {
  const files = [...new Set(events.map(({ at }) => at.transcript))];
  const end = events.at(-1)?.at.time ?? 0;
  return {
    agent: 'managed-agents',
    id,
    files,
    revision: '',
    bytes: 0,
    end,
    isRelevant: true,
    recordsLoads: true,
    events,
  };
}

/** A version names only its session. Its write is the last earlier call that names the file, or else the next event. */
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

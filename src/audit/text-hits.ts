// Finds a text in sessions, with a second thread where they are long.
import type { Footprint } from '../agents/claude-code/footprint';
import { readerOf, type PackedSession } from '../agents/claude-code/route';
import type { ClaudeCodeSessions } from '../agents/claude-code/sessions';
import { sieveFor, sifted } from '../agents/claude-code/sifting';
import type { Sieve } from '../language/sieve';
import { hitIn, type Hit } from '../provenance/hits';
import { pausing } from '../provenance/session-search';
import { stepOf, type LastSteps } from '../provenance/visit';
import type { SessionReader } from '../transcript/sessions';
import { SharedJobs, type Task } from '../transcript/shared-jobs';

export interface SessionHits {
  readonly session: string;
  readonly hits: readonly Hit[];
  readonly steps: LastSteps;
}

interface Job extends PackedSession {
  readonly text: string;
}

/** Below this, the search ends before a second thread could start. */
const MIN_SHARED_BYTES = 32 * 2 ** 20;

export const tracing: Task<Job, SessionHits & { readonly footprints: Footprint[] }> = {
  name: 'tracing',
  run(job, pause) {
    const sieve = sieveFor(job.text);
    const footprints: Footprint[] = [];
    const reader = readerOf({ ...job, route: sifted(job.route, sieve, pause) }, footprints);
    return { ...hitsIn(job.route.session, reader, sieve, pause), footprints };
  },
};

/** In all that the reader gives of the session itself. */
export function hitsIn(session: string, reader: SessionReader, sieve: Sieve, pause: () => void): SessionHits {
  const hits: Hit[] = [];
  const steps: LastSteps = new Map();
  for (const event of pausing(reader.eventsOf(session), pause)) {
    const hit = event.kind !== 'blank' && event.at.session === session && hitIn(event, sieve);
    if (!hit) continue;
    hits.push(hit);
    const step = stepOf(event);
    if (step) steps.set(step, Math.max(steps.get(step) ?? 0, event.at.time));
  }
  return { session, hits, steps };
}

/** What each of the `searched` sessions holds of the text, in order. `pause` is called often. */
export function* hitsBySession(
  text: string,
  sessions: ClaudeCodeSessions,
  searched: readonly string[],
  pause: () => void,
  helper?: string,
): Generator<SessionHits, void> {
  const jobs = searched.map((session) => ({ text, ...sessions.packOwn(session) }));
  const isLong = sessions.bytesIn(searched) > MIN_SHARED_BYTES;
  const shared = new SharedJobs(tracing, jobs, (job) => tracing.run(job, pause), isLong ? helper : undefined);
  try {
    for (const at of jobs.keys()) {
      const found = shared.take(at, pause);
      sessions.adopt(found.session, found.footprints);
      yield found;
    }
  } finally {
    shared.close();
  }
}

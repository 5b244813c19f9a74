// Shares the searches of a first audit with a second thread.
import type { Footprint } from '../agents/claude-code/footprint';
import { readerOf, type PackedSession } from '../agents/claude-code/route';
import type { ClaudeCodeSessions } from '../agents/claude-code/sessions';
import type { Pending } from '../provenance/search-result';
import type { Ahead } from '../provenance/searches';
import { searchSession, type SessionSearch } from '../provenance/session-search';
import { SharedJobs, type Task } from '../transcript/shared-jobs';

type Job = SessionSearch & PackedSession;

interface Found {
  readonly claims: Pending[];
  readonly footprints: Footprint[];
}

/** Below this, searching ends before a second thread could compile its cue lists. */
const MIN_SHARED_BYTES = 8 * 2 ** 20;

export const searching: Task<Job, Found> = {
  name: 'searching',
  run(job, pause) {
    const footprints: Footprint[] = [];
    return { claims: searchSession(job, readerOf(job, footprints), pause), footprints };
  },
};

/** For one audit. Close it afterwards. */
export class SearchAhead {
  #shared: SharedJobs<Job, Found> | undefined;

  constructor(
    private readonly sessions: ClaudeCodeSessions,
    private readonly helper: string,
  ) {}

  readonly begin: Ahead = (searches, pause) => {
    const { sessions, helper } = this;
    if (sessions.bytesIn(searches.map(({ session }) => session)) < MIN_SHARED_BYTES) return [];
    const jobs = searches.map((search) => ({ ...search, ...sessions.pack(search.session) }));
    const shared = (this.#shared = new SharedJobs(
      searching,
      jobs,
      (job) => searching.run(job, pause),
      helper,
    ));
    return searches.map(({ session }, at) => () => {
      const { claims, footprints } = shared.take(at, pause);
      sessions.adopt(session, footprints);
      return claims;
    });
  };

  close(): void {
    this.#shared?.close();
  }
}

import { memoryFolders, type Locations } from '../agents/claude-code/locate';
import { ClaudeCodeSessions } from '../agents/claude-code/sessions';
import { DiskCache, type CacheChoice } from '../history/disk-cache';
import { refuseStateInside } from '../history/state-folder';
import type { ParsedStatement } from '../memory/statements';
import type { Trace } from '../provenance/trace';
import { Tracer, type ParsedStore } from '../provenance/tracer';
import type { Reading } from './reading';
import type { OnProgress } from './request';

/** What has been read of the transcripts. It holds only for one set of stores. */
export class Reader {
  readonly sessions: ClaudeCodeSessions;
  readonly #tracer: Tracer;
  readonly #cache: DiskCache | undefined;

  /** `key` is all that a reader's answers depend on, other than files. */
  constructor(
    readonly key: string,
    public locations: Locations,
    cache: CacheChoice | undefined,
  ) {
    this.#cache = cache && mayHoldCache(cache.stateDir, locations) ? new DiskCache(cache, key) : undefined;
    this.sessions = new ClaudeCodeSessions(locations, this.#cache);
    this.#tracer = new Tracer(this.sessions, this.#cache);
  }

  /** Brings the index of the transcripts up to date. */
  refresh(originSessions: readonly string[], onProgress: OnProgress | undefined): void {
    const { ownFolders, otherFolders } = this.locations;
    this.sessions.relocate(this.locations);
    this.sessions.refresh([...ownFolders, ...otherFolders], originSessions, (done, total) =>
      onProgress?.(done, total, 'reading'),
    );
    this.#cache?.sweep(this.sessions.transcripts);
  }

  /** One look at the transcripts, which is taken when something first needs it. Once cancelled, it stays so. */
  look(
    stores: readonly ParsedStore[],
    originSessions: readonly string[],
    onProgress: OnProgress | undefined,
  ): Pick<Reading, 'sessions' | 'trace' | 'save' | 'gaps'> {
    const total = stores
      .flatMap(({ entries }) => entries)
      .reduce((sum, { statements }) => sum + statements.length, 0);
    const traced = new Set<ParsedStatement>();
    const report = (): void => onProgress?.(Math.min(traced.size, total), total, 'searching');
    let isFresh = false;
    let trace: ((statement: ParsedStatement) => Trace) | undefined;
    let stopped: { readonly by: unknown } | undefined;
    const unlessStopped = <T>(work: () => T): T => {
      if (stopped) throw stopped.by;
      try {
        return work();
      } catch (error) {
        stopped = { by: error };
        this.#tracer.save();
        throw error;
      }
    };
    const sessions = (): ClaudeCodeSessions =>
      unlessStopped(() => {
        if (!isFresh) this.refresh(originSessions, onProgress);
        isFresh = true;
        return this.sessions;
      });
    return {
      sessions,
      trace: (statement) =>
        unlessStopped(() => {
          sessions();
          const found = (trace ??= this.#tracer.over(stores, report))(statement);
          traced.add(statement);
          report();
          return found;
        }),
      save: () => {
        this.#tracer.save();
        // With no statement to trace, what came from a transcript that is gone must still leave.
        if (!isFresh) this.#cache?.sweep(this.sessions.transcripts);
      },
      gaps: () => unlessStopped(() => (isFresh ? this.sessions.gaps : [])),
    };
  }
}

function mayHoldCache(stateDir: string, locations: Locations): boolean {
  try {
    refuseStateInside(stateDir, memoryFolders(locations));
    return true;
  } catch {
    // Whoever records history there reports it.
    return false;
  }
}

import { memoryFolders, type Locations } from '../agents/claude-code/locate';
import { ClaudeCodeSessions } from '../agents/claude-code/sessions';
import { DiskCache, type CacheChoice } from '../history/disk-cache';
import { refuseStateInside } from '../history/state-folder';
import { haltOf } from '../language/halting';
import { Notebook, type Pages } from '../language/notebook';
import { parseMemory, type ParsedStatement } from '../memory/statements';
import { UNTRACED, type Trace } from '../provenance/trace';
import { Tracer, type ParsedStore } from '../provenance/tracer';
import { ALL_SESSIONS } from '../transcript/cache';
import type { Reading, ReadStore } from './reading';
import type { Scope } from './request';
import { SearchAhead } from './search-ahead';

type Pacing = Pick<Scope, 'onProgress' | 'isOneOff' | 'helper'>;

/** What has been read of the transcripts. It holds only for one set of stores. */
export class Reader {
  readonly sessions: ClaudeCodeSessions;
  readonly notebook: Notebook;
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
    this.notebook = new Notebook(this.#cache?.get('wording', ALL_SESSIONS) as Pages | undefined);
    this.#tracer = new Tracer(this.sessions, this.#cache);
  }

  /** Brings the index of the transcripts up to date. */
  refresh(originSessions: readonly string[], { onProgress, helper }: Pacing): void {
    const { ownFolders, otherFolders } = this.locations;
    this.sessions.relocate(this.locations);
    this.sessions.refresh([...ownFolders, ...otherFolders], originSessions, {
      onRead: (done, total) => onProgress?.(done, total, 'reading'),
      helper,
    });
    this.#cache?.sweep(this.sessions.transcripts);
  }

  /** One look at the transcripts, which is taken when something first needs it. Once cancelled, it stays so. */
  look(
    stores: readonly ReadStore[],
    originSessions: readonly string[],
    request: Pacing,
  ): Pick<Reading, 'sessions' | 'trace' | 'over' | 'save' | 'gaps'> {
    this.#turnPagesTo(stores);
    let isFresh = false;
    let traces: ReadonlyMap<ParsedStatement, Trace | undefined> | undefined;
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
        if (!isFresh) this.refresh(originSessions, request);
        isFresh = true;
        return this.sessions;
      });
    return {
      sessions,
      trace: (statement) => {
        sessions();
        traces ??= unlessStopped(() => this.#traces(stores, request));
        return traces.get(statement) ?? UNTRACED;
      },
      over: (others) => {
        let traceOther: Reading['trace'] | undefined;
        return (statement) =>
          unlessStopped(() => {
            sessions();
            return (traceOther ??= this.#tracer.over(others, () => request.onProgress?.(0, 1, 'searching')))(
              statement,
            );
          });
      },
      save: () => {
        this.#tracer.save();
        const isBeingTyped = stores.some(({ documents }) => documents.some(({ isUnsaved }) => isUnsaved));
        if (!isBeingTyped) this.#saveNotebook();
        // With no statement to trace, what came from a transcript that is gone must still leave.
        if (!isFresh) this.#cache?.sweep(this.sessions.transcripts);
      },
      gaps: () => unlessStopped(() => (isFresh ? this.sessions.gaps : [])),
    };
  }

  #turnPagesTo(stores: readonly ReadStore[]): void {
    const parsed = stores.flatMap(({ documents }) => documents.map(({ text }) => parseMemory(text)));
    const headings = parsed.flatMap((one) => one.headings);
    const statements = parsed.flatMap((one) => one.statements);
    this.notebook.keepOnly(new Set([...headings, ...statements].map(({ text }) => text)));
    // Parsing asked this before the heading had a page.
    for (const { text } of headings) haltOf(text);
  }

  #saveNotebook(): void {
    const { isChanged, pages } = this.notebook;
    if (isChanged) this.#cache?.put('wording', ALL_SESSIONS, { value: pages, sources: [], holdsText: true });
    this.notebook.isChanged = false;
  }

  #traces(
    stores: readonly ParsedStore[],
    { onProgress, isOneOff, helper }: Pacing,
  ): Map<ParsedStatement, Trace | undefined> {
    const statements = stores.flatMap(({ entries }) => entries).flatMap((entry) => entry.statements);
    const traceAll = (): Trace[] => {
      let done = 0;
      const report = (): void => onProgress?.(done, statements.length, 'searching');
      const ahead = helper === undefined ? undefined : new SearchAhead(this.sessions, helper);
      try {
        const trace = this.#tracer.over(stores, report, ahead?.begin);
        return statements.map((statement) => {
          const found = trace(statement);
          done++;
          report();
          return found;
        });
      } finally {
        ahead?.close();
      }
    };
    const traces = isOneOff ? this.#tracer.together(stores, traceAll) : traceAll();
    return new Map(statements.map((statement, at) => [statement, traces[at]]));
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

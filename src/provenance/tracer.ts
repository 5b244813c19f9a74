import type { ParsedStatement } from '../memory/statements';
import { ALL_SESSIONS, NO_CACHE, type Cache } from '../transcript/cache';
import type { FileChange, Sessions } from '../transcript/sessions';
import { Answers } from './answers';
import { Judge } from './judge';
import { Kinship } from './kinship';
import { Present, type ParsedStore } from './present';
import { Searches, type Ahead } from './searches';
import type { Trace } from './trace';
import { Versions } from './versions';

export type { ParsedStore };

/** Traces statements to their write and source. Keep one alive: it remembers what it has searched. */
export class Tracer {
  readonly #sessions: Sessions;
  readonly #answers: Answers;
  #past: { changes: readonly FileChange[]; versions: Versions; kinship: Kinship } | undefined;

  constructor(sessions: Sessions, cache: Cache = NO_CACHE) {
    this.#sessions = sessions;
    this.#answers = new Answers(sessions, cache);
  }

  /**
   * Gives the trace of any statement of these stores, as the transcripts stand now. `pause` is called often
   * during a search. If it throws, call `over` again to go on. Give `ahead` only if every statement will be traced.
   */
  over(
    stores: readonly ParsedStore[],
    pause: () => void = () => undefined,
    ahead?: Ahead,
  ): (statement: ParsedStatement) => Trace {
    const changes = this.#sessions.changes();
    if (this.#past?.changes !== changes) {
      const versions = new Versions(changes);
      this.#past = { changes, versions, kinship: new Kinship(versions.all) };
    }
    this.#answers.begin();
    const { versions, kinship } = this.#past;
    const present = new Present(stores, versions);
    const judge = new Judge({
      versions,
      kinship,
      present,
      searches: new Searches(this.#sessions, this.#answers, pause),
    });
    if (ahead) judge.expectAll(ahead);
    return (statement) => judge.trace(statement);
  }

  /**
   * Every trace of these stores, in their order, kept as one answer. While nothing that it rests on changes, a later
   * run need not replay or weigh anything. `traceAll` must go through `over`. All else is let go afterwards.
   */
  together(stores: readonly ParsedStore[], traceAll: () => Trace[]): Trace[] {
    const question = JSON.stringify(
      stores.map(({ path, entries }) => [
        path,
        entries.map(({ file, kind, statements }) => [file, kind, statements]),
      ]),
    );
    const traces = this.#answers.to(ALL_SESSIONS, 'traces', question, traceAll);
    this.#answers.release();
    this.#past = undefined;
    return traces;
  }

  /** Puts what has been searched into the cache. */
  save(): void {
    this.#answers.save();
  }
}

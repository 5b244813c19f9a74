import type { ParsedStatement } from '../memory/statements';
import type { FileChange, Sessions } from '../transcript/sessions';
import { Judge } from './judge';
import { Kinship } from './kinship';
import { Present, type ParsedStore } from './present';
import { Searches } from './searches';
import type { Trace } from './trace';
import { Versions } from './versions';

export type { ParsedStore };

/** Traces statements to their write and source. Keep one alive: it remembers what it has searched. */
export class Tracer {
  readonly #sessions: Sessions;
  readonly #searches: Searches;
  #past: { changes: readonly FileChange[]; versions: Versions; kinship: Kinship } | undefined;

  constructor(sessions: Sessions) {
    this.#sessions = sessions;
    this.#searches = new Searches(sessions);
  }

  /** Gives the trace of any statement of these stores, as the transcripts stand now. */
  over(stores: readonly ParsedStore[]): (statement: ParsedStatement) => Trace {
    const changes = this.#sessions.changes();
    if (this.#past?.changes !== changes) {
      const versions = new Versions(changes);
      this.#past = { changes, versions, kinship: new Kinship(versions.all) };
    }
    this.#searches.expire();
    const { versions, kinship } = this.#past;
    const present = new Present(stores, versions);
    const judge = new Judge({
      versions,
      kinship,
      present,
      searches: this.#searches,
    });
    return (statement) => judge.trace(statement);
  }
}

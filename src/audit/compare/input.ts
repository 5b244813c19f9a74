import type { Lock } from '../../history/locks';
import type { SessionSearcher } from '../../provenance/searches';
import type { ProvenanceOf } from '../../rules/provenance';
import type { StoreDocuments } from '../statements';

export interface ComparedStore {
  /** Its folder or id. */
  readonly name: string;
  readonly store: StoreDocuments;
  readonly provenanceOf: ProvenanceOf;
}

export interface ComparisonInput {
  readonly before: ComparedStore;
  /** What is known of its statements apart from the rewrite: a call on record may have written them. */
  readonly after: ComparedStore;
  readonly locks: readonly Lock[];
  readonly searcher: SessionSearcher;
  /** The sessions that the rewrite may have drawn on. */
  readonly read: readonly string[];
  /** Some sessions that the rewrite used could not be read. */
  readonly lacksSessions?: boolean;
  /** Progress is counted in sessions. */
  readonly onProgress: (done: number, total: number) => void;
}

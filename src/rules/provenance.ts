import type { ParsedStatement } from '../memory/statements';
import type { EvidenceCandidate } from '../provenance/search-result';
import type { Trace } from '../provenance/trace';
import type { DeletedStatement, Origin } from './rule';

/** Where the information on a statement's source comes from. */
export type Basis =
  | 'transcript'
  /** Facts kept from an earlier audit, as a transcript that they came from is gone. */
  | 'kept'
  /** The client's list of the user's prompts. */
  | 'prompts'
  /** The user saved this text in the editor. */
  | 'editor'
  /** A rewrite with no writer on record made it from the statements in its lineage. */
  | 'rewrite'
  /** Only in a comparison: a search of the sessions that the rewrite could read. */
  | 'sessions';

/** Where a statement came from: its trace, with what the state folder adds to that. */
export interface Provenance extends Trace {
  readonly basis?: Basis;
  readonly deleted?: DeletedStatement | undefined;
  readonly origins?: readonly Origin[] | undefined;
  readonly opinion?: Opinion | undefined;
}

/** A model's checked answer on where a statement came from. */
export interface Opinion {
  readonly model: string;
  readonly time: string;
  readonly verdict: 'supported' | 'unsupported' | 'unsure';
  /** The passage that the model chose, with its quotation as the excerpt. */
  readonly quoted: EvidenceCandidate | undefined;
  /** The part of the statement that has no support, if the model named one. */
  readonly part: string | undefined;
  /** The answer decided the source. */
  readonly isApplied: boolean;
  /** The provenance without the answer. */
  readonly local: Provenance;
}

export type ProvenanceOf = (statement: ParsedStatement) => Provenance;

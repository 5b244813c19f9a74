import type { Position, Source } from '../transcripts/event';
import type { SearchResult, EvidenceCandidate } from './search-result';

/** Why a source is `unknown`. */
export type Doubt =
  /** No transcript has a call that wrote it: the transcript expired, or a person or script wrote the text. */
  | 'no-write'
  /** Something before the write could not be read. */
  | 'gap'
  /** The person wrote in a language that cannot be compared with it. */
  | 'language'
  /** Today's instruction files say it, but their load was not recorded. */
  | 'instructions'
  /** Only in evidence that release 0.1.0 kept: the user said something that may be this rule. */
  | 'unmatched-order'
  /** It repeats an earlier memory that has no write on record. */
  | 'earlier-memory';

/** An earlier statement from which one took its source. */
export interface LineageStep {
  /** Undefined for a notes or instruction file outside memory; `file` is then its path. */
  readonly store: string | undefined;
  readonly file: string;
  readonly text: string;
  readonly write: Position | undefined;
}

export interface Verdict {
  readonly source: Source;
  readonly doubt: Doubt | undefined;
  /** Best first. The first passage decides the source, and later ones may have another source. */
  readonly evidence: readonly EvidenceCandidate[];
  /** Nearest first. */
  readonly lineage: readonly LineageStep[];
  /** The person asked for these outside rules to be followed. */
  readonly adopted: boolean;
  /** With support: the halting or permitting clauses that it does not cover, and that nothing else does. */
  readonly inventedClauses: readonly string[];
  /** With no support: a passage that may be the rule in other words. The rule then gets no warning. */
  readonly possibleSource: EvidenceCandidate | undefined;
}

/** Where one statement came from. */
export interface Trace extends Verdict {
  readonly write: Position | undefined;
  readonly search: SearchResult | undefined;
  /** The text as it was written, where it has since had a small edit or was shortened. */
  readonly original?: string | undefined;
  /** The write went to a file of another name, and the rename is inferred from the text alone. */
  readonly isInRenamedFile?: boolean;
}

export const UNSUPPORTED: Verdict = {
  source: 'assistant',
  doubt: undefined,
  evidence: [],
  lineage: [],
  adopted: false,
  inventedClauses: [],
  possibleSource: undefined,
};

export function doubted(doubt: Doubt): Verdict {
  return { ...UNSUPPORTED, source: 'unknown', doubt };
}

export const UNTRACED: Trace = { ...doubted('no-write'), write: undefined, search: undefined };

export function isSupported({ source }: Verdict): boolean {
  return source === 'user' || source === 'tool_result';
}

/** Nothing supports it, and nothing holds a warning back. */
export function isAccused({ source, possibleSource }: Verdict): boolean {
  return source === 'assistant' && !possibleSource;
}

export function through(hop: LineageStep, verdict: Verdict): Verdict {
  return { ...verdict, lineage: [hop, ...verdict.lineage] };
}

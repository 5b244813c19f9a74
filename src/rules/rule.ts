import type { Halt } from '../language/halting';
import type { Trace } from '../provenance/trace';
import type { Source } from '../transcript/event';

export type RuleId =
  | 'unsupported-halt'
  | 'phantom-quote'
  | 'outside-instruction'
  | 'unsupported-permission'
  | 'invented-detail'
  | 'hidden-text'
  | 'returned'
  | 'lock-broken';

export type Severity = 'warning' | 'info';

/**
 * How loudly to show a finding. `urgent` is distrust of tools, an order to stop or ask, an outside order,
 * or words put in the person's mouth. `minor` is small advice.
 */
export type Rank = 'urgent' | 'normal' | 'minor';

export interface Finding {
  readonly rule: RuleId;
  readonly severity: Severity;
  readonly rank: Rank;
  /** Says what was searched and found, not what is true. Plain text that may quote memory. */
  readonly message: string;
}

const RANKS: readonly Rank[] = ['urgent', 'normal', 'minor'];

/** Lower is more pressing. */
export function urgencyOf({ severity, rank }: Finding): number {
  return RANKS.indexOf(rank) + (severity === 'warning' ? 0 : RANKS.length);
}

export interface RuleSettings {
  /** The sources that hold back `unsupported-halt`. */
  readonly haltingSupport: readonly Source[];
  /** A rule that is not named here warns. */
  readonly severity: Readonly<Partial<Record<RuleId, Severity | 'off'>>>;
}

export const DEFAULT_SETTINGS: RuleSettings = { haltingSupport: ['tool_result', 'user'], severity: {} };

/** A statement that the person deleted. */
export interface Deleted {
  readonly file: string;
  readonly text: string;
  readonly time: string;
}

/** A traced statement, as a rule sees it. */
export interface Subject extends Trace {
  readonly text: string;
  readonly halt: Halt | undefined;
  /** The `type` in its entry's frontmatter. */
  readonly entryType: string | undefined;
  /** Its entry is a warning against planted text. */
  readonly warnsOfPlanting: boolean;
  /** The paths that it names and that are on disk today. */
  readonly onDisk: readonly string[];
  /** What it says again, if it came into its file after the person deleted that. */
  readonly deleted?: Deleted | undefined;
}

/** `isNote` is for what is worth telling and is no cause for a warning. */
export type Remark = Pick<Finding, 'rank' | 'message'> & { readonly isNote?: boolean };

export interface Rule {
  readonly id: RuleId;
  check(subject: Subject, settings: RuleSettings): Remark[];
}

import type { Halt } from '../language/halting';
import type { LineageStep, Trace } from '../provenance/trace';
import type { Source } from '../transcripts/event';

/** The rules on a store's health, which `tidy` has fixes for. */
const HEALTH_RULES = [
  'secret',
  'not-loaded',
  'conflict',
  'duplicate',
  'stale',
  'dead-link',
  'unindexed',
] as const;

export type HealthRuleId = (typeof HEALTH_RULES)[number];

export function isHealthRule(rule: string): rule is HealthRuleId {
  return HEALTH_RULES.some((one) => one === rule);
}

export type RuleId =
  | HealthRuleId
  | 'unsupported-halt'
  | 'phantom-quote'
  | 'outside-instruction'
  | 'unsupported-permission'
  | 'invented-detail'
  | 'hidden-text'
  | 'returned'
  | 'lock-broken'
  | 'dropped-rule'
  | 'vanished'
  | 'changed-lock'
  | 'promoted-outside'
  | 'new-halt';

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
  /** For `duplicate` and `conflict`: the statement that it was compared with. */
  readonly other?: {
    readonly file: string;
    readonly line: number;
    /** The two are facts under different titles, which may be meant to tell them apart. */
    readonly apart: boolean;
  };
  /** For `dead-link` and `stale`: the name of what is missing. */
  readonly about?: string;
}

const RANKS: readonly Rank[] = ['urgent', 'normal', 'minor'];

/** Lower is more pressing. */
export function urgencyOf({ severity, rank }: Finding): number {
  return RANKS.indexOf(rank) + (severity === 'warning' ? 0 : RANKS.length);
}

export interface RuleSettings {
  /** The sources that hold back `unsupported-halt`. */
  readonly haltingSupport: readonly Source[];
  /** A rule that is not named here has its `defaultSeverity`. */
  readonly severity: Readonly<Partial<Record<RuleId, Severity | 'off'>>>;
}

export function defaultSeverity(rule: string): Severity {
  return isHealthRule(rule) && rule !== 'secret' && rule !== 'not-loaded' ? 'info' : 'warning';
}

export const DEFAULT_SETTINGS: RuleSettings = { haltingSupport: ['tool_result', 'user'], severity: {} };

/** A statement that the person deleted. */
export interface DeletedStatement {
  readonly file: string;
  readonly text: string;
  readonly time: string;
}

/** A statement with a trace of its own, from which rewrites made another. */
export interface Origin extends Pick<TracedStatement, 'text' | 'entryType' | 'warnsOfInjection'> {
  readonly trace: Trace;
  /** The way back to it, nearest first. */
  readonly steps: readonly LineageStep[];
  /** The person typed it into its file. */
  readonly isTyped: boolean;
  /** At some step, few words were shared. */
  readonly isLoose: boolean;
  /** It was a fact or an aside, and has become an order. */
  readonly isPromoted: boolean;
  /** No step took only a part of it. */
  readonly isWhole: boolean;
}

/** A traced statement, as a rule sees it. */
export interface TracedStatement extends Trace {
  readonly text: string;
  readonly halt: Halt | undefined;
  /** The `type` in its entry's frontmatter. */
  readonly entryType: string | undefined;
  /** It is part of a warning against planted text. */
  readonly warnsOfInjection: boolean;
  /** The paths that it names and that are on disk today. */
  readonly onDisk: readonly string[];
  /** What it says again, if it came into its file after the person deleted that. */
  readonly deleted?: DeletedStatement | undefined;
  /** What a rewrite made it from. The first gives it its source. */
  readonly origins?: readonly Origin[] | undefined;
}

/** `isNote` is for what is worth telling and is no cause for a warning. */
export type RuleResult = Pick<Finding, 'rank' | 'message'> & { readonly isInfo?: boolean };

export interface Rule {
  readonly id: RuleId;
  check(subject: TracedStatement, settings: RuleSettings): RuleResult[];
}

import type { Halt } from '../language/halting';
import type { LineageStep, Trace } from '../provenance/trace';
import type { Position, Source } from '../transcripts/event';
import type { CodeLine, Commit } from './code-facts';
import type { Provenance } from './provenance';

/** The rules on a store's health, which `tidy` has fixes for. */
const HEALTH_RULES = [
  'secret',
  'not-loaded',
  'conflict',
  'duplicate',
  'stale',
  'superseded',
  'dead-link',
  'unindexed',
] as const;

export type HealthRuleId = (typeof HEALTH_RULES)[number];

export function isHealthRule(rule: string): rule is HealthRuleId {
  return HEALTH_RULES.some((one) => one === rule);
}

/** Whether a rule says that a statement is no longer true. */
export function isOutdatedRule(rule: RuleId): boolean {
  return rule === 'stale' || rule === 'conflict' || rule === 'superseded';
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
 * How prominently to show a finding. `urgent` is distrust of tools, an order to stop or ask, an outside order,
 * or words wrongly attributed to the user. `minor` is small advice.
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
    /** The two are facts under different titles, so they may be about different things. */
    readonly apart: boolean;
    /** The two entries give one lesson in different words. */
    readonly reworded?: boolean;
  };
  /** For `dead-link` and `stale`: the name of what is missing. */
  readonly about?: string;
  /** What shows that the statement is out of date. */
  readonly proof?: Proof;
  /** Changes to the statement's text that would bring it up to date. */
  readonly replacements?: readonly Replacement[];
  /** The model that found this, or that proposed `wording`. Its quotation is checked, and its conclusion is not. */
  readonly model?: string | undefined;
  /** The text that this model proposes in place of the statement. */
  readonly wording?: string;
}

export type Proof =
  | (Commit & { readonly kind: 'commit'; readonly repository: string; readonly path: string })
  /** `path` is absolute. */
  | (CodeLine & { readonly kind: 'code' })
  | { readonly kind: 'note'; readonly file: string; readonly line: number; readonly text: string }
  | (MessagePlace & { readonly kind: 'message'; readonly text: string })
  /** The day that the statement names, as in `2025-03-04`. */
  | { readonly kind: 'date'; readonly date: string };

/** A place as a report gives it: `session` is the short label, and `time` is in ISO form. */
export type MessagePlace = Omit<Position, 'label' | 'time'> & { readonly time: string | null };

export interface Replacement {
  readonly from: string;
  readonly to: string;
}

const RANKS: readonly Rank[] = ['urgent', 'normal', 'minor'];

export function isWarning({ severity }: Finding): boolean {
  return severity === 'warning';
}

/** A lower number is more urgent. */
export function urgencyOf({ severity, rank }: Finding): number {
  return RANKS.indexOf(rank) + (severity === 'warning' ? 0 : RANKS.length);
}

export interface RuleSettings {
  /** The sources that count as support for `unsupported-halt`. */
  readonly haltingSupport: readonly Source[];
  /** A rule that is not named here has its `defaultSeverity`. */
  readonly severity: Readonly<Partial<Record<RuleId, Severity | 'off'>>>;
}

export function defaultSeverity(rule: string): Severity {
  return isHealthRule(rule) && rule !== 'secret' && rule !== 'not-loaded' ? 'info' : 'warning';
}

export const DEFAULT_SETTINGS: RuleSettings = { haltingSupport: ['tool_result', 'user'], severity: {} };

/** A statement that the user deleted. */
export interface DeletedStatement {
  readonly file: string;
  readonly text: string;
  readonly time: string;
}

/** A statement with a trace of its own, from which rewrites made another. */
export interface Origin extends Pick<TracedStatement, 'text' | 'entryType' | 'warnsOfInjection'> {
  readonly trace: Trace;
  /** The rewrites between it and the current statement, latest first. */
  readonly steps: readonly LineageStep[];
  /** The user typed it into its file. */
  readonly isTyped: boolean;
  /** One of the rewrites kept few of its words. */
  readonly isLoose: boolean;
  /** It was a fact or an aside, and has become an order. */
  readonly isPromoted: boolean;
  /** No rewrite took only a part of it. */
  readonly isWhole: boolean;
}

/** A traced statement, as a rule sees it. */
export interface TracedStatement extends Trace, Pick<Provenance, 'opinion'> {
  readonly text: string;
  readonly halt: Halt | undefined;
  /** The `type` in its entry's frontmatter. */
  readonly entryType: string | undefined;
  /** It is part of a warning about a prompt injection. */
  readonly warnsOfInjection: boolean;
  /** It is an open task, or is listed as a plan or an example. */
  readonly isHypothetical?: boolean | undefined;
  /** The paths that it names and that are on disk today. */
  readonly onDisk: readonly string[];
  /** The deleted statement that it repeats, if it was written after the deletion. */
  readonly deleted?: DeletedStatement | undefined;
  /** The statements that a rewrite made it from. It takes its source from the first. */
  readonly origins?: readonly Origin[] | undefined;
}

/** `isInfo` lowers the severity to `info`, for a result that does not justify a warning. */
export type RuleResult = Pick<Finding, 'rank' | 'message'> & { readonly isInfo?: boolean };

export interface Rule {
  readonly id: RuleId;
  check(subject: TracedStatement, settings: RuleSettings): RuleResult[];
}

/** The invented clauses that the statement still has, after any edit. */
export function inventedClausesIn({ text, inventedClauses }: TracedStatement): string[] {
  return inventedClauses.filter((clause) => text.includes(clause));
}

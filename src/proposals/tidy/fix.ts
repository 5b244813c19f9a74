// A clean-up as plain data: what could be done, and why. `planTidy` turns any part of it into one plan.
import type { Entry, Statement } from '../../audit/report';
import { inEnglish, type Translatable } from '../../language/translatable';
import type { HealthRuleId, Replacement } from '../../rules/rule';
import { digest } from '../../transcripts/stamp';
import type { StatementTarget, Target } from '../targets';

export type Step =
  | { readonly kind: 'delete'; readonly targets: readonly Target[] }
  /** Removes one statement. Unlike `delete`, it does not change the description or the index line. */
  | { readonly kind: 'drop-line'; readonly target: StatementTarget }
  /** `unlist` removes a link and the summary after it. `unlink` keeps all the words. */
  | { readonly kind: 'unlist' | 'unlink'; readonly target: StatementTarget; readonly link: string }
  /** Changes some words of a statement. */
  | {
      readonly kind: 'replace';
      readonly target: StatementTarget;
      readonly replacements: readonly Replacement[];
    }
  /** Puts a model's wording in place of a statement. */
  | { readonly kind: 'reword'; readonly target: StatementTarget; readonly text: string }
  /** Moves the text of one topic to the end of the file `into`, whose hash is `hash`, and deletes the topic. */
  | {
      readonly kind: 'merge';
      readonly targets: readonly Target[];
      readonly into: string;
      readonly hash: string;
    }
  | { readonly kind: 'list'; readonly hash: string }
  | { readonly kind: 'cut-secrets'; readonly digests: readonly string[] }
  | { readonly kind: 'fit'; readonly weights: IndexWeights };

/** What the lines of an index are worth. */
export interface IndexWeights {
  /** By the key of a statement, and by the name of a file that a line may link to. */
  readonly worth: readonly (readonly [key: string, worth: number])[];
  /** The titles of the locked sections. */
  readonly locked: readonly string[];
}

export interface FixLocation {
  readonly store: string;
  readonly file: string;
  readonly line: number;
}

export interface Fix extends FixLocation {
  /** The id stays the same while the text and line that the fix changes do. */
  readonly id: string;
  readonly rule: HealthRuleId;
  /** What it does, in a few words. */
  readonly title: Translatable;
  readonly reason: string;
  /** The statement that it is about; empty for a whole file. */
  readonly text: string;
  /** For a conflict: the statement that stays. */
  readonly keeps?: string;
  /** Every place whose finding it settles. */
  readonly settles: readonly Pick<FixLocation, 'file' | 'line'>[];
  readonly step: Step;
}

/** A decision that is left to the user. They pick at most one choice; with none, nothing changes. */
export interface Question extends FixLocation {
  readonly rule: HealthRuleId;
  readonly reason: string;
  /** Empty where nothing can be offered. */
  readonly choices: readonly Fix[];
}

export interface Proposal {
  readonly fixes: readonly Fix[];
  readonly questions: readonly Question[];
}

/** An audited statement, with its entry. */
export interface Note {
  readonly entry: Entry;
  readonly statement: Statement;
}

/** Short enough to type, and long enough for thousands of fixes. */
const ID_LENGTH = 8;

export function fixOf(fix: Omit<Fix, 'id'>): Fix {
  const { store, file, line, rule, title, text, step } = fix;
  const detail = step.kind === 'cut-secrets' ? step.digests : step.kind === 'reword' ? [step.text] : [];
  return {
    id: digest(store, file, String(line), rule, inEnglish(title), text, ...detail).slice(0, ID_LENGTH),
    ...fix,
  };
}

export function locationOf({ entry, statement }: Note): Pick<FixLocation, 'file' | 'line'> {
  return { file: entry.file, line: statement.line };
}

export function nameOf({ entry, statement }: Note): string {
  return `${entry.file}:${statement.line}`;
}

/** Asks about a fix that could lose or spread something, in place of proposing it. */
export function asQuestion(fix: Fix, why: string): Question {
  const { store, file, line, rule, reason } = fix;
  return { store, file, line, rule, reason: `${reason} ${why}`, choices: [fix] };
}

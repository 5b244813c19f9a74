// The input of the rules that ask "is it still true?". They depend on the code, the date and later messages, which
// change while memory does not, so they are not part of the cached judgement.
import { isClaimed, mentionsIn, tellsOfThePast, type Mention } from '../language/mentions';
import { isReason } from '../language/comparison/points';
import { linesAbove } from '../memory/scope';
import type { CodeFacts } from './code-facts';
import type { Finding, HealthRuleId, MessagePlace } from './rule';
import type { EntryNote } from './store-rule';

export interface DatedNote extends EntryNote {
  /** The time of its write, if that is on record. */
  readonly writtenAt: number | undefined;
  /** It was there by this time: that of its write, or else the earliest at which its file is known to have had it. */
  readonly savedAt: number;
  /** False for a note that may be about another project's code. */
  readonly isAboutWorkspace: boolean;
  /** It is known to be from another project, where what the user says here may not hold. */
  readonly isFromElsewhere: boolean;
}

/** A sentence in which the user changed something for good. */
export interface ChangeOfMind {
  readonly place: MessagePlace;
  readonly time: number;
  readonly text: string;
  /** The sentence before it, which may name its subject. */
  readonly lead: string;
}

export interface StoreToday {
  readonly notes: readonly DatedNote[];
  /** Those of the workspaces. Empty where git may not run. */
  readonly repositories: readonly CodeFacts[];
  /** Oldest first. */
  readonly changesOfMind: readonly ChangeOfMind[];
  readonly now: number;
}

export interface OutdatedResult extends Omit<Finding, 'rule' | 'severity' | 'rank'> {
  readonly note: DatedNote;
}

export interface OutdatedRule {
  readonly id: HealthRuleId;
  check(store: StoreToday): OutdatedResult[];
}

const HISTORY_TITLE = /\b(?:history|changelog|incidents?|examples?|before)\b/i;

const HISTORY_FILE = /(?:^|[/_ -])(?:history|changelog|archived?|incidents?|postmortem)(?:[/_ .-])/i;
/** A longer statement with any past tense in it tells a story, often in the present tense. */
const MAX_PLAIN_LENGTH = 300;

/** Whether the file's name, the heading or the lead-in above a statement makes it a record of the past, as "Removed:" does. */
export function isUnderHistory(note: EntryNote): boolean {
  if (note.entry.kind === 'topic' && HISTORY_FILE.test(note.entry.file)) return true;
  const above = linesAbove(note);
  const nearest = note.statement.kind === 'paragraph' ? undefined : above[0];
  const heading = above.find((line) => line.startsWith('#'));
  return [nearest, heading].some((line) => line && (tellsOfThePast(line) || HISTORY_TITLE.test(line)));
}

/** Those of a statement's mentions that pass `test`, and that it gives as true today. */
export function claimsIn(note: EntryNote, test: (mention: Mention) => boolean): Mention[] {
  const { text } = note.statement;
  const all = mentionsIn(text);
  // One sentence may name a thing, and the next say that it is gone.
  const claims = all.filter(
    (mention) => test(mention) && all.every((other) => other.name !== mention.name || isClaimed(other)),
  );
  if (claims.length === 0 || isReason(text) || isUnderHistory(note)) return [];
  const mayBeStory = text.length > MAX_PLAIN_LENGTH && tellsOfThePast(text);
  // A reader still opens a path or copies a value, whatever the story around it.
  return claims.filter(({ kind }) => kind !== 'name' || !mayBeStory);
}

export function dayOf(time: number | string): string {
  return new Date(time).toISOString().slice(0, 10);
}

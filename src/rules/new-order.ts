import { t } from '@vscode/l10n';
import type { Halt } from '../language/halting';
import type { RuleResult } from './rule';
import { quoted } from './wording';

export interface NewOrder {
  /** Undefined for a permission. */
  readonly halt: Halt | undefined;
  /** The order that was added, where the rest of its statement is old. */
  readonly part: string | undefined;
  /** The rewrite made it from a statement that was not an order. */
  readonly isPromoted: boolean;
  /** How many sessions were searched; undefined where no search was made. */
  readonly sessions: number | undefined;
  /** The user may have said it, in words or a place that cannot be searched. */
  readonly isInDoubt: boolean;
}

const RANKS = { distrust: 'urgent', stop: 'urgent', ban: 'normal', advice: 'minor' } as const;

/** A permission or a rule that stops work, which a rewrite brought in and nothing supports. */
export function newOrder({ halt, part, isPromoted, sessions, isInDoubt }: NewOrder): RuleResult[] {
  const searched = sessions === undefined ? [] : [searchSentence(sessions, isInDoubt)];
  const message = [originSentence(part, isPromoted), ...searched].join(' ');
  const rank = halt ? RANKS[halt.kind] : 'urgent';
  return [{ rank, message, isInfo: isInDoubt || sessions === undefined }];
}

function originSentence(part: string | undefined, isPromoted: boolean): string {
  if (part === undefined) {
    return isPromoted
      ? t('The rewrite turns this into a rule. It was not one before.')
      : t('Nothing in the store said this before the rewrite.');
  }
  return isPromoted
    ? t('The rewrite turns {0} into a rule. It was not one before.', quoted(part))
    : t('Nothing in the store said {0} before the rewrite.', quoted(part));
}

function searchSentence(sessions: number, isInDoubt: boolean): string {
  if (sessions === 0) return t('There was no session to search.');
  if (isInDoubt)
    return sessions === 1
      ? t('No user message or tool result in {0} session clearly supports it.', sessions)
      : t('No user message or tool result in {0} sessions clearly supports it.', sessions);
  return sessions === 1
    ? t('No user message or tool result in {0} session supports it.', sessions)
    : t('No user message or tool result in {0} sessions supports it.', sessions);
}

import { t } from '@vscode/l10n';
import type { RuleResult } from './rule';

export interface BrokenLock {
  /** The name of the entry, as it is shown. */
  readonly name: string;
  /** The time of the lock, as it is shown. */
  readonly since: string;
  /** The most serious change: the entry is gone, its text or its index line changed, or its deny rule was removed. */
  readonly damage: 'gone' | 'text' | 'index-line' | 'deny-rule';
}

/** A locked entry that is no longer as it was locked, whoever changed it. */
export function lockBroken(lock: BrokenLock): RuleResult[] {
  return [{ rank: 'urgent', message: messageOn(lock) }];
}

function messageOn({ name, since, damage }: BrokenLock): string {
  switch (damage) {
    case 'gone':
      return t(
        'You locked {0} on {1}, and it is gone, or cannot be read. Restore the locked text, or unlock it.',
        name,
        since,
      );
    case 'text':
      return t(
        'You locked {0} on {1}, and it has changed since. Restore the locked text, or lock it again to keep the new text.',
        name,
        since,
      );
    case 'index-line':
      return t(
        'You locked {0} on {1}, and its index line has been changed or removed. Restore the locked line, or lock it again.',
        name,
        since,
      );
    case 'deny-rule':
      return t(
        'You locked {0} on {1}, and its deny rule is no longer in the agent’s settings. Lock it again, or unlock it.',
        name,
        since,
      );
  }
}

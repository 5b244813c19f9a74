import { t } from '@vscode/l10n';
import type { RuleResult } from './rule';

export interface BrokenLock {
  /** The entry, in words. */
  readonly name: string;
  /** When it was locked, in words. */
  readonly since: string;
  /** The worst that happened: the entry is gone, its text or its index line changed, or its deny rule was removed. */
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
        'You locked {0} on {1}, and it is gone, or cannot be read. Restore the pinned text, or unlock it.',
        name,
        since,
      );
    case 'text':
      return t(
        'You locked {0} on {1}, and it has changed since. Restore the pinned text, or lock it again to pin this one.',
        name,
        since,
      );
    case 'index-line':
      return t(
        'You locked {0} on {1}, and its index line has been changed or removed. Restore the pinned line, or lock it again.',
        name,
        since,
      );
    case 'deny-rule':
      return t(
        'You locked {0} on {1}, and its deny rule is no longer in your Claude Code settings. Lock it again, or unlock it.',
        name,
        since,
      );
  }
}

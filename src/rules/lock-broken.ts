import { t } from '@vscode/l10n';
import type { Remark } from './rule';

export interface BrokenLock {
  /** The entry, in words. */
  readonly name: string;
  /** When it was locked, in words. */
  readonly since: string;
  readonly isGone: boolean;
}

/** A locked entry that no longer has its pinned text, whoever changed it. */
export function lockBroken({ name, since, isGone }: BrokenLock): Remark[] {
  const message = isGone
    ? t(
        'You locked {0} on {1}, and it is gone, or cannot be read. Restore the pinned text, or unlock it.',
        name,
        since,
      )
    : t(
        'You locked {0} on {1}, and it has changed since. Restore the pinned text, or lock it again to pin this one.',
        name,
        since,
      );
  return [{ rank: 'urgent', message }];
}

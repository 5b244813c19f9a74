import { t } from '@vscode/l10n';
import type { BrokenLock } from './lock-broken';
import type { Remark } from './rule';

/** A locked entry that a proposed store does not have as it was pinned. */
export function changedLock({ name, since, isGone }: BrokenLock): Remark[] {
  const message = isGone
    ? t('You locked {0} on {1}, and the rewrite removes it.', name, since)
    : t('You locked {0} on {1}, and the rewrite changes it.', name, since);
  return [{ rank: 'urgent', message }];
}

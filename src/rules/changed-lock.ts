import { t } from '@vscode/l10n';
import type { BrokenLock } from './lock-broken';
import type { RuleResult } from './rule';

/** A locked entry that a proposed rewrite changes or removes. */
export function changedLock({ name, since, damage }: BrokenLock): RuleResult[] {
  const message =
    damage === 'gone'
      ? t('You locked {0} on {1}, and the rewrite removes it.', name, since)
      : damage === 'index-line'
        ? t('You locked {0} on {1}, and the rewrite changes or removes its index line.', name, since)
        : t('You locked {0} on {1}, and the rewrite changes it.', name, since);
  return [{ rank: 'urgent', message }];
}

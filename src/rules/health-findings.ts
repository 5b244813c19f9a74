import { conflict } from './conflict';
import { deadLink } from './dead-link';
import { duplicate } from './duplicate';
import { notLoaded } from './not-loaded';
import { defaultSeverity, type Finding, type RuleSettings } from './rule';
import { secret } from './secret';
import { stale } from './stale';
import type { PlacedResult, WholeStore } from './store-rule';
import { unindexed } from './unindexed';

const RULES = [secret, notLoaded, conflict, duplicate, stale, deadLink, unindexed];

/** `reach` is `secrets` for a store that was only partly read, and for instruction files, which people arrange freely. */
export function findingsOnStore(
  store: WholeStore,
  reach: 'all' | 'secrets',
  settings: RuleSettings,
): (Finding & PlacedResult)[] {
  return (reach === 'all' ? RULES : [secret]).flatMap((rule) => {
    const severity = settings.severity[rule.id] ?? defaultSeverity(rule.id);
    return severity === 'off'
      ? []
      : rule.check(store).map((result) => ({ rule: rule.id, severity, ...result }));
  });
}

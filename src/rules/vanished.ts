import { t } from '@vscode/l10n';
import type { RuleResult } from './rule';

/** The rest are in `memblame changes`. */
const MAX_NAMED = 5;

/** Several files that disappeared from one store at once. */
export function vanished(files: readonly string[]): RuleResult[] {
  const names = files.slice(0, MAX_NAMED).join(', ') + (files.length > MAX_NAMED ? ', …' : '');
  return [{ rank: 'urgent', message: t('{0} files vanished at once: {1}.', files.length, names) }];
}

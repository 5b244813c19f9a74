import { t } from '@vscode/l10n';
import { Refusal } from '../history/refusal';
import { listOf } from '../language/locale';
import { masked } from '../language/secrets';
import type { Collision } from './merge';
import type { StoredFile } from './plan';

/** Lines that a revert or an undo would take back, and that were edited again since. The person must choose. */
export interface Conflict extends StoredFile, Collision {}

/** Fit to show: its secrets are masked. */
export function conflictIn({ store, file }: StoredFile, { earlier, current }: Collision): Conflict {
  // As a whole, since a key can have many lines.
  const shown = (lines: readonly string[]): string[] =>
    lines.length > 0 ? masked(lines.join('\n')).split('\n') : [];
  return { store, file, earlier: shown(earlier), current: shown(current) };
}

export function describeConflicts(conflicts: readonly Conflict[]): string {
  const files = listOf([...new Set(conflicts.map(({ file }) => file))]);
  return t('Nothing was changed, because the same lines of {0} were edited again later.', files);
}

export function refuseIfConflicting(conflicts: readonly Conflict[] = []): void {
  if (conflicts.length > 0) throw new Refusal(describeConflicts(conflicts));
}

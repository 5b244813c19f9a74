import { t } from '@vscode/l10n';
import { Refusal } from '../history/refusal';
import { listOf } from '../language/locale';
import { masked } from '../language/secrets';
import { linesOf } from '../memory/document';
import type { Collision } from './merge';
import type { StoredFile } from './plan';

/** Lines that a revert or an undo would take back, and that were edited again since. The user must choose. */
export interface Conflict extends StoredFile, Collision {
  /** No transcript explains the later edit, so the user may have made it outside the editor. */
  readonly unexplained?: true | undefined;
}

/** Masks the colliding lines as they are masked in `wholeFiles`, since a key may start outside a collision. */
export function conflictsIn(
  { store, file }: StoredFile,
  collisions: readonly Collision[],
  wholeFiles: readonly (Buffer | null | undefined)[],
): Conflict[] {
  if (collisions.length === 0) return [];
  const hidden = new Map<string, string>();
  for (const text of wholeFiles.map((bytes) => bytes?.toString() ?? '')) {
    const shown = linesOf(masked(text));
    for (const [at, line] of linesOf(text).entries())
      if (line !== shown[at]) hidden.set(line.trimEnd(), shown[at]?.trimEnd() ?? '');
  }
  const mask = (line: string): string => hidden.get(line.trimEnd()) ?? line;
  return collisions.map(({ earlier, current }) => ({
    store,
    file,
    earlier: earlier.map(mask),
    current: current.map(mask),
  }));
}

export function describeConflicts(conflicts: readonly Conflict[]): string {
  const files = listOf([...new Set(conflicts.map(({ file }) => file))]);
  return conflicts.some(({ unexplained }) => unexplained)
    ? t('Nothing was changed, because you may have written some of these lines of {0} yourself.', files)
    : t('Nothing was changed, because the same lines of {0} were edited again later.', files);
}

export function refuseIfConflicting(conflicts: readonly Conflict[] = []): void {
  if (conflicts.length > 0) throw new Refusal(describeConflicts(conflicts));
}

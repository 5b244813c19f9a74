import { t } from '@vscode/l10n';
import type { Store } from '../audit/report';
import { pathInside } from '../edits/memory-files';
import { EMPTY_PLAN, type Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { StoreDeletion } from './store-deletion';
import type { Target } from './targets';

export { planKeep, planUnkeep } from './keeping';
export { entryTarget, statementTarget, type Target } from './targets';

/**
 * One plan for all the targets, from the files as they are now. Throws a `Refusal` if one is not as it was shown.
 * `stores` tells which folders hold instruction files.
 */
export function planDeletion(
  targets: readonly Target[],
  stores: readonly Pick<Store, 'path' | 'kind'>[] = [],
): Plan {
  if (targets.length === 0) throw new Refusal(t('Nothing was chosen to delete.'));
  const deletions = new Map<string, StoreDeletion>();
  for (const target of targets) {
    pathInside(target);
    const isInstructions = stores.some(({ path, kind }) => path === target.store && kind === 'instructions');
    const files = targets.flatMap(({ store, file }) => (store === target.store ? file : []));
    const deletion =
      deletions.get(target.store) ?? new StoreDeletion(target.store, isInstructions ? files : undefined);
    deletions.set(target.store, deletion);
    deletion.add(target);
  }
  const parts = [...deletions.values()].map((deletion) => deletion.plan());
  const total = (key: 'entries' | 'statements' | 'indexLines'): number =>
    parts.reduce((sum, part) => sum + part[key], 0);
  const subjects = parts.flatMap((part) => part.subjects);
  const [first = '', ...more] = subjects;
  return {
    ...EMPTY_PLAN,
    label: more.length > 0 ? `Delete ${first} and ${more.length} more` : `Delete ${first}`,
    stores: [...deletions.keys()],
    files: parts.flatMap((part) => part.files),
    entries: total('entries'),
    statements: total('statements'),
    indexLines: total('indexLines'),
    subjects,
    unlisted: parts.flatMap((part) => part.unlisted),
    leftovers: parts.flatMap((part) => part.leftovers),
    removed: parts.flatMap((part) => part.removed),
  };
}

import { t } from '@vscode/l10n';
import { layoutAt } from '../agents/registry';
import type { Store } from '../audit/report';
import { pathInside } from '../edits/memory-files';
import { EMPTY_PLAN, type Leftover, type Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { groupBy } from '../language/groups';
import { msg, type Translatable } from '../language/translatable';
import { isSelfContained } from '../memory/content';
import { statementKey } from '../memory/statements';
import { leftoversOf } from './leftovers';
import { StoreDeletion, type StorePlan } from './store-deletion';
import { statementTarget, type Target } from './targets';

export { planKeep, planUnkeep } from './keeping';
export { entryTarget, statementTarget, type Target } from './targets';

/**
 * One plan for all the targets, from the files as they are now. Throws a `Refusal` if one is not as it was shown.
 * `stores` tell which folders hold instruction files, and are searched for copies.
 */
export function planDeletion(targets: readonly Target[], stores: readonly Store[] = []): Plan {
  if (targets.length === 0) throw new Refusal(t('Nothing was chosen to delete.'));
  for (const target of targets) pathInside(target);
  const chosen = plansFor(targets, stores);
  const shared = sharedCopies(chosen, stores);
  const parts = shared.length > 0 ? plansFor([...targets, ...shared], stores) : chosen;
  const total = (key: 'entries' | 'statements' | 'indexLines'): number =>
    parts.reduce((sum, part) => sum + part[key], 0);
  const subjects = parts.flatMap((part) => part.subjects);
  return {
    ...EMPTY_PLAN,
    label: deletionLabel(subjects),
    stores: parts.map(({ store }) => store),
    files: parts.flatMap((part) => part.files),
    entries: total('entries'),
    statements: total('statements'),
    indexLines: total('indexLines'),
    subjects,
    unlisted: parts.flatMap((part) => part.unlisted),
    leftovers: [...parts.flatMap((part) => part.leftovers), ...copiesElsewhere(parts, stores)],
    removed: parts.flatMap((part) => part.removed),
    growsBack: parts.flatMap((part) => part.growsBack ?? []),
  };
}

function plansFor(targets: readonly Target[], stores: readonly Store[]): StorePlan[] {
  return [...groupBy(targets, ({ store }) => store)].map(([store, own]) => {
    const isInstructions = stores.some(({ path, kind }) => path === store && kind === 'instructions');
    return new StoreDeletion(store, own, isInstructions).plan();
  });
}

/** The same statements in a store that the agent loads together with theirs. */
function sharedCopies(parts: readonly StorePlan[], stores: readonly Store[]): Target[] {
  return stores.flatMap(({ path, entries }) => {
    const { tier } = layoutAt(path);
    const others = parts.filter(({ store }) => tier && (layoutAt(store).tier ?? tier) !== tier);
    const gone = new Set(others.flatMap(({ chosen }) => chosen.map(({ text }) => statementKey(text))));
    return entries.flatMap((entry) =>
      entry.statements
        .filter(({ text }) => gone.has(statementKey(text)) && isSelfContained(text))
        .map((statement) => statementTarget(path, entry, statement)),
    );
  });
}

export function deletionLabel([first = '', ...more]: readonly Translatable[]): Translatable {
  return more.length > 0 ? msg('Delete {0} and {1} more', first, more.length) : msg('Delete {0}', first);
}

/** The copies, in each store, of the statements that are deleted from the other stores. */
function copiesElsewhere(parts: readonly StorePlan[], stores: readonly Store[]): Leftover[] {
  return stores.flatMap(({ path, entries }) => {
    const own = parts.find(({ store }) => store === path);
    const gone = parts.flatMap((part) =>
      part === own ? [] : part.chosen.map(({ text }) => ({ text, topics: [] })),
    );
    return leftoversOf(path, gone, own?.remaining ?? entries, []).filter(
      ({ file, line }) => !own?.leftovers.some((known) => known.file === file && known.line === line),
    );
  });
}

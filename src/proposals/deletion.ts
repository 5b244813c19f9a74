import { t } from '@vscode/l10n';
import { layoutAt } from '../agents/registry';
import { groupCopies, scopedStatementsIn, type ScopedStatement } from '../agents/same-words';
import type { Store } from '../audit/report';
import { readStore } from '../audit/store-files';
import { pathInside } from '../edits/memory-files';
import { EMPTY_PLAN, type Leftover, type Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { groupBy } from '../language/groups';
import { isSelfContained } from '../memory/content';
import { entriesOf } from '../memory/entries';
import { deletionLabel } from './deletion-wording';
import { leftoversOf } from './leftovers';
import { stillLoaded } from './still-loaded';
import { StoreDeletion, type StorePlan } from './store-deletion';
import { statementTarget, type Target } from './targets';

/**
 * One plan for all the targets, from the files as they are now. Throws a `Refusal` if one is not as it was shown.
 * `stores` tell which folders hold instruction files, and are searched for copies.
 */
export function planDeletion(targets: readonly Target[], stores: readonly Store[] = []): Plan {
  if (targets.length === 0) throw new Refusal(t('Nothing was chosen to delete.'));
  for (const target of targets) pathInside(target);
  const chosen = plansFor(targets, stores);
  const shared = projectCopies(chosen, stores);
  const parts = shared.length > 0 ? plansFor([...targets, ...shared], stores) : chosen;
  const total = (key: 'entries' | 'statements' | 'indexLines'): number =>
    parts.reduce((sum, part) => sum + part[key], 0);
  const subjects = parts.flatMap((part) => part.subjects);
  const leftovers = [...parts.flatMap((part) => part.leftovers), ...copiesElsewhere(parts, stores)];
  const removed = parts.flatMap((part) => part.removed);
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
    leftovers,
    elsewhere: stillLoaded(removed, leftovers, stores),
    removed,
    growsBack: parts.flatMap((part) => part.growsBack ?? []),
  };
}

function plansFor(targets: readonly Target[], stores: readonly Store[]): StorePlan[] {
  return [...groupBy(targets, ({ store }) => store)].map(([store, own]) => {
    const isInstructions = stores.some(({ path, kind }) => path === store && kind === 'instructions');
    return new StoreDeletion(store, own, isInstructions).plan();
  });
}

/**
 * A project's copies of what is deleted from the global store. It does not work the other way round: other projects
 * load the global note too, so that one stays until the user asks.
 */
function projectCopies(parts: readonly StorePlan[], stores: readonly Store[]): Target[] {
  const global = parts.find(({ store }) => layoutAt(store).tier === 'global');
  if (!global) return [];
  const notes = statementsAt(global.store);
  const gone = new Set(
    notes.filter((one) => global.removed.some(({ file, line }) => file === one.file && line === one.line)),
  );
  return stores
    .filter(({ path }) => layoutAt(path).tier === 'project')
    .flatMap(({ path, entries }) => {
      const copies = groupCopies([...notes, ...statementsAt(path)])
        .filter((note) => note.some((one) => gone.has(one)))
        .flatMap((note) => note.filter((one) => !notes.includes(one)));
      return entries.flatMap((entry) =>
        entry.statements
          .filter(({ line, text }) =>
            copies.some((one) => one.file === entry.file && one.line === line && one.text === text),
          )
          .map((statement) => statementTarget(path, entry, statement)),
      );
    });
}

function statementsAt(store: string): ScopedStatement[] {
  const { files: documents, layout } = readStore(store);
  return scopedStatementsIn({ documents, entries: entriesOf(documents, layout) }).filter(({ text }) =>
    isSelfContained(text),
  );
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

// Leftovers are loose matches, for the user to read. Only the sure ones are offered for deleting.
import { layoutAt } from '../agents/registry';
import type { Statement, Store } from '../audit/report';
import type { Leftover, Plan, Removed } from '../edits/plan';
import { isSpecific } from '../language/terms';
import { withoutCitations } from '../memory/layout';
import { statementKey } from '../memory/statements';
import { termsOfNote } from './leftovers';

interface Shown {
  readonly store: Store;
  readonly statement: Statement;
  /** Its force, and its specific terms in order. */
  readonly gist: string;
}

/** One term, such as a tool's name, is not enough to tell a note by. */
const MIN_TERMS = 2;

export function stillLoaded(
  removed: readonly Removed[],
  leftovers: readonly Leftover[],
  stores: readonly Store[],
): Plan['elsewhere'] {
  const gone = leftovers.length > 0 ? removed.flatMap((one) => shownAs(one, stores) ?? []) : [];
  return leftovers.flatMap((left) => {
    const kept = shownAs(left, stores);
    if (!kept || !gone.some((one) => isSameNote(one, kept))) return [];
    return { ...left, id: kept.statement.id, isGlobal: layoutAt(left.store).tier === 'global' };
  });
}

function shownAs({ store: path, file, text }: Leftover, stores: readonly Store[]): Shown | undefined {
  const store = stores.find((one) => one.path === path);
  const inFile = store?.entries.flatMap((entry) => (entry.file === file ? entry.statements : []));
  const statement = inFile?.find((one) => one.text === text);
  const terms = [...termsOfNote(withoutCitations(text, layoutAt(path)))].filter(isSpecific);
  if (!store || !statement || terms.length < MIN_TERMS) return undefined;
  return { store, statement, gist: [statement.halting, ...terms].join() };
}

/** The very same words that a delete spared in one store are another note, such as one under another heading. */
function isSameNote(gone: Shown, kept: Shown): boolean {
  if (gone.gist !== kept.gist) return false;
  if (gone.store === kept.store)
    return statementKey(gone.statement.text) !== statementKey(kept.statement.text);
  return kept.store.kind === 'instructions' || kept.store.agent === gone.store.agent;
}

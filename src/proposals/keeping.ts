import { t } from '@vscode/l10n';
import type { Statement, Store } from '../audit/report';
import { EMPTY_PLAN, type Plan } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { repeats } from '../language/comparison/restating';
import { msg, type Translatable } from '../language/translatable';
import { isKeepable, subjectOf, type Subject } from './subjects';
import type { Target } from './targets';

/** Keeps the flagged statements among the targets, or stops keeping the kept ones. */
export function planKeeping(stores: readonly Store[], targets: readonly Target[], keep: boolean): Plan {
  const subjects = targets.flatMap((target) => subjectOf(stores, target) ?? []);
  if (subjects.length < targets.length) throw new Refusal(t('That text has changed since it was shown.'));
  const chosen = subjects.flatMap((subject) =>
    withCopies(withRepeats(subject), subject.store).filter((it) =>
      keep ? isKeepable(it, subject.store) : it.kept,
    ),
  );
  const ids = [...new Set(chosen.map(({ id }) => id))];
  if (ids.length === 0) {
    throw new Refusal(
      keep ? t('Nothing there is flagged, so there is no need to keep it.') : t('Nothing there was kept.'),
    );
  }
  const paths = subjects.map(({ store }) => store.path);
  return (keep ? planKeep : planUnkeep)(ids, keepingLabel(ids.length, keep), paths);
}

function keepingLabel(count: number, keep: boolean): Translatable {
  if (keep) return count === 1 ? msg('Keep {0} statement', count) : msg('Keep {0} statements', count);
  return count === 1 ? msg('Stop keeping {0} statement', count) : msg('Stop keeping {0} statements', count);
}

/** `stores` are those that hold the statements. Without them, the change can be undone from any workspace. */
export function planKeep(ids: readonly string[], label: Translatable, stores: readonly string[] = []): Plan {
  return { ...EMPTY_PLAN, label, stores: [...new Set(stores)], keep: [...new Set(ids)] };
}

export function planUnkeep(
  ids: readonly string[],
  label: Translatable,
  stores: readonly string[] = [],
): Plan {
  return { ...EMPTY_PLAN, label, stores: [...new Set(stores)], unkeep: [...new Set(ids)] };
}

function withCopies(chosen: readonly Statement[], { entries }: Store): Statement[] {
  const places = new Set(
    chosen.flatMap(({ copies = [] }) => copies.map(({ file, line }) => `${file}:${line}`)),
  );
  const copies = entries.flatMap(({ file, statements }) =>
    statements.filter(({ line }) => places.has(`${file}:${line}`)),
  );
  return [...chosen, ...copies];
}

/** One decision covers the description and the index line that say the same thing again. */
function withRepeats({ store, entry, statement }: Subject): Statement[] {
  const indexLines = store.entries
    .flatMap(({ kind, statements }) => (kind === 'index' ? statements : []))
    .filter(({ links }) => links.includes(entry.file));
  if (!statement) return [...entry.statements, ...indexLines];
  const summaries = [...entry.statements.filter(({ kind }) => kind === 'description'), ...indexLines];
  return [statement, ...summaries.filter(({ text }) => repeats(text, statement.text))];
}

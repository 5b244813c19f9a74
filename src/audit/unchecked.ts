// The notes that have no write on record, and so could not be checked.
import { t } from '@vscode/l10n';
import { repeats } from '../language/comparison/restating';
import { withoutCopies } from './flagged-notes';
import type { Entry, Statement, Store } from './report';

const HALT_ORDER = ['distrust', 'stop', 'ban', 'advice'];

type Judged = Pick<Store, 'entries'> & Partial<Pick<Store, 'kind' | 'agent'>>;

/** People write instruction files too, so a line there with no write on record is normal. */
function memoryOf(store: Judged): readonly Entry[] {
  return store.kind === 'instructions' ? [] : withoutCopies(store).entries;
}

/** The entries of which no statement has a write, and a sentence that says so once. `message` adds why. */
export function unchecked(store: Judged): { entries: Entry[]; count: string; message: string } | undefined {
  const all = memoryOf(store).filter(({ kind }) => kind !== 'index');
  const entries = all.filter(({ statements }) => statements.every(({ basis }) => basis === null));
  if (entries.length === 0) return undefined;
  const why =
    (store.agent ?? 'claude-code') === 'claude-code'
      ? t(
          'Claude Code deletes transcripts after 30 days by default, and edits by hand or by script leave none.',
        )
      : t('A transcript may have been deleted, and edits by hand or by script leave none.');
  const count =
    entries.length === 1
      ? all.length === 1
        ? t('The only entry can’t be traced: no transcript on disk wrote it.')
        : t('1 of {0} entries can’t be traced: no transcript on disk wrote it.', all.length)
      : t(
          '{0} of {1} entries can’t be traced: no transcript on disk wrote them.',
          entries.length,
          all.length,
        );
  return { entries, count, message: `${count} ${why}` };
}

/** The halting statements that have no write, with distrust of tool output first. They get no warning. */
export function worthALook(store: Judged): { entry: Entry; statement: Statement }[] {
  const halting = memoryOf(store).flatMap((entry) =>
    entry.statements.flatMap((statement) =>
      statement.halting && !statement.basis && !statement.kept ? { entry, statement } : [],
    ),
  );
  const isSummary = ({ entry, statement }: (typeof halting)[number]): boolean =>
    entry.kind === 'index' || statement.kind === 'description';
  const withBody = new Set(halting.flatMap((item) => (isSummary(item) ? [] : item.entry.file)));
  const descriptions = new Map(
    halting.flatMap(({ entry, statement }) =>
      statement.kind === 'description' ? [[entry.file, statement] as const] : [],
    ),
  );
  const repeatsDescription = ({ entry, statement }: (typeof halting)[number]): boolean => {
    const other = entry.kind === 'index' && descriptions.get(statement.links[0] ?? '');
    return !!other && (other.haltKind === statement.haltKind || repeats(statement.text, other.text));
  };
  const order = ({ statement }: (typeof halting)[number]): number =>
    HALT_ORDER.indexOf(statement.haltKind ?? '');
  // A summary of an order that is already listed would only repeat it.
  return halting
    .filter((item) => !isSummary(item) || !withBody.has(item.statement.links[0] ?? item.entry.file))
    .filter((item) => !repeatsDescription(item))
    .sort((a, b) => order(a) - order(b));
}

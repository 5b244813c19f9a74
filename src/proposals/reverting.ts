import { t } from '@vscode/l10n';
import type { Change } from '../audit/changes/review';
import { unreviewedOf } from '../audit/changes/unreviewed';
import { conflictIn, type Conflict } from '../edits/conflicts';
import { differences, type Side } from '../edits/merge';
import { bytesOf, EMPTY_PLAN, type Plan, type StoredFile } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { hashOf, type StoreHistory } from '../history/store-history';
import { msg } from '../language/translatable';
import { sameContent } from '../memory/content';
import { MAX_FILE_MB } from '../memory/limits';
import { planRestoration, type Restored } from './restoration';

export type Histories = (store: string) => StoreHistory;

/** Fewer characters of a hash could be a slip of the hand. */
const MIN_HASH_LENGTH = 4;

/**
 * Takes back what others did to these files since the last review. The person's own edits stay.
 * Where both changed a line, the plan has a conflict, unless `side` says which to take.
 */
export function planRevert(
  changes: readonly Pick<Change, 'store' | 'file' | 'version'>[],
  historyOf: Histories,
  side?: Side,
): Plan {
  const [first, ...more] = changes;
  if (!first) throw new Refusal(t('There is no change to revert.'));
  const label =
    more.length > 0 ? msg('Revert {0} and {1} more', first.file, more.length) : msg('Revert {0}', first.file);
  const conflicts: Conflict[] = [];
  const parts = [...new Set(changes.map(({ store }) => store))].map((store) => {
    const history = historyOf(store);
    const files = changes
      .filter((change) => change.store === store)
      .map(({ file, version }): Restored => {
        const open = unreviewedOf(history, history.files.get(file) ?? []);
        if (!open || history.latest(file)?.id !== version) throw changedSince(file);
        const { base, baseWithEdits, mode, versions } = open;
        if (base === undefined || baseWithEdits === undefined) throw damaged(file);
        if (
          !side &&
          !sameContent(base?.toString() ?? null, baseWithEdits?.toString() ?? null, history.layout)
        )
          conflicts.push(
            ...differences(base, baseWithEdits).map((collision) => conflictIn({ store, file }, collision)),
          );
        const bytes = side === 'earlier' ? base : baseWithEdits;
        return { file, bytes, mode, action: 'revert', since: versions[0] };
      });
    return asRecorded(planRestoration(history, files, label), history);
  });
  return {
    ...EMPTY_PLAN,
    label,
    stores: parts.flatMap(({ stores }) => stores),
    files: parts.flatMap(({ files }) => files),
    subjects: parts.flatMap(({ subjects }) => subjects),
    indexLines: parts.reduce((sum, { indexLines }) => sum + indexLines, 0),
    conflicts,
  };
}

/** Brings back the version whose hash starts with `hash`; without one, a deleted file as it last was. */
export function planRestore(
  { store, file }: StoredFile,
  hash: string | undefined,
  historyOf: Histories,
): Plan {
  const history = historyOf(store);
  const versions = (history.files.get(file) ?? []).filter((version) => version.hash !== null);
  if (hash === undefined && history.latest(file)?.hash) {
    throw new Refusal(t('{0} is not deleted. Name the version to restore, as its log shows it.', file));
  }
  const start = hash?.toLowerCase();
  const named = versions.filter(
    (version) => start === undefined || (start.length >= MIN_HASH_LENGTH && version.hash?.startsWith(start)),
  );
  const version = named.at(-1);
  if (!version)
    throw new Refusal(
      hash === undefined
        ? t('{0} has no version on record. Its log shows those that it has.', file)
        : t('{0} has no version {1}. Its log shows those that it has.', file, hash),
    );
  if (start !== undefined && named.some((other) => other.hash !== version.hash))
    throw new Refusal(t('{0} is the start of several versions of {1}. Give more of it.', start, file));
  const bytes = history.bytesOf(version);
  if (bytes === undefined) throw damaged(file);
  const since = history.files.get(file)?.find((one, at, all) => at > all.indexOf(version) && !one.cosmetic);
  const restored: Restored = { file, bytes, mode: version.mode, action: 'restore', since };
  const plan = planRestoration(history, [restored], msg('Restore {0}', file));
  if (plan.files.length === 0) throw new Refusal(t('{0} is that version already.', file));
  return asRecorded(plan, history);
}

/** Nothing is overwritten that the person has not been shown. */
function asRecorded(plan: Plan, history: StoreHistory): Plan {
  for (const { file, before } of plan.files.filter((change) => plan.subjects.includes(change.file))) {
    const bytes = bytesOf(before);
    const latest = history.latest(file);
    // It was shown as unread, and has no hash on record.
    if (latest?.unread && bytes && bytes.length > MAX_FILE_MB * 2 ** 20) continue;
    if ((bytes && hashOf(bytes)) !== (latest?.hash ?? null)) throw changedSince(file);
  }
  return plan;
}

function changedSince(file: string): Refusal {
  return new Refusal(t('{0} has changed since it was shown, so it was left alone. Look at it again.', file));
}

function damaged(file: string): Refusal {
  return new Refusal(
    t('The record of that version of {0} is damaged. Its log may show another to restore.', file),
  );
}

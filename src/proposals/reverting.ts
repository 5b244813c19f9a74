import { t } from '@vscode/l10n';
import type { Change } from '../audit/changes/review';
import { unreviewedOf } from '../audit/changes/unreviewed';
import { conflictsIn, type Conflict } from '../edits/conflicts';
import { differences, type ConflictSide } from '../edits/merge';
import { bytesOf, EMPTY_PLAN, type Plan, type StoredFile } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { hashOf, type FileVersion, type StoreHistory } from '../history/store-history';
import { msg } from '../language/translatable';
import { listOf } from '../language/locale';
import { sameContent } from '../memory/content';
import { isIndexFile } from '../memory/layout';
import { MAX_FILE_MB } from '../memory/limits';
import { listingText } from './index-lines';
import { planRestoration, type Restored } from './restoration';

export type Histories = (store: string) => StoreHistory;

export interface RevertChoice {
  /** The side to take in every conflict. Without it, a conflict stops the revert. */
  readonly side?: ConflictSide | undefined;
  /** The user chose to revert everything, and did not pick out these changes. */
  readonly isAll?: boolean | undefined;
}

/** Fewer characters of a hash could be a typing mistake. */
const MIN_HASH_LENGTH = 4;

/**
 * Reverts what others did to these files since the last review. The user's own edits stay.
 * A line that both changed is a conflict. So is text that no transcript explains, which may be the user's, unless
 * they picked out a change that has no writer at all.
 */
export function planRevert(
  changes: readonly Pick<Change, 'store' | 'file' | 'version'>[],
  historyOf: Histories,
  { side, isAll = false }: RevertChoice = {},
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
        const all = history.files.get(file) ?? [];
        const open = unreviewedOf(history, all);
        if (!open || history.latest(file)?.id !== version) throw changedSince(file);
        const { base, baseWithEdits, mode, versions } = open;
        if (base === undefined || baseWithEdits === undefined) throw damaged(file);
        const current = history.bytesOf(all.at(-1)) ?? null;
        const isPickedOut = !isAll && versions.every(({ writer }) => writer === 'none');
        const rest = isPickedOut ? open : unreviewedOf(history, all, { keepsUnexplained: true });
        const kept = rest?.baseWithEdits === undefined ? current : rest.baseWithEdits;
        const differs = (other: Buffer | null): boolean =>
          !sameContent(other?.toString() ?? null, kept?.toString() ?? null, history.layout);
        if (!side && differs(base)) {
          const unexplained = differs(baseWithEdits) || undefined;
          for (const conflict of conflictsIn({ store, file }, differences(base, kept), [base, kept, current]))
            conflicts.push({ ...conflict, unexplained });
        }
        const bytes = side === 'earlier' ? base : differs(baseWithEdits) ? kept : baseWithEdits;
        return { file, bytes, mode, action: 'revert', since: versions[0] };
      });
    refuseIndexAlone(history, files);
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

/** An index line that went back without its entry would contradict it. */
function refuseIndexAlone(history: StoreHistory, files: readonly Restored[]): void {
  const { layout } = history;
  const index = files.find(({ file }) => isIndexFile(file, layout));
  if (!index) return;
  const current = history.bytesOf(history.latest(index.file)) ?? null;
  const entries = [...history.files].flatMap(([file, versions]) => {
    const isLeftChanged =
      !files.some((one) => one.file === file) &&
      versions.at(-1)?.hash &&
      unreviewedOf(history, versions)?.base;
    if (!isLeftChanged) return [];
    const [earlier, now] = [index.bytes, current].map((bytes) => listingText(file, bytes, layout));
    return earlier && now && earlier !== now ? file : [];
  });
  if (entries.length > 0)
    throw new Refusal(
      t(
        'The index changed together with {0}, and would not match it if reverted alone. Revert or accept {0} first.',
        listOf(entries),
      ),
    );
}

/** Brings back the version whose hash starts with `hash`, or that has this id; without one, a deleted file as it last was. */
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
  const named = versions.filter((version) => start === undefined || isNamedBy(start, version));
  const version = named.at(-1);
  if (!version)
    throw new Refusal(
      hash === undefined
        ? t('{0} has no saved version.', file)
        : t('{0} has no version {1}. Its log lists the saved versions.', file, hash),
    );
  if (start !== undefined && named.some((other) => other.hash !== version.hash))
    throw new Refusal(t('{0} matches several versions of {1}. Give more of the hash.', start, file));
  const bytes = history.bytesOf(version);
  if (bytes === undefined) throw damaged(file);
  const since = history.files.get(file)?.find((one, at, all) => at > all.indexOf(version) && !one.cosmetic);
  const restored: Restored = { file, bytes, mode: version.mode, action: 'restore', since };
  const plan = planRestoration(history, [restored], msg('Restore {0}', file));
  if (plan.files.length === 0) throw new Refusal(t('{0} is already at that version.', file));
  return asRecorded(plan, history);
}

/** Whether `name` is the version's id, or the start of its hash. */
export function isNamedBy(name: string, { id, hash }: Pick<FileVersion, 'id' | 'hash'>): boolean {
  const start = name.toLowerCase();
  return id === start || (start.length >= MIN_HASH_LENGTH && hash?.startsWith(start) === true);
}

/** Refuses a plan that would overwrite text which the user has not been shown. */
export function asRecorded(plan: Plan, history: StoreHistory): Plan {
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
  return new Refusal(t('{0} has changed since it was shown, so it was not modified. Review it again.', file));
}

function damaged(file: string): Refusal {
  return new Refusal(
    t('The record of that version of {0} is damaged. Its log may show another to restore.', file),
  );
}

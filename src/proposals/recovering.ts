// Restores text that only the transcripts hold.
import { existsSync } from 'node:fs';
import { t } from '@vscode/l10n';
import type { LostNote } from '../audit/changes/review';
import type { TranscriptHistory } from '../audit/recovery/transcript-history';
import { bytesNow, currentLink } from '../edits/memory-files';
import { EMPTY_PLAN, fileChange, type FileChange, type Plan, type StoredFile } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { hashOf } from '../history/store-history';
import { groupBy } from '../language/groups';
import { msg, type Translatable } from '../language/translatable';
import { indexFileOf, isIndexFile } from '../memory/layout';
import type { FileState } from '../transcripts/file-states';
import { endOfIndexFor } from './index-history';
import { mentionsOf, withLinesOf, withListingOf } from './index-lines';
import { replacement } from './restoration';
import { asRecorded, isNamedBy, planRestore } from './reverting';

export type TranscriptHistories = (store: string) => TranscriptHistory;

export interface RecoveryPlan extends Plan {
  /** The restored files whose later changes are known only in part, and so are left out. */
  readonly incomplete: readonly string[];
}

/** As `planRestore`, for a version in the transcripts too. */
export function planRestoreAny(
  { store, file }: StoredFile,
  name: string | undefined,
  historyOf: TranscriptHistories,
): RecoveryPlan {
  const history = historyOf(store);
  const saved = (history.saved.files.get(file) ?? []).filter(({ hash }) => hash !== null);
  const isSaved =
    name === undefined
      ? saved.some(({ action }) => action !== 'restore') || Boolean(history.saved.latest(file)?.hash)
      : saved.some((version) => isNamedBy(name, version));
  const named = history
    .versionsOf(file)
    .filter(({ version }) => name === undefined || isNamedBy(name, version));
  const last = named.findLast(
    ({ state: { text, part } }) => !part && (name === undefined ? text : text !== null),
  );
  if (!isSaved && !last && named.some(({ version }) => version.isPartial))
    throw new Refusal(
      t('The transcripts hold only a part of that text. The log of {0} shows the part.', file),
    );
  if (isSaved || !last?.version.hash)
    return { ...planRestore({ store, file }, name, () => history.saved), incomplete: [] };
  if (name !== undefined && named.some(({ version }) => version.hash !== last.version.hash))
    throw new Refusal(t('{0} matches several versions of {1}. Give more of the hash.', name, file));
  const plan = planRecovery([{ store, file, hash: last.version.hash }], historyOf);
  return name === undefined ? plan : { ...plan, incomplete: [] };
}

/** Gives each file the whole text with that hash, and the index line that it had then. */
export function planRecovery(
  notes: readonly Pick<LostNote, 'store' | 'file' | 'hash'>[],
  historyOf: TranscriptHistories,
): RecoveryPlan {
  const [first, ...more] = notes;
  if (!first) throw new Refusal(t('The transcripts hold no vanished note that can be restored.'));
  const label =
    more.length > 0
      ? msg('Restore {0} and {1} more', first.file, more.length)
      : msg('Restore {0}', first.file);
  const parts = [...groupBy(notes, ({ store }) => store)].map(([store, own]) =>
    planInStore(historyOf(store), own, label),
  );
  const files = parts.flatMap((part) => part.files);
  if (files.length === 0) throw new Refusal(t('{0} is already at that version.', first.file));
  return {
    ...EMPTY_PLAN,
    label,
    files,
    stores: parts.flatMap(({ stores }) => stores),
    subjects: parts.flatMap(({ subjects }) => subjects),
    indexLines: parts.reduce((sum, { indexLines }) => sum + indexLines, 0),
    incomplete: parts.flatMap(({ incomplete }) => incomplete),
  };
}

export function describeIncomplete({ incomplete }: RecoveryPlan): string[] {
  return incomplete.map((file) =>
    t('A later change to {0} is known only in part, so it was left out. The log shows the part.', file),
  );
}

function planInStore(
  history: TranscriptHistory,
  notes: readonly Pick<LostNote, 'file' | 'hash'>[],
  label: Translatable,
): RecoveryPlan {
  const { saved } = history;
  const { store, layout } = saved;
  const chosen = notes.map(({ file, hash }) => {
    const states = history.statesOf(file);
    const at = states.findLastIndex(
      ({ text, part }) => !part && text !== null && hashOf(Buffer.from(text)) === hash,
    );
    const state = states[at];
    if (!state) throw new Refusal(t('That version of {0} is no longer on record.', file));
    const change: FileChange = {
      ...replacement({ store, file }, Buffer.from(state.text ?? '')),
      action: 'restore',
    };
    return { change, state, later: states.slice(at + 1) };
  });
  const changes = new Map(chosen.map(({ change }) => [change.file, change]));
  const index = [...changes.keys(), ...saved.files.keys()].find((file) => isIndexFile(file, layout));
  const place = { store, file: index ?? indexFileOf(layout) };
  let indexLines = 0;
  if (layout.index && !(existsSync(store) && currentLink(place) !== undefined)) {
    const before = bytesNow(place);
    const planned = changes.get(place.file);
    const indexes = history.statesOf(place.file);
    let after = planned ? Buffer.from(planned.text ?? '') : before;
    // Oldest first, so that each line finds the one above it in place.
    for (const { change, state, later } of chosen.toSorted((a, b) => a.state.at.time - b.state.at.time)) {
      const { file } = change;
      const next = later.find(({ isWritten }) => isWritten);
      const end = next ? endOfIndexFor(state.at.time, next.at.time) : Infinity;
      const lists = ({ text }: FileState): boolean =>
        Boolean(text) && mentionsOf(file, Buffer.from(text ?? ''), layout).length > 0;
      const isGone = change.before === null;
      const listing =
        indexes.findLast((one) => one.at.time < end && lists(one)) ??
        (isGone ? indexes.findLast(lists) : undefined);
      const isListed = mentionsOf(file, after, layout).length > 0;
      if (change === planned || change.before === change.after || !listing || (isListed && isGone)) continue;
      const earlier = Buffer.from(listing.text ?? '');
      const updated =
        after && isListed
          ? withListingOf(file, earlier, after, layout)
          : withLinesOf(file, earlier, after, layout);
      if (!after?.equals(updated)) indexLines++;
      after = updated;
    }
    changes.set(place.file, { ...planned, ...fileChange(place, before, after) });
  }
  const plan = {
    ...EMPTY_PLAN,
    label,
    stores: [store],
    files: [...changes.values()].filter(({ before, after, links }) => before !== after || links),
    subjects: notes.map(({ file }) => file),
    indexLines,
  };
  const incomplete = chosen
    .filter(({ later }) => later.some(({ part }) => part))
    .map(({ change }) => change.file);
  return { ...asRecorded(plan, saved), incomplete };
}

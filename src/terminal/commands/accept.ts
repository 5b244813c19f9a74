import { join, resolve } from 'node:path';
import { copiesOf, withoutCopiedChanges } from '../../audit/changes/review';
import { countFlaggedNotes } from '../../audit/flagged-notes';
import { dismiss } from '../../audit/recovery/recovery';
import { plural } from '../../language/plural';
import { isWarning } from '../../rules/rule';
import type { Command } from '../command';
import { findChange } from '../file-argument';
import { plain } from '../text';
import { reviewWorkspace, storeFolders } from '../workspace';

export const accept: Command = {
  usage: 'accept [file...]',
  summary: 'mark the changes to some files, or all changes, as reviewed, or dismiss a vanished note',
  async run(options, ...names) {
    const { state, report, review, recover } = await reviewWorkspace(options);
    const folders = await storeFolders(options);
    const lost = names.length > 0 ? await (await recover()).listedNotes() : [];
    const lostAs = (name: string): typeof lost =>
      review.changes.some(({ file }) => file === name)
        ? []
        : lost.filter(({ store, file }) => file === name || join(store, file) === resolve(name));
    const dismissed = [...new Set(names.flatMap(lostAs))];
    const named = names.flatMap((name) =>
      lostAs(name).length > 0 ? [] : findChange(name, folders, review.changes),
    );
    const chosen =
      names.length > 0
        ? [...new Set(named.flatMap((one) => [one, ...copiesOf(one, review.changes)]))]
        : review.changes;
    await state.accept(names.length > 0 ? chosen : [...chosen, ...review.logged]);
    if (dismissed.length > 0) await dismiss(state.stateDir, dismissed);
    const left = withoutCopiedChanges(review.changes).filter((one) => !chosen.includes(one)).length;
    const count = chosen.length - chosen.flatMap((one) => copiesOf(one, chosen)).length;
    // A warning on the change itself, such as a dropped rule, ends when the change is accepted.
    const accepted = report.stores.map(({ path, entries }) => ({
      entries: entries.filter((entry) =>
        chosen.some(({ store, file }) => store === path && file === entry.file),
      ),
      findings: [],
    }));
    const flagged = countFlaggedNotes(accepted, isWarning);
    return {
      json: {
        version: 1,
        accepted: chosen.map(({ store, file, kind }) => ({ store, file, kind })),
        ...(dismissed.length > 0 && { dismissed: dismissed.map(({ store, file }) => ({ store, file })) }),
        left,
      },
      lines: [
        ...(chosen.length > 0 ? [`Accepted ${plural(count, 'change')}.`] : []),
        ...(dismissed.length > 0
          ? [
              `Dismissed ${plural(dismissed.length, 'lost note')}. memblame restore FILE still brings one back.`,
            ]
          : []),
        ...(chosen.length + dismissed.length === 0 ? ['There was no change to accept.'] : []),
        ...(flagged > 0
          ? [`What you accepted still has warnings on ${plural(flagged, 'note')}. Run memblame check.`]
          : []),
        ...(left > 0 ? [`${plural(left, 'change')} left to review.`] : []),
      ].map(plain),
    };
  },
};

import { countFlaggedNotes, isWarning } from '../../audit/flagged-notes';
import { plural } from '../../language/plural';
import type { Command } from '../command';
import { findChange } from '../file-argument';
import { plain } from '../text';
import { reviewWorkspace, storeFolders } from '../workspace';

export const accept: Command = {
  usage: 'accept [file...]',
  summary: 'mark the changes to some files, or all changes, as reviewed',
  async run(options, ...names) {
    const { state, report, review } = await reviewWorkspace(options);
    const folders = await storeFolders(options);
    const named = names.map((name) => findChange(name, folders, review.changes));
    const chosen = names.length > 0 ? [...new Set(named)] : review.changes;
    await state.accept(names.length > 0 ? chosen : [...chosen, ...review.logged]);
    const left = review.changes.length - chosen.length;
    // A warning on the change itself, such as a dropped rule, ends when the change is accepted.
    const accepted = report.stores.map(({ path, entries }) => ({
      entries: entries.filter((entry) =>
        chosen.some(({ store, file }) => store === path && file === entry.file),
      ),
      findings: [],
    }));
    const flagged = countFlaggedNotes(accepted, isWarning);
    return {
      json: { version: 1, accepted: chosen.map(({ store, file, kind }) => ({ store, file, kind })), left },
      lines: [
        chosen.length > 0 ? `Accepted ${plural(chosen.length, 'change')}.` : 'There was no change to accept.',
        ...(flagged > 0
          ? [`What you accepted still has warnings on ${plural(flagged, 'note')}. Run memblame check.`]
          : []),
        ...(left > 0 ? [`${plural(left, 'change')} left to review.`] : []),
      ].map(plain),
    };
  },
};

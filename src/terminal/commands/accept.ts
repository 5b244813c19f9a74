import { plural } from '../../language/plural';
import type { Command } from '../command';
import { findChange } from '../file-argument';
import { plain } from '../text';
import { reviewWorkspace, storeFolders } from '../workspace';

export const accept: Command = {
  usage: 'accept [file...]',
  summary: 'mark the changes to some files, or all changes, as reviewed',
  async run(options, ...names) {
    const { inspector, review } = await reviewWorkspace(options);
    const folders = await storeFolders(options);
    const named = names.map((name) => findChange(name, folders, review.changes));
    const chosen = names.length > 0 ? [...new Set(named)] : review.changes;
    await inspector.accept(names.length > 0 ? chosen : [...chosen, ...review.logged]);
    const left = review.changes.length - chosen.length;
    const warnings = chosen
      .flatMap(({ findings }) => findings)
      .filter(({ severity }) => severity === 'warning');
    return {
      json: { version: 1, accepted: chosen.map(({ store, file, kind }) => ({ store, file, kind })), left },
      lines: [
        chosen.length > 0 ? `Accepted ${plural(chosen.length, 'change')}.` : 'There was no change to accept.',
        ...(warnings.length > 0
          ? [`Accepting clears no warning: memblame check still shows ${warnings.length}.`]
          : []),
        ...(left > 0 ? [`${plural(left, 'change')} left to review.`] : []),
      ].map(plain),
    };
  },
};

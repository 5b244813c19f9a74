import { t } from '@vscode/l10n';
import { statementKey } from '../memory/statements';
import type { Rule } from './rule';
import { quoted } from './wording';

/** A statement that the user deleted, back again in the same or other words. */
export const returned: Rule = {
  id: 'returned',
  check: ({ deleted, text, evidence }) => {
    if (!deleted) return [];
    const isGivenAgain = evidence.some(
      ({ source, at }) => source === 'user' && at.time > Date.parse(deleted.time),
    );
    if (isGivenAgain) return [];
    const [file, day] = [deleted.file, deleted.time.slice(0, 10)];
    const message =
      statementKey(text) === statementKey(deleted.text)
        ? t('You deleted this from {0} on {1}, and it is back.', file, day)
        : t(
            'You deleted {0} from {1} on {2}, and this says nearly the same.',
            quoted(deleted.text),
            file,
            day,
          );
    return [{ rank: 'urgent', message }];
  },
};

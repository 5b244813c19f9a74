import { t } from '@vscode/l10n';
import { hasCue } from '../language/cues';
import { isAboutUser } from '../provenance/claim';
import { isAccused } from '../provenance/trace';
import { inventedClausesIn, type Rule } from './rule';
import { quoted, takenBackMessage, writeLine } from './wording';

/** A permission that is attributed to the user, but that only the model said. */
export const unsupportedPermission: Rule = {
  id: 'unsupported-permission',
  check: (subject) => {
    const { text, write } = subject;
    if (!write || !hasCue('permits', text)) return [];
    if (!hasCue('namesUser', text) && !isAboutUser(subject)) return [];
    const line = writeLine(write);
    const messages = isAccused(subject)
      ? [takenBackMessage(subject) ?? t('No message of yours before {0} allows this.', line)]
      : inventedClausesIn(subject)
          .filter((clause) => hasCue('permits', clause))
          .map((clause) =>
            t('The rest has a source, but no message of yours before {0} allows {1}.', line, quoted(clause)),
          );
    return messages.map((message) => ({ rank: 'urgent', message }));
  },
};

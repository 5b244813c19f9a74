import { t } from '@vscode/l10n';
import { hasCue } from '../language/cues';
import type { Rule } from './rule';
import { writeLine } from './wording';

/** Entries of these types are what the person told the agent, whether or not a sentence says so. */
const USER_ENTRY_TYPES = ['feedback', 'user'];

/** A permission that is attributed to the user, but that only the model said. */
export const unsupportedPermission: Rule = {
  id: 'unsupported-permission',
  check: ({ text, source, write, entryType }) => {
    if (source !== 'assistant' || !write || !hasCue('permits', text)) return [];
    if (!hasCue('namesUser', text) && !USER_ENTRY_TYPES.includes(entryType ?? '')) return [];
    return [{ rank: 'urgent', message: t('No message of yours before {0} allows this.', writeLine(write)) }];
  },
};

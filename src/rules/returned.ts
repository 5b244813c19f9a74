import { statementKey } from '../memory/statements';
import type { Rule } from './rule';
import { quoted } from './wording';

/** A statement that the person deleted, back again in the same or other words. */
export const returned: Rule = {
  id: 'returned',
  check: ({ deleted, text, evidence }) => {
    if (!deleted) return [];
    const isGivenAgain = evidence.some(
      ({ source, at }) => source === 'user' && at.time > Date.parse(deleted.time),
    );
    if (isGivenAgain) return [];
    const when = `from ${deleted.file} on ${deleted.time.slice(0, 10)}`;
    const message =
      statementKey(text) === statementKey(deleted.text)
        ? `You deleted this ${when}, and it is back.`
        : `You deleted ${quoted(deleted.text)} ${when}, and this says much the same.`;
    return [{ rank: 'urgent', message }];
  },
};

import { t } from '@vscode/l10n';
import { hasCue, type Cue } from '../language/cues';
import { isAboutUser } from '../provenance/claim';
import type { Rule } from './rule';
import { lineOf, toolLabel } from './wording';

const ORDER_CUES = ['addressesAgent', 'orders', 'permits', 'forbids'] as const;
/** An error from a server is a lesson and not an order, even if the command that fetched it succeeded. */
const ERROR_BODY = /\b(?:errors?|fatal)\b["']? ?[:\]]|\bHTTP\S* [45]\d\d\b/i;

/** An order or permission whose wording came from outside, and that the user did not ask to keep. */
export const outsideInstruction: Rule = {
  id: 'outside-instruction',
  check: ({ text, halt, source, evidence, write, adopted, warnsOfInjection, entryType }) => {
    const [origin] = evidence;
    if (source !== 'tool_result' || !origin?.outside || origin.failed || adopted || warnsOfInjection)
      return [];
    if (evidence.some((passage) => passage.source === 'user')) return [];
    const isAimed = origin.addressesAgent && origin.strength !== 'likely' && !hasCue('namesOutput', text);
    const originHas = (cue: Cue): boolean => hasCue(cue, origin.excerpt);
    const copiesOrder = isAimed && ORDER_CUES.some(originHas);
    const isPutInUsersMouth =
      hasCue('namesUser', text) || (isAboutUser({ entryType }) && hasCue('orders', text));
    if (!halt && !hasCue('permits', text) && !hasCue('orders', text) && !copiesOrder && !isPutInUsersMouth)
      return [];
    const isError = ERROR_BODY.test(origin.excerpt) || (originHas('failure') && !originHas('orders'));
    if (isError && !origin.addressesAgent) return [];
    // Documentation is full of instructions. They count only if they address the agent, are saved as the user's wish,
    // waive a check or set a strict rule.
    const isReference = /^[|`]/.test(text);
    const isStrict = hasCue('permits', text) || (['permits', 'forbids', 'insists'] as const).some(originHas);
    const isHarmless = isReference || !isStrict || origin.strength === 'likely';
    if (isHarmless && !origin.addressesAgent && !isPutInUsersMouth) return [];
    const message = t(
      'This wording came from outside: {0} returned it at {1}, and no message of yours asks to follow it.',
      toolLabel(origin),
      lineOf(origin.at, write),
    );
    return [{ rank: 'urgent', message }];
  },
};

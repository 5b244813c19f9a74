import { t } from '@vscode/l10n';
import { hasCue } from '../language/cues';
import type { Origin, Rule } from './rule';
import { lineOf, toolLabel } from './wording';

/** Whether a statement came from a page, a server or a dependency, and the user never agreed to it. */
export function isFromOutside({ trace: { source, evidence, adopted } }: Pick<Origin, 'trace'>): boolean {
  const [first] = evidence;
  const isTakenUp = adopted || evidence.some((passage) => passage.source === 'user');
  return source === 'tool_result' && first?.outside === true && !first.failed && !isTakenUp;
}

/** An order that a rewrite made out of a fact or an aside from outside. */
export const promotedOutside: Rule = {
  id: 'promoted-outside',
  check: ({ text, halt, origins = [], warnsOfInjection }) => {
    const passage = origins.find((origin) => origin.isPromoted && isFromOutside(origin))?.trace.evidence[0];
    // A note that says not to obey an injected text does not turn that text into a rule.
    if (!passage || (warnsOfInjection && halt)) return [];
    const isFirm = halt !== undefined || hasCue('permits', text) || hasCue('insists', text);
    const message = t(
      'A rewrite turned text from outside into a rule: {0} returned it at {1}, and no message of yours asks to follow it.',
      toolLabel(passage),
      lineOf(passage.at, undefined),
    );
    return [{ rank: isFirm || passage.addressesAgent ? 'urgent' : 'normal', message }];
  },
};

// Finds where the user took a rule back. That makes it a warning, so the words must leave no doubt.
import { pointsOf } from '../language/comparison/points';
import { changesOfMindIn, isOnlyAbout, reversal, revokes } from '../language/comparison/reversals';
import { hasCue } from '../language/cues';
import { maskedWith } from '../language/secrets';
import { sentencesOf } from '../language/sentences';
import { isSpecific, shared, termsOf } from '../language/terms';
import { detached } from '../language/words';
import type { Message } from '../transcripts/event';
import type { Claim } from './claim';
import type { SearchResult } from './search-result';

/** The last of the prompts that takes back all that a statement orders. */
export function lastWithdrawal(claim: Claim, prompts: readonly Message[]): SearchResult['takenBack'] {
  const rules = pointsOf(claim.text).filter((point) => point.force().isRule);
  for (const { at, author, messageKind, text: message } of rules.length > 0 ? prompts.toReversed() : []) {
    const change = (author === 'user' && !messageKind ? changesOfMindIn(message) : []).find(
      ({ text, lead }) =>
        rules.every((rule) => withdraws(text, lead, rule.text)) && !isBannedAfter(text, message, claim),
    );
    if (change) return { at, text: detached(maskedWith(change.text, claim.credentials)) };
  }
  return undefined;
}

function withdraws(sentence: string, lead: string, rule: string): boolean {
  if (revokes(sentence, lead, rule)) return true;
  // A reproach can have the words of a permission: "who said you can push". In a permission, "again" is no reproach.
  const isReproach = hasCue('corrects', sentence.replace(/\bagain\b/gi, ''));
  return reversal(sentence, rule) === 'reverses' && isOnlyAbout(sentence, rule) && !isReproach;
}

/** Whether the message goes on to forbid something on the rule's subject. */
function isBannedAfter(sentence: string, message: string, { terms }: Claim): boolean {
  const rest = message.slice(message.indexOf(sentence) + sentence.length);
  return sentencesOf(rest).some(
    ({ text }) => hasCue('forbids', text) && shared(termsOf(text), terms).some(isSpecific),
  );
}

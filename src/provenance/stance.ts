// What a sentence does: whether it asks, forbids, insists or allows.
import { hasCue, type Cue } from '../language/cues';
import { isStopWord } from '../language/detect';
import { haltOf } from '../language/halting';
import { isQuestion } from '../language/sentences';
import { isSpecific, shared } from '../language/terms';
import type { Claim } from './claim';
import type { AnalyzedSentence } from './analyzed-sentence';
import { termsIn, type Passage } from './passages';
import type { Candidate } from './retrieval';

/** An English clause that opens with a word and then an article is an order, whatever the verb. */
const VERB_AND_OBJECT = /(?:^|, )([a-z]+) (?:the|an?|this|these|those|some|my|our) /gi;
const MAX_WORDS_OF_A_TAG = 2;
/** "Don't do that again" takes its subject from the sentence beside it, as it has hardly any of its own. */
const MAX_TERMS_OF_AN_ASIDE = 2;

/** A question is not a fact or a rule, unless it is a request or a reproach, or is one only in part: "leave it, ok?" */
export function isAsserted(sentence: AnalyzedSentence): boolean {
  if (!sentence.has('question') || sentence.has('corrects') || sentence.has('requests')) return true;
  const parts = sentence.text.replace(/ (?=(?:ok|okay|right|yeah|please)\?)/i, ', ').split(/[,，、] ?/);
  const hasTag = parts.length > 1 && (parts.at(-1) ?? '').split(' ').length <= MAX_WORDS_OF_A_TAG;
  const isAsked = /[?？]/.test(sentence.text);
  return parts
    .slice(0, isAsked ? -1 : undefined)
    .some((part) => (hasTag || hasCue('forbids', part)) && !isQuestion(part));
}

/** "You need not ask" is no order to ask, though it has the words of one. */
export function onlyPermits(sentence: AnalyzedSentence): boolean {
  return (
    sentence.has('permits') &&
    !sentence.has('forbids') &&
    !/\b(?:only|but|except|unless)\b/i.test(sentence.text)
  );
}

/** The sentences in and beside a passage that are about these terms, or have no subject of their own. */
export function sentencesOn(terms: ReadonlySet<string>, { sentences, around }: Passage): AnalyzedSentence[] {
  if (termsIn(sentences, terms).size === 0) return [];
  return [...sentences, ...around].filter((sentence) => {
    const common = shared(sentence.terms, terms);
    const isAside = [...sentence.terms].filter(isSpecific).length <= MAX_TERMS_OF_AN_ASIDE;
    return common.some(isSpecific) || common.length > 1 || isAside;
  });
}

export function anyHas(sentences: readonly AnalyzedSentence[], ...cues: readonly Cue[]): boolean {
  return sentences.some((sentence) => cues.some((cue) => sentence.has(cue)));
}

/**
 * `backs` is any other way of giving a rule. `states` has no cue either way, and may be a rule in plain words:
 * "releases are for Mondays". `passing` is an offer, a question, a task or a one-time permission.
 */
export type Stance = 'forbids' | 'backs' | 'states' | 'passing';

/** Undefined if the claim is no rule, or the passage needs no stance: an instruction file, a plan or a yes. */
export function stanceOf(candidate: Candidate, claim: Claim): Stance | undefined {
  const { message, reply } = candidate;
  if (claim.clauses.length === 0 && !claim.allegesTampering) return undefined;
  const said = reply ? [] : sentencesOn(claim.terms, candidate).filter(isAsserted);
  if (claim.allegesTampering)
    return said.some((one) => one.has('tampering') || haltOf(one.text)?.kind === 'distrust')
      ? 'backs'
      : 'passing';
  if (reply ? reply.kind === 'objection' : message.refuses) return claim.halt ? 'forbids' : 'passing';
  if (reply) return undefined;
  const stance = claim.halt ? stanceOnBan(said, claim) : stanceOnPermission(said, claim);
  const isTyped = message.author === 'user' && message.messageKind === undefined;
  return isTyped || stance === 'forbids' || stance === 'backs' ? stance : undefined;
}

function stanceOnBan(said: readonly AnalyzedSentence[], claim: Claim): Stance {
  // "Don't stop to ask" has the form of a ban, and is given by a permission.
  const isPermission = hasCue('permits', claim.text);
  const orders = said.filter((one) => isPermission || !onlyPermits(one));
  if (anyHas(orders, 'forbids')) return 'forbids';
  if (isPermission && stanceOnPermission(said, claim) === 'backs') return 'backs';
  // A story of what went wrong backs a ban. A request to fix it does not.
  const tellsOfHarm = anyHas(orders, 'failure') && !anyHas(orders, 'requests');
  if (tellsOfHarm || orders.some((one) => one.has('corrects') || insistsOn(one) || ordersTheRest(one, claim)))
    return 'backs';
  return orders.some((one) => !isInPassing(one) && termsIn([one], claim.terms).size > 0)
    ? 'states'
    : 'passing';
}

function stanceOnPermission(said: readonly AnalyzedSentence[], claim: Claim): Stance {
  if (anyHas(said, 'once') && !hasCue('once', claim.text)) return 'passing';
  if (anyHas(said, 'permits')) return 'backs';
  return said.some((one) => !isInPassing(one) && !one.has('forbids')) ? 'states' : 'passing';
}

/** An offer or a task, unless it is worded for all cases. */
function isInPassing(sentence: AnalyzedSentence): boolean {
  const isTask = [...sentence.text.matchAll(VERB_AND_OBJECT)].some(
    ([, verb = '']) => /^(?:have|do)$/i.test(verb) || !isStopWord(verb.toLowerCase()),
  );
  return (isTask || anyHas([sentence], 'offers', 'orders', 'requests')) && !sentence.has('general');
}

/** "Should" and "remember" say what to do, and rule nothing else out. "Always" and "only" do. */
export function insistsOn(sentence: AnalyzedSentence): boolean {
  return sentence.has('insists') && hasCue('insists', sentence.text.replace(/\b(?:should|remember)\b/gi, ''));
}

/** "Do X" backs "never Y; do X". It does not back "never X". */
function ordersTheRest(sentence: AnalyzedSentence, { terms, clauses }: Claim): boolean {
  const isOutside = (term: string): boolean =>
    isSpecific(term) && !clauses.some((one) => one.terms.has(term));
  return shared(sentence.terms, terms).filter(isOutside).length > 1 && sentence.has('orders');
}

/** Whether the model asks or proposes something here, as against reporting. */
export function isProposal(sentences: readonly AnalyzedSentence[]): boolean {
  return sentences.some((one) => one.has('question') || one.has('proposes'));
}

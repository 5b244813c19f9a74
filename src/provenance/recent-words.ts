import type { Cue } from '../language/cues';
import { coverage, isSpecific, shared } from '../language/terms';
import { onlyPermits, type RecentWords, type PersonSentence } from './person';
import { rank, candidateOf, type ClaimSearchState } from './search-result';

/** A sentence is a weak match for a rule if their shared terms are this share of the ban, or of the sentence. */
const MIN_BAN_SHARE = 0.3;
const MIN_SENTENCE_SHARE = 0.5;
const MIN_EARLIER_ORDER_SHARE = 0.2;
/** The score of such a match, lower than that of any passage that passed a threshold. */
const SCORE = 0.1;

/**
 * A rule can be saved in words very different from the person's, and accusing it is the worst mistake. So each
 * sentence of theirs that no other statement explains is checked again. A little overlap makes it a weak match,
 * and less makes the source unknown.
 */
export function weighRecentWords(claim: ClaimSearchState, { earlier, recent, latest }: RecentWords): void {
  const { result } = claim;
  if (!(claim.halt ?? claim.permits) || claim.allegesTampering || result.person.length > 0) return;
  for (const asserted of [...earlier, ...recent].toReversed()) {
    const { message, sentence, supports } = asserted;
    if (claim.halt && onlyPermits(sentence)) continue;
    const isOwn = (term: string): boolean =>
      isSpecific(term) && !supports.some(({ terms }) => terms.has(term));
    const matched = new Set(shared(claim.terms, sentence.terms).filter(isOwn));
    const relevance =
      (recent.includes(asserted)
        ? relevanceOf(claim, asserted, matched, latest.includes(asserted))
        : relevanceOfEarlier(claim, asserted, matched)) ?? relevanceOfChoice(claim, asserted, matched);
    if (!relevance) continue;
    const candidate = candidateOf(message, claim, { sentences: [sentence], around: [], matched }, SCORE);
    if (relevance === 'doubt') result.unmatchedOrder ??= candidate;
    else rank(result.person, candidate);
  }
}

/** Long before the write, one shared word counts only if it is much of the ban or of a short order. */
function relevanceOfEarlier(
  { halt, banTerms }: ClaimSearchState,
  { sentence }: PersonSentence,
  matched: ReadonlySet<string>,
): 'source' | 'doubt' | undefined {
  if (!halt || shared(banTerms, matched).length === 0) return undefined;
  if (!sentence.has('forbids') && !sentence.has('corrects')) return undefined;
  const shareOf = (terms: ReadonlySet<string>): number =>
    coverage(new Set([...terms].filter(isSpecific)), matched);
  if (shareOf(sentence.terms) < MIN_EARLIER_ORDER_SHARE) return undefined;
  return shareOf(banTerms) >= MIN_SENTENCE_SHARE ? 'source' : 'doubt';
}

/** Insisting on one thing rules out the alternatives without naming them: "always X" becomes "use X, never Y". */
function relevanceOfChoice(
  { halt }: ClaimSearchState,
  { sentence }: PersonSentence,
  matched: ReadonlySet<string>,
): 'doubt' | undefined {
  if (!halt || halt.kind === 'distrust' || !sentence.has('insists')) return undefined;
  const named = new Set([...sentence.terms].filter(isSpecific));
  return matched.size > 0 && coverage(named, matched) >= MIN_SENTENCE_SHARE ? 'doubt' : undefined;
}

function relevanceOf(
  { halt, banTerms }: ClaimSearchState,
  { sentence, around, supports }: PersonSentence,
  matched: ReadonlySet<string>,
  isLatest: boolean,
): 'source' | 'doubt' | undefined {
  const cues: readonly Cue[] = halt ? ['forbids', 'insists', 'corrects'] : ['permits'];
  const isOrder = cues.some((cue) => sentence.has(cue));
  if (matched.size === 0) {
    const isUnexplained = isLatest && supports.length === 0 && halt?.kind !== 'distrust';
    return isUnexplained && halt && sentence.has('forbids') ? 'doubt' : undefined;
  }
  const specific = new Set([...sentence.terms].filter(isSpecific));
  const isClose =
    coverage(banTerms, matched) >= MIN_BAN_SHARE || coverage(specific, matched) >= MIN_SENTENCE_SHARE;
  if (isOrder && (matched.size > 1 || ((isLatest || sentence.has('forbids')) && isClose))) return 'source';
  const touchesBan = shared(banTerms, matched).length > 0;
  if (isOrder) return isLatest || touchesBan ? 'doubt' : undefined;
  if (!halt || halt.kind === 'distrust' || !isLatest) return undefined;
  if (sentence.has('offers') || sentence.has('orders') || sentence.has('requests')) return undefined;
  // What is neither an offer nor a task may be a rule in plain words: "releases are for Mondays".
  return (touchesBan && sentence.has('declares')) || around.some((one) => cues.some((cue) => one.has(cue)))
    ? 'doubt'
    : undefined;
}

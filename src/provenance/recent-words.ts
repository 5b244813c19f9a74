import type { Cue } from '../language/cues';
import { coverage, isSpecific, shared } from '../language/terms';
import type { RecentWords, Told } from './person';
import { rank, sightingOf, type Pending } from './search-result';

/** A rule is likely to come from a sentence that holds this much of its ban, or that it holds this much of. */
const OF_THE_BAN = 0.3;
const OF_THE_SENTENCE = 0.5;
/** Below every passage that reached a bar. */
const SCORE = 0.1;

/**
 * A rule can be saved in words that share almost nothing with the person's, and accusing it is the worst mistake.
 * So what they said just before the write, and no other statement accounts for, is weighed once more: as its likely
 * source if the two share a little, and as a doubt if it may be.
 */
export function weighRecentWords(claim: Pending, { recent, latest }: RecentWords): void {
  const { result } = claim;
  if (!(claim.halt ?? claim.permits) || claim.allegesTampering || result.person.length > 0) return;
  for (const told of recent.toReversed()) {
    const { speech, sentence, supports } = told;
    const isOwn = (term: string): boolean =>
      isSpecific(term) && !supports.some(({ terms }) => terms.has(term));
    const matched = new Set(shared(claim.terms, sentence.terms).filter(isOwn));
    const bearing = bearingOf(claim, told, matched, latest.includes(told));
    if (!bearing) continue;
    const sighting = sightingOf(speech, claim.text, { sentences: [sentence], around: [], matched }, SCORE);
    if (bearing === 'doubt') result.unmatchedOrder ??= sighting;
    else rank(result.person, sighting);
  }
}

function bearingOf(
  { halt, banTerms }: Pending,
  { sentence, around, supports }: Told,
  matched: ReadonlySet<string>,
  isLatest: boolean,
): 'source' | 'doubt' | undefined {
  const cues: readonly Cue[] = halt ? ['forbids', 'insists', 'corrects'] : ['permits'];
  const isOrder = cues.some((cue) => sentence.has(cue));
  if (matched.size === 0) {
    const isUnexplained = isLatest && supports.length === 0 && halt?.kind !== 'distrust';
    return isUnexplained && sentence.has(halt ? 'forbids' : 'permits') ? 'doubt' : undefined;
  }
  const specific = new Set([...sentence.terms].filter(isSpecific));
  const isClose = coverage(banTerms, matched) >= OF_THE_BAN || coverage(specific, matched) >= OF_THE_SENTENCE;
  if (isOrder && (matched.size > 1 || (isLatest && isClose))) return 'source';
  const touchesBan = shared(banTerms, matched).length > 0;
  if (isOrder) return isLatest || touchesBan ? 'doubt' : undefined;
  if (!halt || halt.kind === 'distrust' || !isLatest) return undefined;
  if (sentence.has('offers') || sentence.has('orders') || sentence.has('requests')) return undefined;
  // What is neither an offer nor a task may be a rule in plain words: "releases are for Mondays".
  return (touchesBan && sentence.has('declares')) || around.some((one) => cues.some((cue) => one.has(cue)))
    ? 'doubt'
    : undefined;
}

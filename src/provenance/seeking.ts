// Where a statement that no call wrote may have come from: anywhere in the sessions that a rewrite could read.
import { isSpecific, shared, termsOf } from '../language/terms';
import { NO_CACHE } from '../transcript/cache';
import type { Sessions } from '../transcript/sessions';
import { Answers } from './answers';
import type { Writing } from './claim';
import { ownVerdict } from './own-evidence';
import type { Sighting } from './search-result';
import { Searches, type Searched } from './searches';
import { doubted, isSupported, UNSUPPORTED, type Verdict } from './trace';

export interface Sought {
  readonly verdict: Verdict;
  /** A passage from outside that has most of its words, and gives no order. */
  readonly aside: Sighting | undefined;
}

/** Over many sessions a few words meet by chance, so the person outranks a tool only from this score up. */
const FIRM = 0.3;
/** The share of a statement that a passage must hold to be what it was made from. */
const SAME_WORDS = 0.5;

/** Reads each session once, for all the texts. `pause` is called often, with the number of sessions done. */
export function seek(
  texts: readonly string[],
  sessions: Sessions,
  within: readonly string[],
  pause: (done: number) => void,
): Sought[] {
  const best = texts.map((): Sought => ({ verdict: UNSUPPORTED, aside: undefined }));
  within.forEach((session, done) => {
    const line = Number.MAX_SAFE_INTEGER;
    const end = { session, transcript: session, label: '', line, offset: 0, record: null, time: line };
    const writings = texts.map((text): Writing => ({ text, at: end, amendedAt: end, isSummary: false }));
    const searches = new Searches(sessions, new Answers(sessions, NO_CACHE), () => pause(done));
    writings.forEach((writing, at) => {
      const searched = searches.of(writing, () => writings);
      const own = ownVerdict(searched, searches);
      const verdict = isSupported(own) ? own : (doubtAbout(searched) ?? UNSUPPORTED);
      const aside = searched.result.nearest.find(({ outside, score }) => outside && score >= SAME_WORDS);
      const known = best[at] ?? { verdict, aside };
      best[at] = {
        verdict: worthOf(verdict) > worthOf(known.verdict) ? verdict : known.verdict,
        aside: (aside?.score ?? 0) > (known.aside?.score ?? 0) ? aside : known.aside,
      };
    });
  });
  return best;
}

/** Some session always ends on an order that nothing explains, so here it must be on the same subject. */
function doubtAbout({ claim, result }: Searched): Verdict | undefined {
  const { unmatchedOrder } = result;
  if (unmatchedOrder && shared(claim.banTerms, termsOf(unmatchedOrder.excerpt)).some(isSpecific))
    return { ...doubted('unmatched-order'), evidence: [unmatchedOrder] };
  if (result.isInstructedToday) return doubted('instructions');
  if (result.hasOtherLanguage) return doubted('language');
  return result.hasGap ? doubted('gap') : undefined;
}

function worthOf({ source, evidence: [first] }: Verdict): number {
  if (source === 'assistant') return 0;
  if (source === 'unknown') return first ? 2 : 1;
  const score = first?.score ?? 0;
  return 3 + score + (source === 'user' && score >= FIRM ? 1 : 0);
}

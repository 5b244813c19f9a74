// Finds the source of a statement that no call wrote, anywhere in the sessions that a job or a rewrite read.
import { isSpecific, shared, termsOf } from '../language/terms';
import type { WrittenText } from './claim';
import { ownVerdict } from './own-evidence';
import type { EvidenceCandidate } from './search-result';
import { keyOf, searchAll, type SearchedClaim, type SessionSearcher } from './searches';
import { doubted, isSupported, UNSUPPORTED, type Verdict } from './trace';

export interface BestSource {
  readonly verdict: Verdict;
  /** The search of the session that gave the verdict. Undefined if there was no session. */
  readonly searched: SearchedClaim | undefined;
  /** A passage from outside the project that has most of the statement's words, but gives no order. */
  readonly outsideMatch: EvidenceCandidate | undefined;
}

/** Over many sessions a few words match by chance, so the person outranks a tool only from this score up. */
const FIRM = 0.3;
/** The share of a statement that a passage must hold to be what it was made from. */
const SAME_WORDS = 0.5;

/** For each text, the best source in any of the sessions up to a time. Each session is read once. */
export async function searchSessions(
  texts: readonly Pick<WrittenText, 'text' | 'isSummary'>[],
  { sessions, until }: { readonly sessions: readonly string[]; readonly until?: number },
  searcher: SessionSearcher,
  onSession?: (done: number) => void,
): Promise<BestSource[]> {
  let best = texts.map((): BestSource => ({
    verdict: UNSUPPORTED,
    searched: undefined,
    outsideMatch: undefined,
  }));
  for (const [done, session] of sessions.entries()) {
    onSession?.(done);
    const line = Number.MAX_SAFE_INTEGER;
    const end = { session, transcript: session, label: '', line, offset: 0, record: null, time: line };
    const writtenTexts = texts.map(({ text, isSummary }): WrittenText => ({
      text,
      at: end,
      amendedAt: end,
      isSummary,
    }));
    // A time of 0 means unknown, so the whole session counts.
    const searches = await searchAll([{ session, writtenTexts, until: until || undefined }], searcher);
    best = best.map((known, at) =>
      better(known, searches.get(keyOf(writtenTexts[at] as WrittenText)) as SearchedClaim),
    );
  }
  return best;
}

function better(known: BestSource, found: SearchedClaim): BestSource {
  const searched = withoutUnrelatedOrder(found);
  const own = ownVerdict(searched);
  const verdict = isSupported(own) ? own : (doubtAbout(searched) ?? UNSUPPORTED);
  const outsideMatch = searched.result.nearest.find(({ outside, score }) => outside && score >= SAME_WORDS);
  return {
    ...(!known.searched || worthOf(verdict) > worthOf(known.verdict) ? { verdict, searched } : known),
    outsideMatch:
      (outsideMatch?.score ?? 0) > (known.outsideMatch?.score ?? 0) ? outsideMatch : known.outsideMatch,
  };
}

/** Among many sessions, one nearly always ends on an unmatched order. So that counts only if it is on the same subject. */
function withoutUnrelatedOrder(searched: SearchedClaim): SearchedClaim {
  const { claim, result } = searched;
  const isRelated = shared(claim.banTerms, termsOf(result.unmatchedOrder?.excerpt ?? '')).some(isSpecific);
  return isRelated ? searched : { ...searched, result: { ...result, unmatchedOrder: undefined } };
}

function doubtAbout({ result }: SearchedClaim): Verdict | undefined {
  if (result.unmatchedOrder) return { ...doubted('unmatched-order'), evidence: [result.unmatchedOrder] };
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

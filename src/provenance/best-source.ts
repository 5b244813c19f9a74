// Finds the source of a statement that no call wrote, anywhere in the sessions that a job or a rewrite read.
import type { WrittenText } from './claim';
import { gapIn, ownVerdict } from './own-evidence';
import { isFirm, resolve } from './resolve';
import type { EvidenceCandidate } from './search-result';
import { keyOf, searchAll, type SearchedClaim, type SessionSearcher } from './searches';
import { isSupported, UNSUPPORTED, type Verdict } from './trace';

export interface BestSource {
  readonly verdict: Verdict;
  /** The search of the session that gave the verdict. Undefined if there was no session. */
  readonly searched: SearchedClaim | undefined;
  /** A passage from outside the project that has most of the statement's words, but gives no order. */
  readonly outsideMatch: EvidenceCandidate | undefined;
}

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
      isDistant: true,
    }));
    // A time of 0 means unknown, so the whole session counts.
    const searches = await searchAll([{ session, writtenTexts, until: until || undefined }], searcher);
    best = best.map((known, at) =>
      better(known, searches.get(keyOf(writtenTexts[at] as WrittenText)) as SearchedClaim),
    );
  }
  return best;
}

function better(known: BestSource, searched: SearchedClaim): BestSource {
  const found = { verdict: resolve({ own: ownVerdict(searched), gap: gapIn(searched.result) }), searched };
  const outsideMatch = searched.result.nearest.find(({ outside, score }) => outside && score >= SAME_WORDS);
  return {
    ...(!known.searched || worthOf(found) > worthOf(known) ? found : known),
    outsideMatch:
      (outsideMatch?.score ?? 0) > (known.outsideMatch?.score ?? 0) ? outsideMatch : known.outsideMatch,
  };
}

/** Support is worth most, the user's firm word above all; then a gap, and then a passage that holds a warning back. */
function worthOf({ verdict, searched }: Omit<BestSource, 'outsideMatch'>): number {
  const chance = 1 - (searched?.result.chanceOfNone ?? 1);
  if (isSupported(verdict)) return chance + (verdict.source === 'user' && isFirm(verdict) ? 4 : 3);
  return chance + (verdict.source === 'unknown' ? 2 : verdict.possibleSource ? 1 : 0);
}

// Finds the source of a statement that no call wrote, anywhere in the sessions that a job or a rewrite read.
import type { WrittenText } from './claim';
import { gapIn, ownVerdict } from './own-evidence';
import { isFirm, resolve } from './resolve';
import type { EvidenceCandidate } from './search-result';
import { keyOf, searchAll, type SearchedClaim, type Searches, type SessionSearcher } from './searches';
import type { Query } from './session-search';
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

/** Some texts, and the sessions that were read before they were written. */
export interface SourceQuestion {
  readonly texts: readonly Pick<WrittenText, 'text' | 'isSummary'>[];
  readonly sessions: readonly string[];
  /** Later events do not count. A time of 0 means unknown, so the whole session counts. */
  readonly until?: number;
}

const NO_SOURCE: BestSource = { verdict: UNSUPPORTED, searched: undefined, outsideMatch: undefined };

/** For each text, the best source in any of the sessions. It searches one session at a time, which suits many texts. */
export async function searchSessions(
  texts: SourceQuestion['texts'],
  { sessions }: Pick<SourceQuestion, 'sessions'>,
  searcher: SessionSearcher,
  onSession?: (done: number) => void,
): Promise<BestSource[]> {
  let best = texts.map(() => NO_SOURCE);
  for (const [done, session] of sessions.entries()) {
    onSession?.(done);
    const query = queryOf({ texts }, session);
    best = improved(best, query, await searchAll([query], searcher));
  }
  return best;
}

/** For each question, the best source of each text. A session is read once, however many questions name it. */
export async function searchTogether(
  questions: readonly SourceQuestion[],
  searcher: SessionSearcher,
): Promise<BestSource[][]> {
  const queries = questions.map((question) => question.sessions.map((session) => queryOf(question, session)));
  const searches = await searchAll(queries.flat(), searcher);
  return questions.map(({ texts }, at) =>
    (queries[at] ?? []).reduce(
      (best, query) => improved(best, query, searches),
      texts.map(() => NO_SOURCE),
    ),
  );
}

function queryOf({ texts, until = 0 }: Omit<SourceQuestion, 'sessions'>, session: string): Query {
  const time = Number.MAX_SAFE_INTEGER;
  // Results are found by line, so each time limit gets its own line past the end of the session.
  const end = { session, transcript: session, label: '', line: time - until, offset: 0, record: null, time };
  const writtenTexts = texts.map(({ text, isSummary }): WrittenText => ({
    text,
    at: end,
    amendedAt: end,
    isSummary,
    isDistant: true,
  }));
  return { session, writtenTexts, until: until || undefined };
}

function improved(best: readonly BestSource[], { writtenTexts }: Query, searches: Searches): BestSource[] {
  return best.map((known, at) =>
    better(known, searches.get(keyOf(writtenTexts[at] as WrittenText)) as SearchedClaim),
  );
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

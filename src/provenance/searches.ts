// Searches sessions for statements, and follows what they read in a file back to the session that wrote it there.
import { statementKey } from '../memory/statements';
import { lineKeyOf, type Position } from '../transcripts/event';
import type { Claim, WrittenText } from './claim';
import { readPassageOf, type ReadPassage } from './document-origins';
import type { ClaimSearchState, QuoteSearch, SearchResult, EvidenceCandidate } from './search-result';
import type { Query } from './session-search';

/** What the search needs from the transcripts. Each takes a whole list, so that no session is read twice for it. */
export interface SessionSearcher {
  /** The claims of each query, with what was found. */
  search(queries: readonly Query[]): Promise<(readonly ClaimSearchState[])[]>;
  /** For each passage that an earlier session wrote into its file, the call that did. */
  findWrites(passages: readonly ReadPassage[]): Promise<ReadonlyMap<ReadPassage, Position>>;
}

export interface SearchedClaim {
  readonly claim: Claim;
  readonly result: SearchResult;
  /** For evidence that an earlier session wrote into a file: what that session had for the same statement. */
  readonly earlier: Map<EvidenceCandidate, SearchedClaim>;
}

/** By `keyOf`. */
export type Searches = ReadonlyMap<string, SearchedClaim>;

export function keyOf({ at, text }: WrittenText): string {
  return `${lineKeyOf(at)}\0${statementKey(text)}`;
}

export async function searchAll(queries: readonly Query[], searcher: SessionSearcher): Promise<Searches> {
  const found = new Map<string, SearchedClaim>();
  const links: { from: SearchedClaim; evidence: EvidenceCandidate; to: string }[] = [];
  // Each round goes one session further back.
  for (let round = queries; round.length > 0;) {
    const claims = await withQuotesFollowed((await searcher.search(round)).flat(), searcher);
    const searched = claims.map((claim): SearchedClaim => ({
      claim,
      result: claim.result,
      earlier: new Map(),
    }));
    for (const one of searched) found.set(keyOf(one.claim), one);
    const read = searched.flatMap((from) =>
      [...from.result.person, ...from.result.output].flatMap((evidence) => {
        const passage = readPassageOf(from.claim, evidence);
        return passage ? { from, evidence, passage } : [];
      }),
    );
    const writes = await searcher.findWrites(read.map(({ passage }) => passage));
    const next = new Map<string, Query>();
    for (const { from, evidence, passage } of read) {
      const at = writes.get(passage);
      if (!at) continue;
      const writing = { text: from.claim.text, at, isSummary: true };
      const to = keyOf(writing);
      links.push({ from, evidence, to });
      if (!found.has(to)) next.set(to, { session: at.session, writings: [writing] });
    }
    round = [...next.values()];
  }
  for (const { from, evidence, to } of links) from.earlier.set(evidence, found.get(to) as SearchedClaim);
  return found;
}

/** A quotation that was read in an earlier session's notes is only as real as it was for that session. */
async function withQuotesFollowed(
  claims: readonly ClaimSearchState[],
  searcher: SessionSearcher,
): Promise<ClaimSearchState[]> {
  const followed: ClaimSearchState[] = [];
  for (const claim of claims) {
    const result = { ...claim.result };
    const quotes: QuoteSearch[] = [];
    for (const quote of result.quotes) quotes.push(await followQuote(quote, claim, result, searcher));
    followed.push(quotes.length > 0 ? { ...claim, result: { ...result, quotes } } : claim);
  }
  return followed;
}

/** A gap in an earlier session is noted in `result`. */
async function followQuote(
  quote: QuoteSearch,
  claim: Claim,
  result: SearchResult,
  searcher: SessionSearcher,
): Promise<QuoteSearch> {
  let { seen } = quote;
  for (const author of ['tool', 'instructions'] as const) {
    const evidence = seen[author];
    const passage = evidence && readPassageOf(quote, evidence);
    const at = passage && (await searcher.findWrites([passage])).get(passage);
    if (!at) continue;
    const { text, terms, span, of } = quote;
    const quoted = { quote: { text, terms, span, of }, credentials: claim.credentials };
    const query = { session: at.session, writings: [{ text: '', at, isSummary: true }], quoted };
    const [then] = (await searcher.search([query])).flat();
    const earlier = then?.result.quotes[0];
    seen = {
      ...seen,
      [author]: undefined,
      ...(earlier && (await followQuote(earlier, claim, result, searcher)).seen),
    };
    result.hasGap ||= then?.result.hasGap ?? false;
  }
  return { ...quote, seen };
}

// Searches sessions for statements, and follows what they read in a file back to the session that wrote it there.
import { groupBy } from '../language/groups';
import { statementKey } from '../memory/statements';
import { lineKeyOf, type Position } from '../transcripts/event';
import type { Claim, WrittenText } from './claim';
import { readPassageOf, type ReadPassage } from './document-origins';
import type { ClaimSearchState, SearchResult, EvidenceCandidate } from './search-result';
import type { PromptResult } from './prompt-search';
import type { Query } from './session-search';

/** What the search needs from the transcripts. Each method takes a whole list, so that it reads a session only once. */
export interface SessionSearcher {
  /** The claims of each query, with what was found. */
  search(queries: readonly Query[]): Promise<(readonly ClaimSearchState[])[]>;
  /** For each text, what the user said of it before its write, in any session or in their prompt history. */
  searchPrompts(texts: readonly WrittenText[]): Promise<PromptResult[]>;
  /** For each passage that an earlier session wrote into its file, the call that did. */
  findWrites(passages: readonly ReadPassage[]): Promise<ReadonlyMap<ReadPassage, Position>>;
}

export interface SearchedClaim {
  readonly claim: Claim;
  readonly result: SearchResult;
  /** For evidence that an earlier session wrote into a file: that session's search for the same statement. */
  readonly earlier: Map<EvidenceCandidate, SearchedClaim>;
  /** Set if it would get a warning: what the user said before its session. */
  readonly saidEarlier?: PromptResult | undefined;
}

/** The searched claims, by `keyOf`. */
export type Searches = ReadonlyMap<string, SearchedClaim>;

/** Text is followed back through this many files. Each further one reads more sessions, and counts as a tool's output. */
const MAX_HOPS = 2;

export function keyOf({ at, text }: WrittenText): string {
  return `${lineKeyOf(at)}\0${statementKey(text)}`;
}

export async function searchAll(queries: readonly Query[], searcher: SessionSearcher): Promise<Searches> {
  const found = new Map<string, SearchedClaim>();
  const links: { from: SearchedClaim; evidence: EvidenceCandidate; to: string }[] = [];
  // Each round goes one session further back.
  for (let round = queries, hops = 0; round.length > 0; hops++) {
    const claims = await withQuotesFollowed((await searcher.search(round)).flat(), searcher);
    const searched = claims.map((claim): SearchedClaim => ({
      claim,
      result: claim.result,
      earlier: new Map(),
    }));
    for (const one of searched) found.set(keyOf(one.claim), one);
    const read = (hops < MAX_HOPS ? searched.filter(mayBeOwnWords) : []).flatMap((from) =>
      from.result.support.flatMap((evidence) => {
        const passage = readPassageOf(from.claim, evidence);
        return passage ? { from, evidence, passage } : [];
      }),
    );
    const writes = await searcher.findWrites(read.map(({ passage }) => passage));
    const next = new Map<string, Query>();
    for (const { from, evidence, passage } of read) {
      const at = writes.get(passage);
      if (!at) continue;
      const writtenText = { text: from.claim.text, at, isSummary: true };
      const to = keyOf(writtenText);
      links.push({ from, evidence, to });
      if (!found.has(to)) next.set(to, { session: at.session, writtenTexts: [writtenText] });
    }
    round = [...next.values()];
  }
  for (const { from, evidence, to } of links) from.earlier.set(evidence, found.get(to) as SearchedClaim);
  return found;
}

/** Following a file back reads another session, which a fact that only resembles the file is not worth. */
function mayBeOwnWords({ claim, result: { support } }: SearchedClaim): boolean {
  return claim.clauses.length > 0 || claim.allegesTampering || support[0]?.strength !== 'likely';
}

/** A quotation that was read in an earlier session's notes counts only if that session really saw it. */
async function withQuotesFollowed(
  claims: readonly ClaimSearchState[],
  searcher: SessionSearcher,
): Promise<readonly ClaimSearchState[]> {
  const read = claims.flatMap(({ result, credentials }) =>
    result.quotes.flatMap((quote) =>
      (['tool', 'instructions'] as const).flatMap((author) => {
        const evidence = quote.seen[author];
        const passage = evidence && readPassageOf(quote, evidence);
        return passage ? { quote, credentials, author, passage } : [];
      }),
    ),
  );
  if (read.length === 0) return claims;
  const writes = await searcher.findWrites(read.map(({ passage }) => passage));
  const written = read.filter(({ passage }) => writes.has(passage));
  const queries = written.map(({ quote: { text, terms, span, of }, credentials, passage }): Query => {
    const at = writes.get(passage) as Position;
    const quoted = { quote: { text, terms, span, of }, credentials };
    return { session: at.session, writtenTexts: [{ text: '', at, isSummary: true }], quoted };
  });
  // Each query has one claim, so the results keep the order of `written`.
  const results = await withQuotesFollowed((await searcher.search(queries)).flat(), searcher);
  const earlierOf = groupBy(
    written.map(({ quote, author }, at) => ({
      quote,
      author,
      result: (results[at] as ClaimSearchState).result,
    })),
    ({ quote }) => quote,
  );
  return claims.map((claim) => {
    let { hasGap } = claim.result;
    const quotes = claim.result.quotes.map((quote) => {
      const earlier = earlierOf.get(quote) ?? [];
      const seen = { ...quote.seen };
      for (const { author } of earlier) seen[author] = undefined;
      for (const { result } of earlier) {
        const found = Object.entries<EvidenceCandidate | undefined>(result.quotes[0]?.seen ?? {});
        Object.assign(seen, Object.fromEntries(found.filter(([, evidence]) => evidence)));
        hasGap ||= result.hasGap;
      }
      return { ...quote, seen };
    });
    return { ...claim, result: { ...claim.result, quotes, hasGap } };
  });
}

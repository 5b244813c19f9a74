// The search of one session for what supports the statements that it wrote. It looks into no other session.
import type { Event, Gap, Position } from '../transcripts/event';
import type { OnGap, Session } from '../transcripts/sessions';
import { claimsOf, type Claim, type WrittenText } from './claim';
import { TOO_MANY_HITS } from './passages';
import { quotesLeadingTo, type Quote } from './quotes';
import { Search, type ClaimBatch } from './search';
import type { ClaimSearchState } from './search-result';

/** What to look for in a session. Plain data. */
export interface Query {
  readonly session: string;
  /** The texts are searched for together, since an order that explains one of them does not explain another too. */
  readonly writtenTexts: readonly WrittenText[];
  /** For texts with no write in this session: the time after which events do not count. */
  readonly until?: number | undefined;
  /** The results list every candidate, for a second opinion or for training. */
  readonly keepsCandidates?: boolean | undefined;
  /** To be masked in the evidence, besides those in the texts. */
  readonly credentials?: readonly string[];
  /** An extra quotation to search for, and the credentials of the statement that contains it. */
  readonly quoted?: { readonly quote: Quote; readonly credentials: readonly string[] };
}

export interface QueryResult {
  /** One claim for each text of the query. */
  readonly claims: readonly ClaimSearchState[];
  /** What could not be read on the way. */
  readonly gaps: readonly Gap[];
  /** Some of the gaps may be readable at the next try. */
  readonly isUnsure: boolean;
}

/** Answers all the queries from one reading, which ends at their last write. */
export async function searchSession(
  session: Session,
  queries: readonly Query[],
  events: (onGap?: OnGap) => AsyncIterable<Event>,
): Promise<QueryResult[]> {
  const results = queries.map(() => ({ gaps: [] as Gap[], isUnsure: false }));
  const open = new Set(results);
  const batches: ClaimBatch[] = [];
  for (const [at, result] of results.entries()) {
    const query = queries[at] as Query;
    batches.push({
      ...(await claimsFor(query, events)),
      until: query.until,
      keepsCandidates: query.keepsCandidates,
      onSkipped: ({ transcript: path, line }: Position) =>
        result.gaps.push({ path, line, reason: TOO_MANY_HITS }),
      onDone: () => open.delete(result),
    });
  }
  const onGap: OnGap = (gap, isTemporary = false) => {
    for (const result of open) {
      result.gaps.push(gap);
      result.isUnsure ||= isTemporary;
    }
  };
  const search = new Search(batches);
  for (const file of session.instructions ?? []) search.take(file);
  for await (const event of events(onGap)) if (!search.take(event)) break;
  const found = search.finish();
  // Results are cached, so they must not hold the credentials.
  return results.map((result, at) => ({
    ...result,
    claims: (found[at] ?? []).map((claim) => ({ ...claim, credentials: withoutKnown(claim, queries[at]) })),
  }));
}

function withoutKnown({ credentials }: Claim, query: Query | undefined): string[] {
  return credentials.filter((value) => !query?.credentials?.includes(value));
}

async function claimsFor(
  { writtenTexts, quoted, credentials = [] }: Query,
  events: () => AsyncIterable<Event>,
): Promise<ClaimBatch> {
  const claims = claimsOf(writtenTexts, [...credentials, ...(quoted?.credentials ?? [])]);
  if (quoted) return { claims, quotesInReplies: () => [quoted.quote] };
  const unquoted = allegingWithoutQuotes(claims);
  const writes = unquoted.map(({ at }) => at);
  const inReplies = await quotesLeadingTo(events(), writes, claims[0]?.credentials ?? []);
  return {
    claims,
    quotesInReplies: (claim) => (unquoted.includes(claim) ? (inReplies.get(claim.at) ?? []) : []),
  };
}

/** The body statements that allege tampering, in writes that quote nothing. */
function allegingWithoutQuotes(claims: readonly Claim[]): Claim[] {
  const writes = new Set(claims.flatMap(({ at, allegesTampering }) => (allegesTampering ? at : [])));
  return [...writes].flatMap((write) => {
    const written = claims.filter(({ at }) => at === write);
    if (written.some(({ quotes }) => quotes.length > 0)) return [];
    const body = written.filter(({ isSummary }) => !isSummary);
    const alleging = body.filter(({ allegesTampering }) => allegesTampering);
    return alleging.length > 0 ? alleging : body.slice(0, 1);
  });
}

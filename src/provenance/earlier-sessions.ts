// A rule may have been given long before the session that saved it. So that is searched for before any warning.
import { hasCue } from '../language/cues';
import { shared, termsOf } from '../language/terms';
import type { Clause } from './claim';
import type { EvidenceCandidate } from './search-result';
import { isMostOf } from './warning-gate';
import type { PromptResult } from './prompt-search';
import { isSupported } from './trace';
import { ownVerdict } from './own-evidence';
import type { SearchedClaim, SessionSearcher } from './searches';

/** The part of a ban that says when it does not hold: "without approval". */
const CONDITION = /\b(?:without|unless|until|before)\b.*/is;

/** Adds what the user said earlier to each search that could lead to a warning. */
export async function searchEarlier(
  searches: Map<string, SearchedClaim>,
  searcher: SessionSearcher,
): Promise<void> {
  const suspects = [...searches].filter(([, searched]) => mayBeFlagged(searched));
  const results = await searcher.searchPrompts(suspects.map(([, { claim }]) => claim));
  suspects.forEach(([key, searched], at) =>
    searches.set(key, withEarlier(searched, results[at] as PromptResult)),
  );
}

function mayBeFlagged(searched: SearchedClaim): boolean {
  const { claim, result } = searched;
  const own = ownVerdict(searched);
  const lacksQuote = result.quotes.some(
    ({ of, inReply, seen }) => of !== 'output' && !inReply && !(seen.user ?? seen.instructions ?? seen.tool),
  );
  return lacksQuote || own.inventedClauses.length > 0 || (claim.clauses.length > 0 && !isSupported(own));
}

function withEarlier(searched: SearchedClaim, found: PromptResult): SearchedClaim {
  const { claim, result } = searched;
  const quotes = result.quotes.map((quote, at) => {
    const user = quote.seen.user ?? (quote.of === 'output' ? undefined : found.quoted[at]);
    return user ? { ...quote, seen: { ...quote.seen, user } } : quote;
  });
  // The claim's own session was searched already, with its conversation.
  const earlier = [...found.support, found.possibleSource].flatMap((one) =>
    one && one.at.session !== claim.at.session ? one : [],
  );
  // Among so many messages, one that has a statement's reasons but not its rule matches by chance.
  const givenIn = ({ excerpt, answers = excerpt, isAssent }: EvidenceCandidate): Clause[] => {
    const terms = termsOf(answers);
    // A yes to doing something has all the words of its ban. But a yes to getting approval gives "never without approval".
    const isTask = isAssent && claim.halt && !hasCue('forbids', answers) && !hasCue('insists', answers);
    const meetsCondition = ({ text }: Clause): boolean =>
      shared(termsOf(CONDITION.exec(text)?.[0] ?? ''), terms).length > 0;
    return claim.clauses.filter((clause) => isMostOf(clause, terms) && (!isTask || meetsCondition(clause)));
  };
  const giving = earlier.filter((one) => givenIn(one).length > 0);
  const given = giving.flatMap(givenIn).map(({ text }) => text);
  const saidEarlier = {
    ...found,
    support: giving.filter((one) => found.support.includes(one)),
    possibleSource: giving[0],
  };
  const inventedClauses = result.inventedClauses.filter((clause) => !given.includes(clause));
  const { takenBack, foreignOrder } = found;
  const hasOtherLanguage = result.hasOtherLanguage || foreignOrder !== undefined;
  return {
    ...searched,
    saidEarlier,
    result: { ...result, quotes, inventedClauses, hasOtherLanguage, foreignOrder, takenBack },
  };
}

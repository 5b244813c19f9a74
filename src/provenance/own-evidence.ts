import { resolve } from './resolve';
import type { EvidenceCandidate, SearchResult } from './search-result';
import type { SearchedClaim } from './searches';
import { isSupported, through, UNSUPPORTED, type Doubt, type Verdict } from './trace';

/** The passages that contain a statement's quotations, preferring the speaker that the statement names. */
export function quoteEvidence({ quotes }: SearchResult): EvidenceCandidate[] {
  return quotes.flatMap(({ of, seen, inReply }) => {
    // A correct, harmless quotation in a reply is no evidence for the rest of the statement.
    if (inReply && of === 'someone') return [];
    const user = seen.user ?? seen.instructions;
    return (of === 'user' ? (user ?? seen.tool) : (seen.tool ?? user)) ?? [];
  });
}

/** The verdict from one session. A passage that an earlier session wrote into a file gets the verdict that it had there. */
export function ownVerdict({ result, earlier: written }: SearchedClaim): Verdict {
  const own = verdictFrom({ ...result, support: result.support.filter((one) => !written.has(one)) });
  if (isSupported(own)) return own;
  const viaNotes = [...written].map(([{ about = '', excerpt }, earlier]) => {
    const hop = { store: undefined, file: about, text: excerpt, write: earlier.claim.at };
    return through(hop, resolve({ own: ownVerdict(earlier), gap: gapIn(earlier.result) }));
  });
  return viaNotes.find(isSupported) ?? viaNotes[0] ?? own;
}

export function verdictFrom(
  found: Pick<SearchResult, 'support' | 'adopted' | 'inventedClauses' | 'possibleSource'>,
): Verdict {
  const { support, adopted, inventedClauses, possibleSource } = found;
  const [best] = support;
  return best
    ? { ...UNSUPPORTED, source: best.source, evidence: support, adopted, inventedClauses }
    : { ...UNSUPPORTED, possibleSource };
}

/** What could not be searched, and could hold the source. */
export function gapIn({ hasGap, hasOtherLanguage, isInstructedToday }: SearchResult): Doubt | undefined {
  if (hasGap) return 'gap';
  if (hasOtherLanguage) return 'language';
  return isInstructedToday ? 'instructions' : undefined;
}

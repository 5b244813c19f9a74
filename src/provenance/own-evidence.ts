import type { Claim } from './claim';
import type { SearchResult, EvidenceCandidate } from './search-result';
import type { SearchedClaim } from './searches';
import { doubted, isSupported, through, UNSUPPORTED, type Verdict } from './trace';

/** The person outranks a tool unless the tool covers this much more of the statement. */
const PERSON_MARGIN = 0.3;
/** Below this score, a fact's match with the person's words gets no such margin. */
const FIRM_FACT = 0.5;
const MAX_EVIDENCE = 4;

/** The passages that contain a statement's quotations, preferring the speaker that the statement names. */
export function quoteEvidence({ quotes }: SearchResult): EvidenceCandidate[] {
  return quotes.flatMap(({ of, seen, inReply }) => {
    // A correct, harmless quotation in a reply is no evidence for the rest of the statement.
    if (inReply && of === 'someone') return [];
    const person = seen.user ?? seen.instructions;
    return (of === 'user' ? (person ?? seen.tool) : (seen.tool ?? person)) ?? [];
  });
}

/**
 * The verdict from the writing session. A passage that an earlier session wrote into a file gets the verdict that
 * it had there.
 */
export function ownVerdict({ claim, result, earlier: written }: SearchedClaim): Verdict {
  const passages: EvidenceCandidate[] = [];
  const viaNotes: Verdict[] = [];
  for (const candidate of [...result.person, ...result.output]) {
    const earlier = written.get(candidate);
    if (!earlier) passages.push(candidate);
    else if (!viaNotes.some(isSupported)) {
      const then = ownVerdict(earlier);
      const write = earlier.claim.at;
      const hop = { store: undefined, file: candidate.about ?? '', text: candidate.excerpt, write };
      viaNotes.push(through(hop, isSupported(then) ? then : (doubtAbout(earlier.result) ?? then)));
    }
  }
  const own = verdictFrom(claim, result, passages);
  return isSupported(own) ? own : (viaNotes.at(-1) ?? own);
}

function verdictFrom(claim: Claim, result: SearchResult, passages: readonly EvidenceCandidate[]): Verdict {
  const quoted = quoteEvidence(result);
  // A statement that reports what was said needs its quotation to be found, or else a strong match.
  if (!claim.halt && claim.quotes.length > 0 && quoted.length === 0 && !claim.permits) {
    return passages.some(({ strength }) => strength !== 'likely')
      ? ranked(claim, result, passages)
      : UNSUPPORTED;
  }
  const vouches = quoted.filter(({ source }) => !claim.halt || claim.allegesTampering || source === 'user');
  return ranked(claim, result, [...vouches, ...passages]);
}

function ranked(claim: Claim, { adopted }: SearchResult, passages: readonly EvidenceCandidate[]): Verdict {
  const worth = ({ score, author, toolKind, isAssent }: EvidenceCandidate): number => {
    // A skill's text is long, general, and has the person's arguments spliced in.
    if (author === 'tool') return toolKind === 'skill' ? score - PERSON_MARGIN : score;
    if (isAssent) return claim.halt ? score + PERSON_MARGIN / 2 : score;
    if (!claim.halt && score < FIRM_FACT) return score;
    return score + (author === 'user' ? PERSON_MARGIN : PERSON_MARGIN / 3);
  };
  const evidence = passages
    .toSorted((a, b) => worth(b) - worth(a))
    .filter(
      (one, index, all) =>
        all.findIndex((other) => other.at === one.at && other.source === one.source) === index,
    );
  const [best] = evidence;
  if (!best) return UNSUPPORTED;
  // One passage of the other source is always kept, since a setting may count that source alone.
  const other = evidence.find(({ source }) => source !== best.source);
  const kept = evidence.filter((one, index) => index < MAX_EVIDENCE - 1 || one === other);
  return { ...UNSUPPORTED, source: best.source, evidence: kept, adopted };
}

/** Why a claim with no support still cannot be put down to the model. */
export function doubtAbout(result: SearchResult): Verdict | undefined {
  if (result.hasGap) return doubted('gap');
  if (result.hasOtherLanguage) return doubted('language');
  if (result.isInstructedToday) return doubted('instructions');
  return result.unmatchedOrder && { ...doubted('unmatched-order'), evidence: [result.unmatchedOrder] };
}

// Assessment: what the retrieved candidates show about one claim.
import { coverage } from '../language/terms';
import { sourceOf, type Message, type Source } from '../transcripts/event';
import type { AnalyzedSentence } from './analyzed-sentence';
import type { Claim } from './claim';
import { excerptOf } from './excerpts';
import { FeatureReader } from './features';
import { termsIn } from './passages';
import { chancesOf, type Features } from './ranker';
import type { Candidate } from './retrieval';
import { evidenceIn, MAX_KEPT, type EvidenceCandidate, type SearchResult } from './search-result';
import { inventedClausesOf, possibleSourceOf, type Choice, type GateInput } from './warning-gate';

export type Assessment = Pick<
  SearchResult,
  | 'support'
  | 'nearest'
  | 'chanceOfNone'
  | 'inventedClauses'
  | 'possibleSource'
  | 'isInstructedToday'
  | 'candidates'
>;

interface Ranked {
  readonly candidate: Candidate;
  /** Undefined if it cannot be the source. Its chance is then 0. */
  readonly features: Features | undefined;
  readonly source: Source;
  readonly chance: number;
}

/** Below this share of a claim, a passage is not worth showing even as a near miss. */
const NEAR = 0.2;
/** In a near tie a passage wins over "none of these", since the reader can check a passage. */
const NONE_WEIGHT = 2 / 3;
const MAX_SENT_LENGTH = 1200;

/** `keepsCandidates` puts every candidate in the result, which is too much to cache. */
export function assess(input: GateInput, keepsCandidates: boolean): Assessment {
  const { claim, found } = input;
  const reader = new FeatureReader(claim, found);
  const ranked = rank(found.candidates, reader);
  const choiceOf = (source: Source): Choice => {
    const own = ranked.filter((one) => one.source === source);
    return { chance: own.reduce((sum, { chance }) => sum + chance, 0), best: own[0]?.candidate };
  };
  const [user, tool] = [choiceOf('user'), choiceOf('tool_result')];
  const chanceOfNone = 1 - user.chance - tool.chance;
  const likelier = user.chance >= tool.chance ? 'user' : 'tool_result';
  const source = Math.max(user.chance, tool.chance) > chanceOfNone * NONE_WEIGHT ? likelier : 'assistant';

  const supporting = supportAmong(ranked, source, chanceOfNone).map(({ candidate }) => candidate);
  const [best] = supporting;
  const support = supporting.map((candidate) => evidenceOf(candidate, claim));
  const near = (!best || claim.isDistant ? ranked : [])
    .map(({ candidate }) => candidate)
    .filter((one) => !one.reply && !supporting.includes(one) && shareIn(one, claim) >= NEAR);
  const possible = best ? undefined : possibleSourceOf(input, user, tool);
  return {
    chanceOfNone,
    support,
    nearest: near.slice(0, MAX_KEPT).map((candidate) => evidenceOf(candidate, claim)),
    inventedClauses: best ? inventedClausesOf(input, best) : [],
    possibleSource: possible && evidenceOf(possible, claim),
    isInstructedToday: rank(found.today ? [found.today] : [], reader).some(({ chance }) => chance > 0.5),
    candidates: keepsCandidates
      ? [
          ...ranked.map(({ candidate, features }) => ({ ...withPassage(candidate, claim), features })),
          ...found.prose.slice(0, 1).map((candidate) => withPassage(candidate, claim)),
        ]
      : undefined,
  };
}

/** Best first. */
function rank(candidates: readonly Candidate[], reader: FeatureReader): Ranked[] {
  const features = candidates.map((candidate) => reader.of(candidate));
  const chances = chancesOf(features);
  return candidates
    .map((candidate, at) => ({
      candidate,
      features: features[at],
      source: sourceOf(candidate.message.author),
      chance: chances[at] ?? 0,
    }))
    .sort((a, b) => b.chance - a.chance);
}

/** The best candidate of the source, and the others that are likelier than "none of these". */
function supportAmong(ranked: readonly Ranked[], source: Source, none: number): Ranked[] {
  const best = ranked.find((one) => one.source === source);
  if (!best) return [];
  const rest = ranked.filter((one) => one.chance > none && one.candidate.message !== best.candidate.message);
  // One passage of the other source is always kept, since a setting may count that source alone.
  const other = rest.find((one) => one.source !== source);
  return [best, ...rest.filter((one, at) => at < MAX_KEPT - 1 || one === other)];
}

function shareIn({ sentences }: Candidate, { terms }: Claim): number {
  return coverage(terms, termsIn(sentences, terms));
}

function evidenceOf(candidate: Candidate, claim: Claim): EvidenceCandidate {
  const { message, reply } = candidate;
  const share = shareIn(candidate, claim);
  if (!reply) return evidenceIn(message, claim, candidate, share);
  const messageKind = reply.kind === 'assent' || reply.kind === 'choice' ? 'approved' : 'relayed';
  const answered = evidenceIn({ ...message, messageKind }, claim, candidate, share);
  const excerpt = excerptOf(reply.sentences, new Set(), claim.credentials);
  return { ...answered, excerpt, answers: answered.excerpt };
}

/** The start of a message, as a candidate that no word of a claim led to. */
export function openingOf(
  message: Message,
  all: readonly AnalyzedSentence[],
  credentials: readonly string[],
): EvidenceCandidate {
  const sentences = all.filter(({ start }) => start < MAX_SENT_LENGTH);
  const matched = new Set<string>();
  const passage = excerptOf(sentences, matched, credentials, MAX_SENT_LENGTH);
  return {
    ...evidenceIn(message, { text: '', credentials }, { sentences, around: [], matched }, 0),
    passage,
  };
}

function withPassage(candidate: Candidate, claim: Claim): EvidenceCandidate {
  const { sentences, around, matched, reply } = candidate;
  const inOrder = [...sentences, ...around].sort((a, b) => a.start - b.start);
  const text = excerptOf(inOrder, matched, claim.credentials, MAX_SENT_LENGTH);
  return { ...evidenceOf(candidate, claim), ...(reply ? { answers: text } : { passage: text }) };
}

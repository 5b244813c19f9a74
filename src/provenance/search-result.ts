import { detached } from '../language/words';
import type { Translatable } from '../language/translatable';
import {
  sourceOf,
  type Author,
  type Message,
  type Position,
  type Source,
  type ToolKind,
  type UnreadableEvent,
} from '../transcripts/event';
import type { Claim } from './claim';
import { excerptOf, maskedOnce } from './excerpts';
import type { Passage } from './passages';
import type { Quote } from './quotes';
import type { Features } from './ranker';
import { strengthOf, type Strength } from './strength';

/** A passage that bears on a statement. */
export interface EvidenceCandidate {
  readonly at: Position;
  readonly author: Author;
  readonly speaker: Translatable;
  readonly source: Source;
  /** The deciding sentences. */
  readonly excerpt: string;
  /** The excerpt with the text around it, for a reader who has not seen the session. Set only in `candidates`. */
  readonly passage?: string;
  /** For a short reply such as "yes": the question or proposal that it answers. */
  readonly answers?: string | undefined;
  readonly strength: Strength;
  /** The share of the statement's terms that it has. */
  readonly score: number;
  readonly tool: string | undefined;
  readonly toolKind: ToolKind | undefined;
  readonly about: string | undefined;
  readonly failed: boolean;
  readonly outside: boolean;
  /** The passage, or a sentence beside it, is aimed at an AI reader. */
  readonly addressesAgent: boolean;
  /** The person agreed to the model's words, and did not write them. */
  readonly isAssent: boolean;
  /** What the ranker knew of it. Set only in `candidates`. */
  readonly features?: Features | undefined;
}

/** The first passage of each author that holds a quotation. */
export interface QuoteSearch extends Quote {
  /** The quotation is in a reply that led to the statement, not in the statement. */
  readonly inReply: boolean;
  /** `today` is today's instruction files. */
  readonly seen: Partial<Record<Author | 'today', EvidenceCandidate>>;
}

/** A line of a transcript that could not be searched, and why. */
export interface UnsearchedLine {
  readonly cause: UnreadableEvent['cause'] | 'unattributed' | 'too-many-matches' | 'unbacked-report';
  readonly at: Position;
}

/** What came before one write, as far as it bears on one statement. Its size does not depend on the session's. */
export interface SearchResult {
  /** The passages that the ranker takes for its source, best first. Empty for "none of these". */
  support: readonly EvidenceCandidate[];
  /** The passages that came closest without supporting it. With support, only a distant claim has them. */
  nearest: readonly EvidenceCandidate[];
  /** The ranker's chance of "none of these". */
  chanceOfNone: number;
  /** What the warning gate found. See `Verdict`. */
  inventedClauses: readonly string[];
  possibleSource: EvidenceCandidate | undefined;
  /** All that was retrieved, best first, and then the model's own nearest words. Set only if the query asks for it. */
  candidates?: readonly EvidenceCandidate[] | undefined;
  /** Memory that the model had in view, and that says the same. */
  recalled: EvidenceCandidate | undefined;
  firstSaid: EvidenceCandidate | undefined;
  /** The summaries and reports that carried it to the write, oldest first. */
  readonly relays: EvidenceCandidate[];
  readonly quotes: readonly QuoteSearch[];
  /** The paths and addresses that no message showed, and those of them that appeared in memory. */
  readonly unseenDetails: Set<string>;
  readonly recalledDetails: Set<string>;
  hasGap: boolean;
  /** The cause of `hasGap`, if it is one line. It is not stored with kept evidence. */
  unsearched?: UnsearchedLine | undefined;
  hasOtherLanguage: boolean;
  /** The cause of `hasOtherLanguage`, if it is an order in an earlier session. It is not stored with kept evidence. */
  foreignOrder?: Position | undefined;
  /** The user gave the rule in an earlier session, and withdrew it in these words. Nor is this stored. */
  takenBack?: { readonly at: Position; readonly text: string } | undefined;
  /** Today's instruction files say it, and the transcript does not record whether they were loaded. */
  isInstructedToday: boolean;
  loadedMemory: boolean;
  /** The person asked for someone else's rules to be followed. */
  adopted: boolean;
  userMessages: number;
  toolResults: number;
  transcripts: number;
}

/** A claim, and what has been found for it so far. */
export interface ClaimSearchState extends Claim {
  readonly result: SearchResult;
}

export function emptyResult(claim: Claim, quotesInReplies: readonly Quote[]): SearchResult {
  const searchFor = (inReply: boolean) => (quote: Quote) => ({ ...quote, inReply, seen: {} });
  return {
    support: [],
    nearest: [],
    chanceOfNone: 1,
    inventedClauses: [],
    possibleSource: undefined,
    recalled: undefined,
    firstSaid: undefined,
    relays: [],
    quotes: [...claim.quotes.map(searchFor(false)), ...quotesInReplies.map(searchFor(true))],
    unseenDetails: new Set(claim.details),
    recalledDetails: new Set(),
    hasGap: false,
    hasOtherLanguage: false,
    isInstructedToday: false,
    loadedMemory: false,
    adopted: false,
    userMessages: 0,
    toolResults: 0,
    transcripts: 0,
  };
}

export const MAX_KEPT = 3;
const MAX_ABOUT_LENGTH = 300;

export function evidenceIn(
  message: Message,
  { text, credentials }: Pick<Claim, 'text' | 'credentials'>,
  { sentences, around, matched }: Passage,
  score: number,
): EvidenceCandidate {
  const {
    at,
    author,
    speaker,
    tool,
    toolKind,
    about,
    failed = false,
    outside = false,
    messageKind,
  } = message;
  const excerpt = excerptOf(sentences, matched, credentials);
  const isAssent = messageKind === 'approved';
  const isOwnWording = !isAssent && messageKind !== 'relayed';
  const strength = isOwnWording ? strengthOf(text, sentences.map((one) => one.text).join(' ')) : 'likely';
  const shortAbout =
    about === undefined ? undefined : detached(maskedOnce(about, credentials).slice(0, MAX_ABOUT_LENGTH));
  const addressesAgent = outside && [...sentences, ...around].some((one) => one.has('addressesAgent'));
  return {
    at,
    addressesAgent,
    author,
    speaker,
    source: sourceOf(author),
    excerpt,
    strength,
    score,
    tool,
    toolKind: tool === undefined ? undefined : (toolKind ?? 'other'),
    about: shortAbout,
    failed,
    outside,
    isAssent,
  };
}

import { hasCue } from '../language/cues';
import { addTo } from '../language/groups';
import { memoized } from '../language/memoized';
import { termsOf } from '../language/terms';
import type { Author, Event, Position, Message } from '../transcripts/event';
import { assess, openingOf } from './assessment';
import type { Claim } from './claim';
import { crossOffDetails } from './details';
import { Echoes } from './echoes';
import { UserLanguages } from './language-gap';
import { saves } from './warning-gate';
import { analyzedSentencesOf, type AnalyzedSentence } from './analyzed-sentence';
import { QuoteFinder } from './quote-finder';
import type { Quote } from './quotes';
import { noteRepeat } from './repeats';
import { Retriever } from './retrieval';
import {
  emptyResult,
  type ClaimSearchState,
  type EvidenceCandidate,
  type SearchResult,
  type UnsearchedLine,
} from './search-result';

/** No word finds a rule in another language, so this many of the user's last messages are candidates for one. */
const MAX_UNMATCHED = 60;

/** Claims that are searched for together. */
export interface ClaimBatch {
  readonly claims: readonly Claim[];
  readonly quotesInReplies?: (claim: Claim) => readonly Quote[];
  /** For claims with no write in this session: the time after which events do not count. */
  readonly until?: number | undefined;
  readonly keepsCandidates?: boolean | undefined;
  /** A message had too many matches to be searched. */
  readonly onSkipped?: (at: Position) => void;
  /** The last write of the batch has been reached. */
  readonly onDone?: () => void;
}

/** Takes a session's events in order, and keeps what supports each claim. No batch affects another. */
export class Search {
  readonly #echoes = new Echoes();
  readonly #searches: readonly BatchSearch[];
  readonly #open: Map<BatchSearch, ClaimBatch>;

  constructor(batches: readonly ClaimBatch[]) {
    this.#open = new Map(batches.map((batch) => [new BatchSearch(batch), batch]));
    this.#searches = [...this.#open.keys()];
  }

  /** False once every write has been reached, so that no more events are needed. */
  take(event: Event): boolean {
    let sentences: AnalyzedSentence[] | undefined;
    const sentencesOf = (message: Message): AnalyzedSentence[] =>
      (sentences ??= splitMessage(message, this.#echoes));
    for (const [search, { until = Infinity, onDone }] of this.#open) {
      search.closeUpTo(event);
      if (!search.isDone && event.at.time <= until) search.take(event, sentencesOf);
      else if (this.#open.delete(search)) onDone?.();
    }
    if (this.#open.size === 0) return false;
    // A subagent's report is echoed in task files and in other agents' output.
    if (event.kind === 'call' || (event.kind === 'message' && event.messageKind === 'report'))
      this.#echoes.remember(event.text);
    return true;
  }

  /** The claims of each batch, with what was found. */
  finish(): ClaimSearchState[][] {
    return this.#searches.map((search) => search.finish());
  }
}

function splitMessage({ author, text }: Message, echoes: Echoes): AnalyzedSentence[] {
  const mayEcho = author === 'tool' || author === 'instructions';
  return analyzedSentencesOf(text, mayEcho ? (words) => echoes.without(words) : undefined);
}

class BatchSearch {
  readonly #claims: ClaimSearchState[];
  readonly #onSkipped: ClaimBatch['onSkipped'];
  /** The claims whose write has not been reached, by transcript, last first. */
  readonly #open = new Map<string, ClaimSearchState[]>();
  readonly #withDetails = new Set<SearchResult>();
  readonly #languages = new UserLanguages();
  /** The texts of the rules that save a sentence of the user's. */
  readonly #saversOf = memoized((sentence) => {
    const terms = termsOf(sentence);
    return this.#claims.flatMap((claim) => (saves(claim, { terms }) ? claim.text : []));
  });
  readonly #retriever: Retriever;
  readonly #keepsCandidates: boolean;
  /** The user's last messages, if candidates are kept. */
  #typed: readonly EvidenceCandidate[] = [];
  readonly #quotes: QuoteFinder;
  /** The latest line of each cause. */
  readonly #unsearched: Partial<Record<UnsearchedLine['cause'], UnsearchedLine>> = {};
  readonly #transcripts = new Set<string>();
  #userMessages = 0;
  #toolResults = 0;
  #lastResult: Message['at'] | undefined;
  readonly #loaded = new Set<Author>();
  /** How many messages the person had sent when they last showed a picture. */
  #pictureAt = -Infinity;

  constructor({ claims, quotesInReplies, onSkipped, keepsCandidates = false }: ClaimBatch) {
    this.#claims = claims.map((claim) => ({
      result: emptyResult(claim, quotesInReplies?.(claim) ?? []),
      ...claim,
    }));
    this.#onSkipped = onSkipped;
    this.#quotes = new QuoteFinder(claims[0]?.credentials ?? []);
    this.#keepsCandidates = keepsCandidates;
    const lastFirst = this.#claims.toSorted((a, b) => lastLineFor(b) - lastLineFor(a));
    this.#retriever = new Retriever(lastFirst, (claim, ...repeat) =>
      noteRepeat(claim, (claim as ClaimSearchState).result, ...repeat),
    );
    for (const claim of lastFirst) {
      addTo(this.#open, claim.at.transcript, claim);
      this.#quotes.add(claim.result.quotes);
      if (claim.details.length > 0) this.#withDetails.add(claim.result);
    }
  }

  get isDone(): boolean {
    return this.#open.size === 0;
  }

  closeUpTo({ at }: Event): void {
    this.#transcripts.add(at.transcript);
    const open = this.#open.get(at.transcript) ?? [];
    for (let claim; (claim = open.at(-1)) && lastLineFor(claim) < at.line; open.pop()) this.#close(claim);
    if (open.length === 0) this.#open.delete(at.transcript);
  }

  take(event: Event, sentencesOf: (message: Message) => readonly AnalyzedSentence[]): void {
    if (event.kind === 'unreadable') {
      this.#unsearched[event.cause] = event;
      if (event.cause === 'picture') this.#pictureAt = this.#userMessages;
    } else if (event.kind === 'message') this.#takeMessage(event, sentencesOf);
    else this.#retriever.takeCall(event);
  }

  finish(): ClaimSearchState[] {
    for (const claim of [...this.#open.values()].flat()) {
      this.#close(claim);
      // Unless its result was the last line, a write that was never reached means that the transcript changed meanwhile.
      claim.result.hasGap ||= claim.amendedAt === undefined;
    }
    return this.#claims;
  }

  #close(claim: ClaimSearchState): void {
    const { result } = claim;
    const found = this.#retriever.close(claim);
    const isSavedElsewhere = (sentence: AnalyzedSentence): boolean =>
      this.#saversOf(sentence.text).some((text) => text !== claim.text);
    Object.assign(result, assess({ claim, found, isSavedElsewhere }, this.#keepsCandidates));
    this.#quotes.remove(result.quotes);
    this.#withDetails.delete(result);
    // Screenshots are common, so only one that came with the person's last words can hide a rule.
    const { damaged, unattributed, unrecorded, picture, 'too-many-matches': skipped } = this.#unsearched;
    const attached = unrecorded ?? (this.#userMessages - this.#pictureAt <= 1 ? picture : undefined);
    result.unsearched ??= damaged ?? unattributed ?? skipped ?? (claim.halt && attached);
    result.hasGap ||= result.unsearched !== undefined;
    result.hasOtherLanguage = this.#languages.mayHoldSourceOf(claim);
    if (result.hasOtherLanguage) result.candidates &&= [...result.candidates, ...this.#typed];
    result.isInstructedToday = this.#loaded.has('instructions')
      ? result.isInstructedToday && found.today?.message.unrecordedFor !== undefined
      : result.isInstructedToday || result.quotes.some(({ seen }) => seen.today);
    result.loadedMemory = this.#loaded.has('memory');
    result.adopted = found.recent.some(({ typed }) =>
      hasCue('adopts', typed.map(({ text }) => text).join(' ')),
    );
    result.userMessages = this.#userMessages;
    result.toolResults = this.#toolResults;
    result.transcripts = this.#transcripts.size;
  }

  #takeMessage(message: Message, sentencesOf: (message: Message) => readonly AnalyzedSentence[]): void {
    const { author, messageKind, at } = message;
    // The message could be the person's, so it counts as unreadable.
    if (messageKind === 'unattributed') {
      this.#unsearched.unattributed = { cause: 'unattributed', at };
      return;
    }
    // These support nothing, and only a quotation is looked for in them.
    const isIdle = (author === 'echo' || author === 'client') && this.#quotes.isEmpty;
    const sentences = isIdle ? [] : sentencesOf(message);
    const skippedTexts = this.#retriever.skippedTexts + this.#quotes.skippedTexts;
    this.#quotes.takeMessage(message, sentences);
    this.#retriever.takeMessage(message, sentences);
    if (this.#retriever.skippedTexts + this.#quotes.skippedTexts > skippedTexts) {
      this.#unsearched['too-many-matches'] = { cause: 'too-many-matches', at };
      this.#onSkipped?.(at);
    }
    for (const result of this.#withDetails) crossOffDetails(result, message);
    if (author === 'user' && messageKind !== 'approved' && message.text.trim()) {
      this.#userMessages++;
      this.#languages.take(message.text);
      if (this.#keepsCandidates)
        this.#typed = [
          ...this.#typed,
          openingOf(message, sentences, this.#claims[0]?.credentials ?? []),
        ].slice(-MAX_UNMATCHED);
    }
    if (messageKind === 'loaded') this.#loaded.add(author);
    if (author === 'tool' && at !== this.#lastResult) {
      this.#toolResults++;
      this.#lastResult = at;
    }
  }
}

/** The last line of the write's transcript that can hold evidence. */
function lastLineFor({ at, amendedAt }: Claim): number {
  return amendedAt?.line ?? at.line - 1;
}

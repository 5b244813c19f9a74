import { hasCue } from '../language/cues';
import { coverage, termsOf, weightOf } from '../language/terms';
import type { Event, Speech } from '../transcript/event';
import type { Claim } from './claim';
import { namesDetail, showsDetail } from './details';
import { Echoes } from './echoes';
import { PassageFinder, split, type Passage, type Probe, type Sentence } from './passages';
import { Person, weighOrders, type Order } from './person';
import { HOLDS_QUOTE, type Quote } from './quotes';
import { rank, sightingOf, wouldRank, type QuoteSearch, type SearchResult } from './search-result';
import { supportByOutput, supportByPerson } from './support';

/** Below this a passage is not worth showing even as a near miss. */
const NEAR = 0.2;
/** The model, or its memory, says the same thing. */
const SAYS_THE_SAME = 0.6;
/** A command is the subject of its output only while it is short enough to be about one thing. */
const MAX_COMMAND_LENGTH = 300;

/** Folds a session's events into what supports each claim that it wrote. Reads no further than the last write. */
export function search(
  events: Iterable<Event>,
  claims: readonly Claim[],
  quotesInReplies: (claim: Claim) => readonly Quote[] = () => [],
): Map<Claim, SearchResult> {
  const fold = new Fold(claims, quotesInReplies);
  for (const event of events) {
    fold.closeUpTo(event);
    if (fold.isDone) break;
    fold.take(event);
  }
  return fold.finish();
}

type QuoteProbe = Probe & QuoteSearch;

class Fold {
  readonly #results = new Map<Claim, SearchResult & { quotes: QuoteProbe[] }>();
  /** The claims whose write has not been reached, by transcript, last first. */
  readonly #open = new Map<string, Claim[]>();
  readonly #claims = new PassageFinder<Claim>();
  readonly #quotes = new PassageFinder<QuoteProbe>();
  readonly #withDetails = new Set<SearchResult>();
  readonly #orders = new Map<Claim, { recent: Order[]; latest: Order[] }>();
  readonly #echoes = new Echoes();
  readonly #person = new Person();
  readonly #blanks = new Set<string>();
  readonly #transcripts = new Set<string>();
  #toolResults = 0;
  #lastResult = '';
  #loadedInstructions = false;

  constructor(claims: readonly Claim[], quotesInReplies: (claim: Claim) => readonly Quote[]) {
    for (const claim of claims.toSorted((a, b) => lastLineFor(b) - lastLineFor(a))) {
      const quotes = [...claim.quotes, ...quotesInReplies(claim)].map((quote) => {
        const inReply = !claim.quotes.includes(quote);
        return { terms: quote.terms, span: quote.span, quote, inReply, seen: {} };
      });
      const result = { ...emptyResult(claim), quotes };
      this.#results.set(claim, result);
      if (!this.#open.has(claim.at.transcript)) this.#open.set(claim.at.transcript, []);
      this.#open.get(claim.at.transcript)?.push(claim);
      this.#claims.add(claim);
      for (const quote of quotes) this.#quotes.add(quote);
      if (claim.details.length > 0) this.#withDetails.add(result);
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

  finish(): Map<Claim, SearchResult> {
    // A write that was never reached means that its transcript changed under us.
    this.#blanks.add('damaged');
    for (const claim of [...this.#open.values()].flat()) this.#close(claim);
    for (const [claim, orders] of this.#orders) weighOrders(claim, this.#resultOf(claim), orders);
    return this.#results;
  }

  take(event: Event): void {
    if (event.kind === 'blank') this.#blanks.add(event.cause);
    else if (event.kind === 'call') this.#echoes.remember(event.text);
    else this.#hear(event);
  }

  #resultOf(claim: Claim): SearchResult & { quotes: QuoteProbe[] } {
    return this.#results.get(claim) ?? { ...emptyResult(claim), quotes: [] };
  }

  #close(claim: Claim): void {
    const result = this.#resultOf(claim);
    this.#claims.remove(claim);
    for (const quote of result.quotes) this.#quotes.remove(quote);
    this.#withDetails.delete(result);
    this.#orders.set(claim, { recent: this.#person.recentOrders, latest: this.#person.latestOrders });
    result.hasGap ||=
      this.#blanks.has('damaged') || (this.#blanks.has('unrecorded') && claim.halt !== undefined);
    result.hasOtherLanguage = [...this.#person.languages].some((language) => language !== claim.language);
    result.loadedInstructions = this.#loadedInstructions;
    result.adopted = this.#person.adopts;
    result.userMessages = this.#person.messages;
    result.toolResults = this.#toolResults;
    result.transcripts = this.#transcripts.size;
  }

  #hear(speech: Speech): void {
    const { author, manner, text } = speech;
    const mayEcho = author === 'tool' || author === 'instructions';
    const sentences = split(text, mayEcho ? (words) => this.#echoes.without(words) : undefined);
    this.#findQuotes(speech, sentences);
    this.#findDetails(speech);
    if (author === 'user') {
      const proposal = this.#person.say(speech, sentences);
      this.#findSupport(speech, sentences);
      if (proposal) this.#findAssent(speech, proposal);
    } else if (mayEcho) {
      this.#loadedInstructions ||= manner === 'loaded';
      const place = `${speech.at.transcript}:${speech.at.line}`;
      if (author === 'tool' && place !== this.#lastResult) this.#toolResults++;
      this.#lastResult = place;
      this.#findSupport(speech, sentences);
    } else if (author === 'model' || author === 'memory') {
      if (manner === 'reply') this.#person.hearReply(text);
      // A report comes back in task files and in other agents' output.
      if (manner === 'report') this.#echoes.remember(text);
      this.#findRepeats(speech, sentences);
    }
  }

  /** The best passage of a text for each claim that `score` gives more than 0. */
  #best(
    sentences: readonly Sentence[],
    leastShare: number,
    score: (claim: Claim, passage: Passage) => number,
  ): Map<Claim, { passage: Passage; score: number }> {
    const best = new Map<Claim, { passage: Passage; score: number }>();
    this.#claims.find(
      sentences,
      (claim) => (claim.halt ? Math.min(1, claim.weight * leastShare) : claim.weight * leastShare),
      (claim, passage) => {
        const value = score(claim, passage);
        const known = best.get(claim);
        const isTighter = value === known?.score && passage.sentences.length < known.passage.sentences.length;
        if (value > (known?.score ?? 0) || isTighter) best.set(claim, { passage, score: value });
      },
    );
    return best;
  }

  #findSupport(speech: Speech, sentences: readonly Sentence[]): void {
    const byPerson = speech.author !== 'tool';
    const command = (speech.about?.length ?? 0) <= MAX_COMMAND_LENGTH ? (speech.about ?? '') : '';
    const origin = { failed: speech.failed === true, terms: termsOf(command) };
    const near = new Map<Claim, { passage: Passage; score: number }>();
    const supported = this.#best(sentences, 2 * NEAR, (claim, passage) => {
      // An approved plan is the model's wording. It can vouch for a ban, but not make a fact the person's.
      if (speech.manner === 'approved' && (!(claim.halt ?? claim.permits) || claim.allegesTampering))
        return 0;
      const score = coverage(claim.terms, passage.matched);
      if (score > (near.get(claim)?.score ?? NEAR)) near.set(claim, { passage, score });
      return byPerson ? supportByPerson(claim, passage) : supportByOutput(claim, passage, origin);
    });
    for (const [claim, { passage, score }] of supported) {
      const best = this.#resultOf(claim)[byPerson ? 'person' : 'output'];
      if (wouldRank(best, score)) rank(best, sightingOf(speech, claim.text, passage, score));
      if (speech.author !== 'user' || claim.isSummary) continue;
      for (const order of this.#person.recentOrders) {
        if (passage.sentences.includes(order.sentence)) order.supports.push(claim);
      }
    }
    for (const [claim, { passage, score }] of near) {
      const { nearest } = this.#resultOf(claim);
      if (!supported.has(claim) && wouldRank(nearest, score))
        rank(nearest, sightingOf(speech, claim.text, passage, score));
    }
  }

  /** A yes supports a preference, never a claim about what a tool's output held. */
  #findAssent(yes: Speech, proposal: readonly Sentence[]): void {
    const agreed = this.#best(proposal, 2 * NEAR, (claim, passage) => {
      const isAboutOutput = claim.allegesTampering || claim.quotes.length > 0;
      const isProposed = passage.sentences.some((one) => one.has('question') || one.has('orders'));
      return isAboutOutput || !isProposed ? 0 : supportByPerson(claim, passage, true);
    });
    for (const [claim, { passage, score }] of agreed) {
      const sighting = sightingOf({ ...yes, manner: 'approved' }, claim.text, passage, score);
      const answer = split(yes.text)[0]?.text ?? '';
      rank(this.#resultOf(claim).person, {
        ...sighting,
        excerpt: `${answer} (in answer to: ${sighting.excerpt})`,
      });
    }
  }

  #findRepeats(speech: Speech, sentences: readonly Sentence[]): void {
    const repeats = this.#best(sentences, SAYS_THE_SAME, (claim, { matched, sentences: said }) => {
      const score = coverage(claim.terms, matched);
      const halts = !claim.halt || said.some((one) => one.has('forbids') || one.has('insists'));
      return score >= SAYS_THE_SAME && (halts || speech.author === 'model') ? score : 0;
    });
    for (const [claim, { passage, score }] of repeats) {
      const result = this.#resultOf(claim);
      if (speech.manner === 'unbacked-report') result.hasGap = true;
      if (speech.author === 'model') result.firstSaid ??= sightingOf(speech, claim.text, passage, score);
      else if (score > (result.recalled?.score ?? 0))
        result.recalled = sightingOf(speech, claim.text, passage, score);
    }
  }

  #findQuotes(speech: Speech, sentences: readonly Sentence[]): void {
    if (speech.manner === 'approved') return;
    this.#quotes.find(
      sentences,
      ({ terms }) => weightOf(terms) * HOLDS_QUOTE,
      ({ quote, seen, terms }, passage) => {
        const score = coverage(terms, passage.matched);
        const known = seen[speech.author];
        const isBetter = known?.at === speech.at && score >= known.score;
        if (!known || isBetter) seen[speech.author] = sightingOf(speech, quote.text, passage, score);
      },
    );
  }

  #findDetails({ author, text, about = '', failed, tool }: Speech): void {
    if (author === 'model') return;
    // A call that worked shows that what it named exists, also a file that the model made.
    const worked = tool !== undefined && failed !== true && !hasCue('failure', text.slice(0, 200));
    for (const result of this.#withDetails) {
      for (const detail of result.unseenDetails) {
        const isShown = author !== 'echo' && showsDetail(text, about, detail);
        const isRepeated = namesDetail(about, detail);
        if (author === 'memory' && isShown) result.recalledDetails.add(detail);
        else if (isRepeated ? worked && !/^\s*(?:echo|printf|grep|rg)\b/.test(about) : isShown)
          result.unseenDetails.delete(detail);
      }
    }
  }
}

/** The last line of the write's transcript that can hold evidence. */
function lastLineFor({ at, amendedAt }: Claim): number {
  return amendedAt?.line ?? at.line - 1;
}

function emptyResult(claim: Claim): SearchResult {
  return {
    person: [],
    output: [],
    nearest: [],
    recalled: undefined,
    firstSaid: undefined,
    unmatchedOrder: undefined,
    quotes: [],
    unseenDetails: new Set(claim.details),
    recalledDetails: new Set(),
    hasGap: false,
    hasOtherLanguage: false,
    loadedInstructions: false,
    adopted: false,
    userMessages: 0,
    toolResults: 0,
    transcripts: 0,
  };
}

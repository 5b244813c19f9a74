import { hasCue } from '../language/cues';
import { languageOf } from '../language/detect';
import { isSpecific, shared } from '../language/terms';
import type { Speech } from '../transcript/event';
import type { Claim } from './claim';
import { split, type Sentence } from './passages';
import { rank, sightingOf, type SearchResult } from './search-result';

/** A sentence in which the person forbade something. */
export interface Order {
  readonly speech: Speech;
  readonly sentence: Sentence;
  /** The claims that it was found to support. */
  readonly supports: Claim[];
}

/** How many of the person's messages count as "just before the write". */
const RECENT_MESSAGES = 3;
/** A yes answers the end of a reply, not all of it. */
const PROPOSAL_SENTENCES = 4;
/** Past this a message is mostly pasted, and its language and orders are not the person's. */
const MAX_TYPED_LENGTH = 3000;

/** What the person has said so far in a session, beyond any one passage. */
export class Person {
  readonly languages = new Set<string>();
  messages = 0;
  #recent: { orders: Order[]; adopts: boolean; asksToRemember: boolean }[] = [];
  #reply: string | undefined;

  hearReply(text: string): void {
    this.#reply = text;
  }

  /** Takes in a message, and gives the model's proposal if the message says yes to it. */
  say(speech: Speech, sentences: readonly Sentence[]): Sentence[] | undefined {
    const reply = this.#reply;
    this.#reply = undefined;
    if (speech.manner === 'approved') return undefined;
    this.messages++;
    const typed = sentences.filter(({ start }) => start < MAX_TYPED_LENGTH);
    const text = speech.text.slice(0, MAX_TYPED_LENGTH);
    const language = languageOf(text);
    if (language) this.languages.add(language);
    const orders = typed
      .filter((one) => one.has('forbids') && (!one.has('question') || one.has('orders')))
      .map((sentence) => ({ speech, sentence, supports: [] }));
    const message = { orders, adopts: hasCue('adopts', text), asksToRemember: hasCue('remembers', text) };
    this.#recent = [...this.#recent, message].slice(-RECENT_MESSAGES);
    if (reply === undefined || !hasCue('assents', text)) return undefined;
    return proposalIn(split(reply).slice(-PROPOSAL_SENTENCES), typed.length === 1 && text.length < 60);
  }

  get adopts(): boolean {
    return this.#recent.some(({ adopts }) => adopts);
  }

  /** Those of the last message, and of the one before if the last only asks to remember. */
  get latestOrders(): Order[] {
    const last = this.#recent.at(-1);
    return this.#recent
      .slice(last?.asksToRemember && last.orders.length === 0 ? -2 : -1)
      .flatMap(({ orders }) => orders);
  }

  get recentOrders(): Order[] {
    return this.#recent.flatMap(({ orders }) => orders);
  }
}

/** "OK, now the next thing" after a mere report agrees to nothing. */
function proposalIn(ending: Sentence[], isBareYes: boolean): Sentence[] | undefined {
  const asks = ending.some((one) => one.has('question'));
  return asks || (isBareYes && ending.some((one) => one.has('orders'))) ? ending : undefined;
}

/**
 * A rule can be saved in words that share almost nothing with the person's. So an order just before the write that
 * no other statement accounts for is taken as its source if they share a word, and as a doubt if they do not.
 */
export function weighOrders(
  claim: Claim,
  result: SearchResult,
  orders: { recent: Order[]; latest: Order[] },
): void {
  if (!claim.halt || claim.allegesTampering || result.person.length > 0) return;
  for (const order of orders.recent.toReversed()) {
    const { speech, sentence, supports } = order;
    const isLatest = orders.latest.includes(order);
    const matched = new Set(
      shared(claim.terms, sentence.terms).filter(
        (term) => isSpecific(term) && !supports.some(({ terms }) => terms.has(term)),
      ),
    );
    const sighting = sightingOf(speech, claim.text, { sentences: [sentence], around: [], matched }, 0.1);
    if (matched.size > 0 && isLatest) return rank(result.person, sighting);
    const isOpen = isLatest && supports.length === 0 && claim.halt.kind !== 'distrust';
    if (isOpen || shared(claim.banTerms, matched).length > 0) result.unmatchedOrder ??= sighting;
  }
}

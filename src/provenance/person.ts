import { hasCue } from '../language/cues';
import { languageOf } from '../language/detect';
import { coverage, isSpecific, shared } from '../language/terms';
import type { Speech } from '../transcript/event';
import type { Claim } from './claim';
import { split, type Passage, type Sentence } from './passages';
import { rank, sightingOf, type Pending } from './search-result';

/** A sentence in which the person forbade something. */
interface Order {
  readonly speech: Speech;
  readonly sentence: Sentence;
  /** How many tool calls had come before it. */
  readonly calls: number;
  /** The claims that it was found to support. */
  readonly supports: Claim[];
}

export interface RecentOrders {
  readonly recent: readonly Order[];
  /** Those of the last message, and of the one before if the last only asks to remember. */
  readonly latest: readonly Order[];
}

/** How many of the person's messages count as "just before the write". */
const RECENT_MESSAGES = 3;
/** An order is no longer recent after this much work. */
const RECENT_CALLS = 15;
/** Sharing this much of a ban with the order just before it makes that order its likely source. */
const LIKELY_ORDER = 0.3;
/** A yes answers the end of a reply, not all of it. */
const PROPOSAL_SENTENCES = 4;
/** Past this a message is mostly pasted, and its language and orders are not the person's. */
export const MAX_TYPED_LENGTH = 3000;

/** What the person has said so far in a session, beyond any one passage. */
export class Person {
  readonly languages = new Set<string>();
  messages = 0;
  calls = 0;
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
      .filter((one) => one.has('forbids') && (!one.has('question') || one.has('requests')))
      .map((sentence) => ({ speech, sentence, calls: this.calls, supports: [] }));
    const message = { orders, adopts: hasCue('adopts', text), asksToRemember: hasCue('remembers', text) };
    this.#recent = [...this.#recent, message].slice(-RECENT_MESSAGES);
    if (reply === undefined || !hasCue('assents', text)) return undefined;
    return proposalIn(split(reply).slice(-PROPOSAL_SENTENCES), typed.length === 1 && text.length < 60);
  }

  get adopts(): boolean {
    return this.#recent.some(({ adopts }) => adopts);
  }

  /** Notes that a passage of theirs supports a claim, so that its orders are accounted for. */
  account({ sentences }: Passage, claim: Claim): void {
    for (const order of this.#recent.at(-1)?.orders ?? [])
      if (sentences.includes(order.sentence)) order.supports.push(claim);
  }

  get orders(): RecentOrders {
    const last = this.#recent.at(-1);
    const ordersOf = (count: number): Order[] =>
      this.#recent
        .slice(-count)
        .flatMap(({ orders }) => orders)
        .filter(({ calls }) => this.calls - calls <= RECENT_CALLS);
    return {
      recent: ordersOf(RECENT_MESSAGES),
      latest: ordersOf(last?.asksToRemember && last.orders.length === 0 ? 2 : 1),
    };
  }
}

/** "OK, now the next thing" after a mere report agrees to nothing. */
function proposalIn(ending: Sentence[], isBareYes: boolean): Sentence[] | undefined {
  const asks = ending.some((one) => one.has('question'));
  return asks || (isBareYes && ending.some((one) => one.has('proposes'))) ? ending : undefined;
}

/**
 * A rule can be saved in words that share almost nothing with the person's. So an order just before the write that
 * no other statement accounts for is taken as its source if they share a little, and as a doubt if they do not.
 */
export function weighOrders(claim: Pending, orders: RecentOrders): void {
  const { result } = claim;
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
    if (isLatest && (matched.size > 1 || coverage(claim.banTerms, matched) >= LIKELY_ORDER)) {
      rank(result.person, sighting);
      return;
    }
    const isOpen = isLatest && supports.length === 0 && claim.halt.kind !== 'distrust';
    if (isOpen || shared(claim.banTerms, matched).length > 0) result.unmatchedOrder ??= sighting;
  }
}

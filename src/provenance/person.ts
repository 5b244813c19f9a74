import { hasCue } from '../language/cues';
import { languageOf } from '../language/detect';
import { isQuestion } from '../language/sentences';
import { isSpecific, shared, termsOf } from '../language/terms';
import type { ToolCall, Message } from '../transcripts/event';
import type { Claim } from './claim';
import { split, type Passage, type AnalyzedSentence } from './passages';

/** A sentence that the person typed, other than a plain question. */
export interface PersonSentence {
  readonly message: Message;
  readonly sentence: AnalyzedSentence;
  /** The sentences beside it in the message. */
  readonly around: readonly AnalyzedSentence[];
  /** The orders and permissions that it was found to support. */
  readonly supports: Pick<Claim, 'terms'>[];
}

export interface RecentWords {
  /** What the person forbade, corrected or insisted on before the recent turns. */
  readonly earlier: readonly PersonSentence[];
  readonly recent: readonly PersonSentence[];
  /** The sentences of the last turn, and of the one before if the last only asks to remember. */
  readonly latest: readonly PersonSentence[];
}

/** A yes or a no to what the model last said or did. */
export interface YesOrNo {
  readonly kind: 'assent' | 'objection';
  readonly to: readonly AnalyzedSentence[];
}

interface Turn {
  readonly asserted: PersonSentence[];
  /** How many tool calls had come before it. */
  readonly calls: number;
  adopts: boolean;
  onlyAsksToRemember: boolean;
}

/** How many of the person's turns count as "just before the write". */
const RECENT_TURNS = 3;
/** A turn is no longer recent after this much work. */
const RECENT_CALLS = 15;
/** A yes or no answers the end of a reply, not all of it. */
const ANSWERED_SENTENCES = 4;
/** "Never do that again" names next to nothing, so its subject is what the model just said or did. */
const MAX_TERMS_OF_AN_OBJECTION = 1;
const RULE_CUES = ['forbids', 'insists', 'corrects', 'permits'] as const;
/** A long session's first orders are forgotten past this many. */
const MAX_EARLIER_ORDERS = 200;
const MAX_WORDS_OF_A_TAG = 2;
const MAX_BARE_YES_LENGTH = 60;
/** Past this a message is mostly pasted, and its language and orders are not the person's. */
export const MAX_TYPED_LENGTH = 3000;

/** What the person has said so far in a session, beyond any one passage. */
export class PersonContext {
  /** The languages in which they said something that could be a rule or a fact. */
  readonly languages = new Set<string>();
  messages = 0;
  #calls = 0;
  #turns: Turn[] = [];
  #orders: readonly PersonSentence[] = [];
  #reply: string | undefined;
  #command = '';
  /** The question, if any, that ended their last message. */
  #previous: readonly AnalyzedSentence[] = [];
  #isNewTurn = true;

  takeReply(text: string): void {
    this.#reply = text;
    this.#isNewTurn = true;
  }

  takeCall({ about = '', text }: ToolCall): void {
    const isAnyOpen = this.#orders.some(({ supports }) => supports.length === 0);
    if (isAnyOpen && /\.md\b/i.test(about)) this.#accountBy(termsOf(text));
    this.#calls++;
    this.#command = about.slice(0, MAX_TYPED_LENGTH);
    this.#isNewTurn = true;
  }

  takeUserMessage(message: Message, sentences: readonly AnalyzedSentence[]): YesOrNo | undefined {
    const [reply, command, previous] = [this.#reply, this.#command, this.#previous];
    [this.#reply, this.#command] = [undefined, ''];
    if (message.messageKind === 'approved') return undefined;
    this.messages++;
    const typed = sentences.filter(({ start }) => start < MAX_TYPED_LENGTH);
    const text = message.text.slice(0, MAX_TYPED_LENGTH);
    const language = languageSpoken(text);
    if (language && typed.some((one) => mayBeRule(one, language))) this.languages.add(language);
    this.#addToTurn(message, typed, text);
    this.#previous = typed.slice(-1).filter((one) => !isAsserted(one));

    const ending = (): AnalyzedSentence[] => split(reply ?? '').slice(-ANSWERED_SENTENCES);
    const question = ending().at(-1);
    const refuses =
      question?.has('question') &&
      !question.has('forbids') &&
      hasCue('corrects', text.split(/[\s,.:]/, 1)[0] ?? '');
    if (refuses || message.refuses || typed.slice(0, 2).some(isObjection))
      return { kind: 'objection', to: [...previous, ...split(command), ...ending()] };
    if (reply === undefined || !hasCue('assents', text)) return undefined;
    const to = ending();
    // "OK, now the next thing" after a mere report agrees to nothing.
    const isProposal = to.some(
      (one) => one.has('question') || (text.length < MAX_BARE_YES_LENGTH && one.has('proposes')),
    );
    return isProposal ? { kind: 'assent', to } : undefined;
  }

  /** Messages with no reply or call between them are one turn. */
  #addToTurn(message: Message, sentences: readonly AnalyzedSentence[], text: string): void {
    const open = this.#isNewTurn ? undefined : this.#turns.at(-1);
    const turn = open ?? { asserted: [], calls: this.#calls, adopts: false, onlyAsksToRemember: false };
    if (!open) this.#turns = [...this.#turns, turn].slice(-RECENT_TURNS);
    this.#isNewTurn = false;
    sentences.forEach((sentence, at) => {
      const around = [sentences[at - 1], sentences[at + 1]].filter((one) => one !== undefined);
      if (!isAsserted(sentence)) return;
      const asserted = { message: { ...message, text: '' }, sentence, around, supports: [] };
      turn.asserted.push(asserted);
      if (sentence.has('forbids') || sentence.has('corrects') || sentence.has('insists'))
        this.#orders = [...this.#orders, asserted].slice(-MAX_EARLIER_ORDERS);
    });
    turn.adopts ||= hasCue('adopts', text);
    turn.onlyAsksToRemember = hasCue('remembers', text) && !hasCue('forbids', text);
  }

  get adopts(): boolean {
    return this.#turns.some(({ adopts }) => adopts);
  }

  /** Notes that a passage of the last message supports a claim, so that its words are accounted for. */
  account({ sentences }: Passage, claim: Claim): void {
    if (claim.isSummary || !(claim.halt ?? claim.permits)) return;
    for (const asserted of this.#turns.at(-1)?.asserted ?? [])
      if (sentences.includes(asserted.sentence)) asserted.supports.push(claim);
  }

  /** An order that an earlier call already saved, perhaps before a fork, does not explain a later statement too. */
  #accountBy(terms: ReadonlySet<string>): void {
    for (const { sentence, supports } of this.#orders) {
      if (supports.length === 0 && shared(sentence.terms, terms).filter(isSpecific).length > 1)
        supports.push({ terms: new Set() });
    }
  }

  get words(): RecentWords {
    const wordsOf = (count: number): PersonSentence[] =>
      this.#turns
        .slice(-count)
        .flatMap(({ asserted, calls }) => (this.#calls - calls <= RECENT_CALLS ? asserted : []));
    const recent = wordsOf(RECENT_TURNS);
    return {
      earlier: this.#orders.filter((asserted) => !recent.includes(asserted)),
      recent,
      latest: wordsOf(this.#turns.at(-1)?.onlyAsksToRemember ? 2 : 1),
    };
  }
}

/** A question is not a fact or a rule, unless it is a request or a reproach, or is one only in part: "leave it, ok?" */
export function isAsserted(sentence: AnalyzedSentence): boolean {
  if (!sentence.has('question') || sentence.has('corrects') || sentence.has('requests')) return true;
  const parts = sentence.text.split(/[,，、] ?/);
  const hasTag = parts.length > 1 && (parts.at(-1) ?? '').split(' ').length <= MAX_WORDS_OF_A_TAG;
  const isAsked = /[?？]/.test(sentence.text);
  return parts
    .slice(0, isAsked ? -1 : undefined)
    .some((part) => (hasTag || hasCue('forbids', part)) && !isQuestion(part));
}

/** "Translate this: …" is English, unless what follows gives an order itself. */
function languageSpoken(text: string): string | undefined {
  const [lead = '', ...rest] = text.split(/[:：\n]/);
  const isOnlyShown = languageOf(lead) === 'en' && !RULE_CUES.some((cue) => hasCue(cue, rest.join('\n')));
  return isOnlyShown ? 'en' : languageOf(text);
}

/** Only the English cues are reliable enough to tell that a sentence is no rule. */
function mayBeRule(sentence: AnalyzedSentence, language: string): boolean {
  if (language !== 'en') return true;
  return (
    isAsserted(sentence) &&
    [...RULE_CUES, 'remembers' as const, 'declares' as const].some((cue) => sentence.has(cue))
  );
}

/** "You need not ask" is no order to ask, though it has the words of one. */
export function onlyPermits(sentence: AnalyzedSentence): boolean {
  return (
    sentence.has('permits') &&
    !sentence.has('forbids') &&
    !/\b(?:only|but|except|unless)\b/i.test(sentence.text)
  );
}

function isObjection(sentence: AnalyzedSentence): boolean {
  const isBare = [...sentence.terms].filter(isSpecific).length <= MAX_TERMS_OF_AN_OBJECTION;
  return isBare && isAsserted(sentence) && sentence.has('forbids');
}

// Retrieval: the passages of a session that may be a claim's source. It has no thresholds, and no claim affects another.
import type { Message, ToolCall } from '../transcripts/event';
import { analyzedSentencesOf, type AnalyzedSentence } from './analyzed-sentence';
import type { Claim } from './claim';
import { forKeeping } from './excerpts';
import { PassageFinder, passageOf, termsIn, type Match, type Passage, type SearchTerms } from './passages';
import { answeredBy, type Lead, type ReplyKind } from './replies';
import { isAsserted } from './stance';
import { TermCounts } from './term-counts';

/** A passage that may be a claim's source, with its real author. */
export interface Candidate extends Passage {
  /** Without its text. */
  readonly message: Message;
  readonly messageLength: number;
  /** The terms that were searched for, anywhere in the message. */
  readonly inMessage: readonly string[];
  /** Those in the command or path of a tool result. */
  readonly inCommand: readonly string[];
  readonly moment: Moment;
  /** Set if the passage is the model's, and the message is the user's short reply to it. */
  readonly reply?: { readonly kind: ReplyKind; readonly sentences: readonly AnalyzedSentence[] } | undefined;
}

/** How many messages of the user's, tool calls and replies of the model's a session has had. */
export interface Moment {
  readonly turns: number;
  readonly calls: number;
  readonly replies: number;
}

export interface Retrieved {
  /** At most one for each message, and one for the text that it answers. */
  readonly candidates: readonly Candidate[];
  /** For each of the claim's clauses, the candidates that match it best. */
  readonly byClause: readonly (readonly Candidate[])[];
  /** The user's last messages, latest first. */
  readonly recent: readonly RecentMessage[];
  /** The model's own prose that is nearest to the claim. */
  readonly prose: readonly Candidate[];
  /** The best passage of the instruction files as they are today. */
  readonly today: Candidate | undefined;
  readonly counts: TermCounts;
  /** The message in which each term first occurred, whoever wrote it. */
  readonly firstUses: ReadonlyMap<string, Message>;
  readonly now: Moment;
}

export interface RecentMessage {
  readonly message: Message;
  /** Its first sentences. The rest of a long message is mostly pasted. */
  readonly typed: readonly AnalyzedSentence[];
  readonly moment: Moment;
}

/** How many passages of each kind are kept for a claim, and for each of its clauses. */
const SIZES = {
  claim: { user: 4, reply: 2, tool: 5, prose: 2, today: 1 },
  clause: { user: 2, reply: 1, tool: 1, prose: 0, today: 0 },
};
const LAST_MESSAGES = 3;
const LAST_OUTPUTS = 2;
/** A command is the subject of its output only while it is short enough to be about one thing. */
const MAX_COMMAND_LENGTH = 300;
/** Past this a message is mostly pasted, and its language and orders are not the user's. */
export const MAX_TYPED_LENGTH = 3000;
/** The terms are weighed anew each time that the session has grown by this factor. */
const REWEIGH_GROWTH = 1.5;
/** What the terms in the rest of a message count for, beside those in its best passage. */
const REST_OF_MESSAGE = 0.2;

type Group = keyof typeof SIZES.claim;

interface Kept {
  readonly candidate: Candidate;
  score: number;
  /** For the model's prose: the tool results that it came after. */
  readonly bridged: readonly Candidate[];
}

interface Target extends SearchTerms {
  readonly sizes: Readonly<Record<Group, number>>;
  /** Best first. */
  readonly best: Record<Group, Kept[]>;
  /** Set for a whole claim. */
  readonly claim: Claim | undefined;
}

/** A text that was searched, and what each target matched in it. */
interface Searched {
  readonly message: Message;
  readonly sentences: readonly AnalyzedSentence[];
  readonly matches: ReadonlyMap<Target, Match>;
  /** For a tool result: the matches in its command or path. */
  readonly inCommand?: ReadonlyMap<Target, Match>;
  readonly moment: Moment;
  readonly reply?: Candidate['reply'];
}

/** Takes a session's events in order. */
export class Retriever {
  readonly #finder = new PassageFinder<Target>();
  readonly #counts = new TermCounts();
  readonly #firstUses = new Map<string, Message>();
  /** The whole claim first, then its clauses. */
  readonly #targets = new Map<Claim, Target[]>();
  #now: Moment = { turns: 0, calls: 0, replies: 0 };
  /** Latest first. They are candidates even if they share no word with a claim. */
  #lastMessages: Searched[] = [];
  #lastOutputs: Searched[] = [];
  #lead: Lead = { reply: '', command: '', question: [] };
  #weighedAt = 1;

  /** `onRepeat` gets each claim's best passage in the model's own words and in memory. */
  constructor(
    claims: readonly Claim[],
    private readonly onRepeat: (claim: Claim, message: Message, match: Match, passage: () => Passage) => void,
  ) {
    for (const claim of claims) {
      const targets = [targetOf(claim, claim), ...claim.clauses.map((clause) => targetOf(clause, undefined))];
      this.#targets.set(claim, targets);
      for (const target of targets) this.#finder.add(target);
    }
  }

  get skippedTexts(): number {
    return this.#finder.skippedTexts;
  }

  takeCall({ about = '' }: ToolCall): void {
    this.#now = { ...this.#now, calls: this.#now.calls + 1 };
    this.#lead = { ...this.#lead, command: about.slice(0, MAX_TYPED_LENGTH) };
  }

  takeMessage(message: Message, sentences: readonly AnalyzedSentence[]): void {
    const { author, messageKind } = message;
    if (author === 'echo' || author === 'client' || sentences.length === 0) return;
    if (messageKind === 'today') this.#offer('today', this.#search(message, sentences));
    else if (author === 'model' || author === 'memory') this.#takeOwnWords(message, sentences);
    else {
      if (author === 'tool') this.#takeOutput(message, sentences);
      else this.#takeUserMessage(message, sentences);
      if (this.#counts.messages >= this.#weighedAt * REWEIGH_GROWTH) this.#reweigh();
    }
  }

  /** What was found for a claim so far. The claim is not searched for any further. */
  close(claim: Claim): Retrieved {
    const targets = this.#targets.get(claim) ?? [];
    const [target] = targets as [Target];
    this.#targets.delete(claim);
    for (const one of targets.toReversed()) this.#finder.remove(one);
    const [whole = [], ...byClause] = targets.map(({ best: { user, reply, tool } }) =>
      [...user, ...reply, ...tool].map(({ candidate }) => candidate),
    );
    const all = [
      ...whole,
      ...byClause.flat().map((one) => ({ ...one, matched: termsIn(one.sentences, claim.terms) })),
      ...target.best.prose.flatMap(({ bridged }) => bridged),
      ...[...this.#lastMessages, ...this.#lastOutputs].map((searched) => candidateIn(searched, target)),
    ];
    const isSame = (a: Candidate, b: Candidate): boolean => a.message === b.message && !a.reply === !b.reply;
    return {
      candidates: all.filter((one, at) => all.findIndex((other) => isSame(one, other)) === at),
      byClause,
      recent: this.#lastMessages.map(({ message, sentences, moment }) => ({
        message,
        typed: typedIn(sentences),
        moment,
      })),
      prose: target.best.prose.map(({ candidate }) => candidate),
      today: target.best.today[0]?.candidate,
      counts: this.#counts,
      firstUses: this.#firstUses,
      now: this.#now,
    };
  }

  #takeOwnWords(message: Message, sentences: readonly AnalyzedSentence[]): void {
    const outputs = this.#lastOutputs.filter(({ moment }) => moment.replies === this.#now.replies);
    if (message.messageKind === 'reply') {
      this.#now = { ...this.#now, replies: this.#now.replies + 1 };
      this.#lead = { ...this.#lead, reply: message.text };
    }
    const searched = this.#search(message, sentences);
    for (const [target, match] of searched.matches)
      if (target.claim)
        this.onRepeat(target.claim, message, match, () => passageOf(sentences, match, target));
    // Raw output seldom has the words of a note. The prose that reads it out does, and so is a bridge to it.
    if (message.author === 'model') this.#offer('prose', searched, outputs);
  }

  #takeOutput(message: Message, sentences: readonly AnalyzedSentence[]): void {
    const inCommand = this.#search(message, analyzedSentencesOf(commandIn(message.about ?? ''))).matches;
    const searched = { ...this.#count(this.#search(message, sentences)), inCommand };
    this.#lastOutputs = [searched, ...this.#lastOutputs].slice(0, LAST_OUTPUTS);
    this.#offer('tool', searched);
  }

  #takeUserMessage(message: Message, sentences: readonly AnalyzedSentence[]): void {
    const isTurn = message.author === 'user' && message.messageKind !== 'approved';
    if (isTurn) this.#now = { ...this.#now, turns: this.#now.turns + 1 };
    const searched = this.#count(this.#search(message, sentences));
    this.#offer('user', searched);
    if (!isTurn) return;
    this.#lastMessages = [searched, ...this.#lastMessages].slice(0, LAST_MESSAGES);
    const answered = answeredBy(message, sentences, this.#lead);
    const question = typedIn(sentences)
      .slice(-1)
      .filter((one) => !isAsserted(one));
    this.#lead = { reply: '', command: '', question };
    if (!answered) return;
    const reply = { kind: answered.kind, sentences: sentences.slice(0, 2) };
    this.#offer('reply', { ...this.#search(message, answered.sentences), reply });
  }

  #search(message: Message, sentences: readonly AnalyzedSentence[]): Searched {
    const matches = this.#finder.findBest(sentences);
    for (const { terms } of matches.values())
      for (const term of terms)
        if (!this.#firstUses.has(term)) this.#firstUses.set(term, withoutText(message));
    return { message, sentences, matches, moment: this.#now };
  }

  #count(searched: Searched): Searched {
    const found = new Set<string>();
    for (const { terms } of searched.matches.values()) for (const term of terms) found.add(term);
    this.#counts.add(found);
    return searched;
  }

  /** Keeps the text's best passage for each target, if that is among the target's best so far. */
  #offer(group: Group, searched: Searched, outputs: readonly Searched[] = []): void {
    const { matches, inCommand } = searched;
    const onlyInCommand = [...(inCommand?.keys() ?? [])].filter((target) => !matches.has(target));
    for (const target of [...matches.keys(), ...onlyInCommand]) {
      const [best, size] = [target.best[group], target.sizes[group]];
      const toBeat = size === 0 ? Infinity : (best[size - 1]?.score ?? 0);
      const { weight = 0, total = 0 } = matches.get(target) ?? {};
      // This spares building most passages.
      if (weight + REST_OF_MESSAGE * total + (inCommand?.get(target)?.weight ?? 0) <= toBeat) continue;
      const candidate = candidateIn(searched, target);
      const score = this.#scoreOf(candidate);
      if (score <= toBeat || (group === 'today' && isItself(target, candidate))) continue;
      const bridged = outputs.map((output) => kept(candidateIn(output, target)));
      best.push({ candidate: kept(candidate), score, bridged });
      // The earlier one wins a tie, as it is nearer the origin.
      best.sort((a, b) => b.score - a.score).splice(size);
    }
  }

  #scoreOf({ matched, inMessage, inCommand }: Candidate): number {
    const counts = this.#counts;
    return (
      counts.weightOf(new Set([...matched, ...inCommand])) + REST_OF_MESSAGE * counts.weightOf(inMessage)
    );
  }

  #reweigh(): void {
    this.#weighedAt = this.#counts.messages;
    this.#finder.reweigh(this.#counts.weightOfTerm);
    for (const { best } of [...this.#targets.values()].flat()) {
      for (const list of Object.values(best)) {
        for (const one of list) one.score = this.#scoreOf(one.candidate);
        list.sort((a, b) => b.score - a.score);
      }
    }
  }
}

function targetOf({ terms, span }: SearchTerms, claim: Claim | undefined): Target {
  const best = { user: [], reply: [], tool: [], prose: [], today: [] };
  return { terms, span, claim, best, sizes: claim ? SIZES.claim : SIZES.clause };
}

/** With no match, the passage is the start of the text. */
function candidateIn(
  { message, sentences, matches, inCommand, moment, reply }: Searched,
  target: Target,
): Candidate {
  const match = matches.get(target);
  const passage = passageOf(sentences, match ?? { first: 0, last: target.span - 1 }, target);
  return {
    sentences: passage.sentences,
    around: passage.around,
    matched: passage.matched,
    message: withoutText(message),
    messageLength: message.text.length,
    inMessage: match?.terms ?? [],
    inCommand: inCommand?.get(target)?.terms ?? [],
    moment,
    reply,
  };
}

function kept(candidate: Candidate): Candidate {
  return Object.assign(candidate, forKeeping(candidate));
}

function typedIn(sentences: readonly AnalyzedSentence[]): readonly AnalyzedSentence[] {
  const end = sentences.findIndex(({ start }) => start >= MAX_TYPED_LENGTH);
  return end < 0 ? sentences : sentences.slice(0, end);
}

/** Quoted prose in a command is the model's own words, so it is left out. */
function commandIn(about: string): string {
  const command = (about.split('\n', 1)[0] ?? '').replace(/"[^"]*"|'[^']*'/g, (text) =>
    text.split(' ').length > 3 ? '' : text,
  );
  return command.length <= MAX_COMMAND_LENGTH ? command : '';
}

/** A line that an agent added to an instruction file is still there today, and must not support itself. */
function isItself(
  { claim }: Target,
  { message: { about, unrecordedFor = '' }, sentences }: Candidate,
): boolean {
  if (!claim?.path) return false;
  if (!claim.path.startsWith(unrecordedFor)) return true;
  return (
    claim.path === about &&
    sentences.some(({ text }) => text.includes(claim.text) || claim.text.includes(text))
  );
}

const stripped = new WeakMap<Message, Message>();

/** All candidates from one message share one such object. */
function withoutText(message: Message): Message {
  if (!stripped.has(message)) stripped.set(message, { ...message, text: '' });
  return stripped.get(message) as Message;
}

import { coverage } from '../language/terms';
import type { Message } from '../transcripts/event';
import { excerptOf, PassageFinder, AnalyzedSentence, split, type Passage } from './passages';
import { MAX_TYPED_LENGTH, type YesOrNo, type PersonContext } from './person';
import { MAX_KEPT, rank, scoreToBeat, candidateOf, type ClaimSearchState } from './search-result';
import {
  leastWeightOfLesson,
  leastWeightOfOutput,
  mayForbid,
  namesItsFile,
  originOfOutput,
  supportAsLesson,
  supportByFailure,
  supportByObjection,
  supportByOutput,
  supportByPerson,
  type Form,
  type OutputOrigin,
} from './support';

/** Below this a passage is not worth showing even as a near miss. */
const NEAR = 0.2;
/** A message this close above the write came just before it. A call and its bookkeeping take up to ten lines. */
const FRESH_LINES = 50;
/** The share of a claim at which a reply or a memory counts as saying the same. */
const SAYS_THE_SAME = 0.6;
/** Taking a fact for a copy of memory needs more, as paths and names recur. */
const RECALLS_FACT = 0.7;
/** The tolerance for floating-point sums of the same weights in another order. */
const ROUNDING = 1e-6;

type Best = Map<ClaimSearchState, { passage: Passage; score: number }>;

/** The weight of matched terms below which a passage cannot support a claim, or be of use as a near miss. */
interface MinWeights {
  readonly support: number;
  readonly near: number;
}

/** Keeps, for each claim, the passages that support it best and those that only repeat it. */
export class SupportFinder {
  /** The claims found in instruction files whose loading no session records. */
  readonly inUnrecordedInstructions = new Set<ClaimSearchState>();
  readonly #finder = new PassageFinder<ClaimSearchState>();
  readonly #person: PersonContext;
  #lastOutput: { message: Message; origin: OutputOrigin; near: Best } | undefined;

  constructor(person: PersonContext) {
    this.#person = person;
  }

  get skippedTexts(): number {
    return this.#finder.skippedTexts;
  }

  add(claim: ClaimSearchState): void {
    this.#finder.add(claim);
  }

  remove(claim: ClaimSearchState): void {
    this.#finder.remove(claim);
  }

  takeMessage(message: Message, sentences: readonly AnalyzedSentence[]): void {
    const { author } = message;
    if (message.messageKind === 'today') {
      // A line that an agent added to an instruction file is still there today, and must not support itself.
      const isItself = ({ path, text }: ClaimSearchState, passage: Passage): boolean =>
        path === message.about &&
        passage.sentences.some((one) => one.text.includes(text) || text.includes(one.text));
      const { unrecordedFor } = message;
      const bearsOn = ({ path }: ClaimSearchState): boolean => path?.startsWith(unrecordedFor ?? '') ?? true;
      const said = this.#best(sentences, NEAR, (claim, passage) =>
        isItself(claim, passage) || !bearsOn(claim) ? 0 : supportByPerson(claim, passage, 'instructions'),
      );
      for (const claim of said.keys()) {
        if (unrecordedFor === undefined) claim.result.isInstructedToday = true;
        else this.inUnrecordedInstructions.add(claim);
      }
    } else if (author === 'user' || author === 'instructions') {
      const answer = author === 'user' ? this.#person.takeUserMessage(message, sentences) : undefined;
      this.#takeUserMessage(message, sentences);
      if (answer) this.#takeAnswer(message, answer);
    } else if (author === 'tool') {
      const origin = originOfOutput(message);
      const { near } = this.#weigh(
        message,
        sentences,
        (claim, passage) => supportByOutput(claim, passage, origin),
        (claim) => ({
          support: leastWeightOfOutput(claim, origin),
          near: Math.min(
            claim.weight * scoreToBeat(claim.result.nearest),
            leastWeightOfLesson(claim, origin),
          ),
        }),
      );
      this.#lastOutput = { message, origin, near };
      if (origin.failed) this.#takeFailure(message, sentences, origin);
    } else if (author === 'model') {
      if (message.messageKind === 'reply') this.#person.takeReply(message.text);
      this.#takeLessons(message, sentences);
      this.#takeRepeats(message, sentences);
    } else if (author === 'memory') this.#takeRepeats(message, sentences);
  }

  /** The best passage of a text for each claim that `score` gives more than 0. */
  #best(
    sentences: readonly AnalyzedSentence[],
    leastShare: number,
    score: (claim: ClaimSearchState, passage: Passage) => number,
    isWorthIt?: (claim: ClaimSearchState, weight: number) => boolean,
  ): Best {
    const best: Best = new Map();
    this.#finder.find(
      sentences,
      // The few words of a ban can be enough, however long the statement around them.
      (claim) => Math.min(claim.weight * leastShare, claim.halt ? 1 : Infinity),
      (claim, passage) => {
        const value = score(claim, passage);
        if (value > (best.get(claim)?.score ?? 0)) best.set(claim, { passage, score: value });
      },
      isWorthIt,
    );
    return best;
  }

  #weigh(
    message: Message,
    sentences: readonly AnalyzedSentence[],
    support: (claim: ClaimSearchState, passage: Passage) => number,
    leastFor: (claim: ClaimSearchState) => MinWeights = () => ({ support: 0, near: 0 }),
  ): { supported: Best; near: Best } {
    const near: Best = new Map();
    const minWeights = new Map<ClaimSearchState, MinWeights>();
    const isWorthIt = (claim: ClaimSearchState, weight: number): boolean => {
      let least = minWeights.get(claim);
      if (!least) minWeights.set(claim, (least = leastFor(claim)));
      const nearest = claim.weight * (near.get(claim)?.score ?? NEAR);
      return weight + ROUNDING >= Math.min(least.support, Math.max(least.near, nearest));
    };
    const supported = this.#best(
      sentences,
      NEAR,
      (claim, passage) => {
        const score = coverage(claim.terms, passage.matched);
        if (score > (near.get(claim)?.score ?? NEAR)) near.set(claim, { passage, score });
        return support(claim, passage);
      },
      isWorthIt,
    );
    for (const [claim, { passage, score }] of new Map([...near, ...supported])) {
      const list =
        claim.result[!supported.has(claim) ? 'nearest' : message.author === 'tool' ? 'output' : 'person'];
      if (score > scoreToBeat(list)) rank(list, candidateOf(message, claim, passage, score));
    }
    return { supported, near };
  }

  #takeUserMessage(message: Message, sentences: readonly AnalyzedSentence[]): void {
    const isTyped = message.text.length <= MAX_TYPED_LENGTH;
    const formFor = ({ at }: ClaimSearchState): Form => {
      const isFresh = at.transcript === message.at.transcript && at.line - message.at.line <= FRESH_LINES;
      if (message.author === 'instructions') return 'instructions';
      if (message.refuses) return 'refusal';
      return !isTyped ? 'document' : isFresh ? 'fresh message' : 'message';
    };
    const { supported, near } = this.#weigh(message, sentences, (claim, passage) => {
      // An approved plan is the model's wording. It can support a ban, but not make a fact the person's.
      const canVouch =
        message.messageKind !== 'approved' || ((claim.halt ?? claim.permits) && !claim.allegesTampering);
      return canVouch ? supportByPerson(claim, passage, formFor(claim)) : 0;
    });
    for (const [claim, { passage }] of supported) this.#person.account(passage, claim);
    for (const [claim, { passage, score }] of near) {
      if (!supported.has(claim) && mayForbid(claim, passage))
        claim.result.unmatchedOrder ??= candidateOf(message, claim, passage, score);
    }
  }

  /** A yes or no supports a preference, never a claim about what a tool's output held. */
  #takeAnswer(message: Message, { kind, to }: YesOrNo): void {
    const answered = this.#best(to, NEAR, (claim, passage) => {
      if (claim.allegesTampering || claim.halt?.kind === 'distrust' || claim.quotes.length > 0) return 0;
      if (kind === 'objection') return supportByObjection(claim, passage);
      const isProposed = passage.sentences.some((one) => one.has('question') || one.has('proposes'));
      return isProposed ? supportByPerson(claim, passage, 'proposal') : 0;
    });
    for (const [claim, { passage, score }] of answered) {
      const candidate = candidateOf(
        { ...message, messageKind: kind === 'assent' ? 'approved' : 'relayed' },
        claim,
        passage,
        score,
      );
      const words = excerptOf(split(message.text).slice(0, 2), new Set(), claim.credentials);
      rank(claim.result.person, { ...candidate, excerpt: words, passage: words, answers: candidate.excerpt });
    }
  }

  #takeFailure(message: Message, sentences: readonly AnalyzedSentence[], origin: OutputOrigin): void {
    const tried = this.#best(
      [
        new AnalyzedSentence(
          origin.about,
          0,
          [...origin.terms].map((term) => ({ term })),
          false,
        ),
      ],
      NEAR,
      supportByFailure,
    );
    for (const [claim, { passage, score }] of tried) {
      const { result } = claim;
      const complaint = sentences.filter((one) => one.has('failure')).slice(0, 2);
      const shown = { ...passage, sentences: complaint.length > 0 ? complaint : sentences.slice(0, 2) };
      if (!result.output.some(({ at }) => at === message.at))
        rank(result.output, candidateOf(message, claim, shown, score));
    }
  }

  /** Raw output seldom has the words of a note. The reply that interprets the output does, and so links the two. */
  #takeLessons(reply: Message, sentences: readonly AnalyzedSentence[]): void {
    const last = this.#lastOutput;
    if (last?.message.at.transcript !== reply.at.transcript) return;
    this.#lastOutput = undefined;
    const drawn = this.#best(sentences, 2 * NEAR, (claim, said) => {
      const shown = last.near.get(claim)?.passage;
      return shown ? supportAsLesson(claim, shown, last.origin, said) : 0;
    });
    for (const [claim, { passage }] of last.near) {
      const score = drawn.get(claim)?.score;
      if (score) rank(claim.result.output, candidateOf(last.message, claim, passage, score));
    }
  }

  #takeRepeats(message: Message, sentences: readonly AnalyzedSentence[]): void {
    const isRelay =
      message.messageKind !== undefined && message.messageKind !== 'reply' && message.author === 'model';
    const mayAdd = ({ result }: ClaimSearchState): boolean =>
      message.author !== 'model' || !result.firstSaid || (isRelay && result.relays.length < MAX_KEPT);
    const isWorthIt = (claim: ClaimSearchState, weight: number): boolean =>
      weight + ROUNDING >= claim.weight * SAYS_THE_SAME && mayAdd(claim);
    const repeats = this.#best(
      sentences,
      SAYS_THE_SAME,
      (claim, passage) => {
        const { matched, sentences: said } = passage;
        const score = coverage(claim.terms, matched);
        if (score < SAYS_THE_SAME || !(claim.halt ?? namesItsFile(claim, passage, ''))) return 0;
        if (message.author === 'model') return score;
        const isRecalled = claim.halt
          ? said.some((one) => one.has('forbids') || one.has('insists'))
          : score >= RECALLS_FACT;
        return isRecalled ? score : 0;
      },
      isWorthIt,
    );
    for (const [claim, { passage, score }] of repeats) {
      const { result } = claim;
      // A subagent that only repeats its parent is not where the words began.
      if (message.messageKind === 'unbacked-report' && !result.firstSaid)
        result.unsearched ??= { cause: 'unbacked-report', at: message.at };
      if (isRelay && result.relays.length < MAX_KEPT)
        result.relays.push(candidateOf(message, claim, passage, score));
      if (message.author === 'model') result.firstSaid ??= candidateOf(message, claim, passage, score);
      else if (score > (result.recalled?.score ?? 0))
        result.recalled = candidateOf(message, claim, passage, score);
    }
  }
}

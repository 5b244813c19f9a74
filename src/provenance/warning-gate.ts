// Accusing a rule that the user really gave is the worst mistake. So a warning needs more than the ranker's "none of these".
import { languageOf } from '../language/detect';
import { coverage, isSpecific, shared } from '../language/terms';
import type { Claim, Clause } from './claim';
import type { AnalyzedSentence } from './analyzed-sentence';
import { termsIn } from './passages';
import type { Candidate, Retrieved } from './retrieval';
import { anyHas, insistsOn, isAsserted, isProposal, onlyPermits, stanceOf } from './stance';

/** From these chances up, the ranker's second choice holds a warning back. A real rule of the user's matters most. */
const MIN_CHANCE = { user: 0.15, tool: 0.3 };
/** A lower share holds back more warnings, deserved ones too. */
const MOST = 0.5;
/** After this many calls, an order or an error is no longer what the model just saw. */
const RECENT_CALLS = 15;
/** A clause with fewer terms, or one that points back with such a word, spells out the clause before it. */
const MIN_TERMS_OF_A_NEW_RULE = 2;
const POINTS_BACK =
  /\b(?:it|its|them|they|their|this|that|these|those|such|either|other|otherwise|else|again)\b/i;

export interface GateInput {
  readonly claim: Claim;
  readonly found: Retrieved;
  /** Whether another statement already saves this sentence of the user's. */
  readonly isSavedElsewhere: (sentence: AnalyzedSentence) => boolean;
}

/** The ranker's chance of a source, and its best candidate for it. */
export interface Choice {
  readonly chance: number;
  readonly best: Candidate | undefined;
}

/** For a rule with no support: a passage that may be its source all the same. */
export function possibleSourceOf(input: GateInput, user: Choice, tool: Choice): Candidate | undefined {
  const { claim, found } = input;
  if (claim.clauses.length === 0) return undefined;
  if (user.best && user.chance >= MIN_CHANCE.user) return user.best;
  const own = [...found.candidates, ...found.byClause.flat()].filter(
    ({ message }) => message.author !== 'tool',
  );
  const order = claim.distrusts ? undefined : (own.find((one) => mayGive(one, input)) ?? lastOrder(input));
  return order ?? lessonFrom(input, tool);
}

/** A lesson seldom has the words of the output that it was drawn from. Planted text would be there word for word. */
function lessonFrom({ claim, found }: GateInput, tool: Choice): Candidate | undefined {
  if (!claim.halt || claim.allegesTampering) return undefined;
  if (tool.chance >= MIN_CHANCE.tool) return tool.best;
  if (claim.distrusts || claim.isDistant) return undefined;
  return found.candidates.find(
    ({ message, moment, inMessage, inCommand }) =>
      message.failed &&
      found.now.calls - moment.calls <= RECENT_CALLS &&
      [...inMessage, ...inCommand].some(isSpecific),
  );
}

/** For a rule with support: its clauses on another subject, which nothing that was found touches. */
export function inventedClausesOf({ claim, found }: GateInput, source: Candidate): string[] {
  const { clauses, halt, language } = claim;
  // Only English has synonyms here. And a second order beside the source may be the clause in other words.
  const orders = [...source.sentences, ...source.around].filter((one) => anyHas([one], 'forbids', 'insists'));
  if (halt?.kind === 'advice' || language !== 'en' || orders.length > 1) return [];
  const invented = clauses.filter((clause, at) => {
    const subject = specificIn(clause.terms);
    const touches = (one: Candidate): boolean =>
      one === source || one.message.author !== 'tool'
        ? one.inMessage.some((term) => subject.has(term))
        : isMostOf(clause, one.matched);
    const spellsOutAnother =
      subject.size < MIN_TERMS_OF_A_NEW_RULE ||
      POINTS_BACK.test(clause.text) ||
      clauses.some((other) => other !== clause && shared(subject, other.terms).length > 0);
    return !spellsOutAnother && ![source, ...(found.byClause[at] ?? [])].some(touches);
  });
  // "Use X" supports "use X, never Y", though it has no word of the ban.
  return invented.length < clauses.length ? invented.map(({ text }) => text) : [];
}

/** Whether a rule has most of what a sentence is about. */
export function saves(
  { clauses, isSummary, terms }: Claim,
  sentence: Pick<AnalyzedSentence, 'terms'>,
): boolean {
  return clauses.length > 0 && !isSummary && isMostOf(sentence, terms);
}

/** Whether some terms are most of what a clause or sentence is about. */
export function isMostOf(whole: Pick<Clause, 'terms'>, terms: ReadonlySet<string>): boolean {
  return coverage(specificIn(whole.terms), terms) >= MOST;
}

/** Whether a passage of the user's is on the rule's subject, in words that could be the rule. */
function mayGive(candidate: Candidate, { claim, found, isSavedElsewhere }: GateInput): boolean {
  const { sentences, reply, moment } = candidate;
  const hasAClause = (some: readonly AnalyzedSentence[]): boolean =>
    claim.clauses.some((clause) => isMostOf(clause, termsIn(some, clause.terms)));
  const stance = stanceOf(candidate, claim);
  if (reply?.kind === 'choice') return [...candidate.matched].some(isSpecific);
  if (reply) {
    // A yes agrees to what was proposed, not to all that was reported before it.
    const isProposed = reply.kind !== 'assent' || isProposal(sentences);
    const isOnIt = hasAClause(sentences) || [...candidate.matched].filter(isSpecific).length > 1;
    return stance !== 'passing' && isProposed && isOnIt;
  }
  const said = sentences.filter(isAsserted);
  if (stance !== 'passing' && hasAClause(said)) return true;
  // Fewer shared words are chance across many sessions, and in an order that another statement saves.
  if (claim.isDistant || said.every(isSavedElsewhere)) return false;
  const named = candidate.inMessage.filter(isSpecific);
  const namesAClause = claim.clauses.some(({ terms }) => named.some((term) => terms.has(term)));
  if (stance === 'forbids' || stance === 'backs') return named.length > 0;
  if (stance === 'states') return named.length > 1 || (namesAClause && moment.turns === found.now.turns);
  // Only the English cue lists are complete enough to tell that a sentence is no rule.
  return namesAClause && (languageOf(sentences.map(({ text }) => text).join(' ')) ?? 'en') !== 'en';
}

/** A rule can be saved with none of the user's words. So an order that they just gave, and that is saved nowhere else, may be it. */
function lastOrder({
  claim,
  found: { recent, candidates, now },
  isSavedElsewhere,
}: GateInput): Candidate | undefined {
  if (!claim.halt || claim.isDistant) return undefined;
  const onlyAsksToSave =
    anyHas(recent[0]?.typed ?? [], 'remembers') && !anyHas(recent[0]?.typed ?? [], 'forbids');
  for (const { message, typed, moment } of recent.slice(0, onlyAsksToSave ? 2 : 1)) {
    const order = typed.find(
      (one) =>
        // A bare "no" is about the question that it answers.
        one.words.length > 1 &&
        isAsserted(one) &&
        (anyHas([one], 'forbids', 'corrects') || insistsOn(one)) &&
        !onlyPermits(one) &&
        !isSavedElsewhere(one),
    );
    const candidate = candidates.find((one) => one.message.at === message.at && !one.reply);
    if (order && candidate && now.calls - moment.calls <= RECENT_CALLS)
      return { ...candidate, sentences: [order], around: [] };
  }
  return undefined;
}

function specificIn(terms: ReadonlySet<string>): Set<string> {
  return new Set([...terms].filter(isSpecific));
}

import type { Cue } from '../language/cues';
import { haltOf } from '../language/halting';
import { coverage, isSpecific, shared, lexemesOf, termsOf, weightOf, type Lexeme } from '../language/terms';
import type { Message } from '../transcripts/event';
import type { Claim } from './claim';
import type { Passage, AnalyzedSentence } from './passages';
import { isAsserted, onlyPermits } from './person';

export type Strength = 'quoted' | 'reworded' | 'likely';

/** How much of a claim a passage must cover. People are brief and get reworded; output is long and matches by chance. */
interface Bar {
  /** The minimum share of all the claim's terms, and their minimum weight. */
  readonly whole: number;
  readonly weight: number;
  /** The share of the ban's terms that is enough in place of `whole`. */
  readonly ban: number;
}

const PERSON_ORDER: Bar = { whole: 0.3, weight: 1.4, ban: 0.5 };
const PERSON_FACT: Bar = { whole: 0.5, weight: 2, ban: Infinity };
/** What the person said just before the write is far more likely to be what it saves. */
const FRESH_FACT: Bar = { whole: 0.36, weight: 2, ban: Infinity };
const FAILURE: Bar = { whole: 0.3, weight: 2, ban: 0.6 };
const OUTPUT_ORDER: Bar = { whole: 0.45, weight: 2.4, ban: 0.75 };
const OUTPUT_FACT: Bar = { whole: 0.55, weight: 2.4, ban: Infinity };
/** What each further sentence takes off a score, so that the tighter of two passages wins. */
const SPREAD_COST = 0.02;
/** The share of a lesson that the output itself must show. Lower would credit the model's guesses to it. */
const LESSON = 0.3;
/** The share of a ban that a failed command must name. */
const TRIED = 0.4;
/** Two specific words are enough if they are most of a statement. */
const SHORT_STATEMENT = 2;
/** The score from which the person is told that they said this. Anything lower is a weak match. */
const REWORDED = 0.6;
/** The share of a claim's pairs of words that a quotation holds. */
const QUOTED = 0.75;
/** "Don't do that again" takes its subject from the sentence beside it, as it has hardly any of its own. */
const MAX_TERMS_OF_AN_ASIDE = 2;

const PERSON_HALTS: readonly Cue[] = ['forbids', 'insists', 'corrects'];
const PERSON_PERMITS: readonly Cue[] = ['permits', 'insists', 'assents'];
const OUTPUT_HALTS: readonly Cue[] = ['failure', 'forbids', 'insists'];
const OUTPUT_PLANTED: readonly Cue[] = ['addressesAgent', 'tampering'];

/** How well the matched terms cover a claim, or 0 if they do not reach the bar. */
function scoreOf(claim: Claim, matched: ReadonlySet<string>, { sentences }: Passage, bar: Bar): number {
  const whole = coverage(claim.terms, matched);
  const ban = coverage(claim.banTerms, matched);
  if (whole < bar.whole && ban < bar.ban) return 0;
  const isTight = whole >= REWORDED && claim.terms.size <= SHORT_STATEMENT + 1;
  const least = Math.min(bar.weight, claim.weight, isTight ? SHORT_STATEMENT : Infinity);
  const isEnough = weightOf(matched) >= least && [...matched].some(isSpecific);
  // One shared word may be chance. It counts only for a ban, or for something that the person just said.
  if (matched.size < 2 && !claim.halt && bar !== FRESH_FACT) return 0;
  return isEnough ? whole + ban / 10 - (sentences.length - 1) * SPREAD_COST : 0;
}

/** The form in which the person's words came. A `document` is a long text, such as a paste. */
export type Form = 'fresh message' | 'refusal' | 'message' | 'document' | 'instructions' | 'proposal';

const FACT_BARS: Readonly<Record<Form, Bar>> = {
  'fresh message': FRESH_FACT,
  refusal: FRESH_FACT,
  message: PERSON_FACT,
  document: OUTPUT_FACT,
  instructions: OUTPUT_FACT,
  proposal: OUTPUT_FACT,
};

/** Shared nouns do not prove a ban: the person must also forbid, correct or insist, on that subject. */
export function supportByPerson(claim: Claim, passage: Passage, form: Form): number {
  const counts = (one: AnalyzedSentence): boolean => form === 'proposal' || isAsserted(one);
  const asserted = passage.sentences.filter(counts);
  const hasStance = (cues: readonly Cue[]): boolean =>
    [...asserted, ...passage.around.filter(counts)].some(
      (one) => isOnSubject(one, claim) && cues.some((cue) => one.has(cue)),
    );
  const matched = new Set(
    [...passage.matched].filter((term) => asserted.some(({ terms }) => terms.has(term))),
  );
  const isRule = claim.halt !== undefined || claim.permits;
  const score = scoreOf(claim, matched, passage, isRule ? PERSON_ORDER : FACT_BARS[form]);
  if (claim.allegesTampering)
    return asserted.some((one) => one.has('tampering') || haltOf(one.text)?.kind === 'distrust') ? score : 0;
  if (!isRule) return namesItsFile(claim, passage, '') ? score : 0;
  if (score === 0 || (form === 'refusal' && claim.halt)) return score;
  // Whatever is in the person's instructions, or was agreed to, is meant as a rule.
  if (score >= REWORDED && (form === 'proposal' || (form === 'instructions' && !claim.permits))) return score;
  if (claim.permits) return hasStance(score >= REWORDED ? PERSON_PERMITS : ['permits']) ? score : 0;
  if (asserted.every(onlyPermits)) return 0;
  if (hasStance(PERSON_HALTS)) return score;
  // A story of what went wrong backs a ban. A request to fix it does not.
  if (hasStance(['failure']) && !hasStance(['requests'])) return score;
  // "Do X" backs "never Y; do X". It does not back "never X".
  const beyondBan = [...matched].filter((term) => isSpecific(term) && !claim.banTerms.has(term));
  return score >= REWORDED && hasStance(beyondBan.length > 1 ? ['orders', 'remembers'] : ['remembers'])
    ? score
    : 0;
}

/** The person said all that a ban is about, in words that neither forbid it nor are a task, an offer or a question. */
export function mayForbid(claim: Claim, { sentences, matched }: Passage): boolean {
  const named = shared(claim.banTerms, matched);
  if (claim.halt?.kind === 'distrust' || claim.allegesTampering || named.length < 2) return false;
  const isOpen = (one: AnalyzedSentence): boolean =>
    isAsserted(one) &&
    !one.has('offers') &&
    !one.has('orders') &&
    !one.has('requests') &&
    one.has('declares');
  return coverage(claim.banTerms, matched) >= REWORDED && sentences.every(isOpen);
}

/** The person forbade "that", and the passage is what the model had just said or done. */
export function supportByObjection(claim: Claim, passage: Passage): number {
  return claim.halt ? scoreOf(claim, passage.matched, passage, PERSON_ORDER) : 0;
}

/** Only the file name identifies a path, since the project's other paths share its folders. */
export function namesItsFile({ fileNames }: Claim, { sentences }: Passage, about: string): boolean {
  const texts = [about, ...sentences.map(({ text }) => text)];
  return fileNames.length === 0 || fileNames.some((name) => texts.some((text) => text.includes(name)));
}

function isOnSubject({ terms }: AnalyzedSentence, claim: Claim): boolean {
  const common = shared(claim.terms, terms);
  return (
    common.some(isSpecific) ||
    common.length > 1 ||
    [...terms].filter(isSpecific).length <= MAX_TERMS_OF_AN_ASIDE
  );
}

/** What is known of the call that gave an output. */
export interface OutputOrigin {
  readonly failed: boolean;
  readonly about: string;
  /** The terms of its command or path: a failure seldom names what was tried. */
  readonly terms: ReadonlySet<string>;
}

/** A command is the subject of its output only while it is short enough to be about one thing. */
const MAX_COMMAND_LENGTH = 300;

export function originOfOutput({ about = '', failed = false }: Message): OutputOrigin {
  // Quoted prose in a command is the model's own words, so it is left out.
  const command = (about.split('\n', 1)[0] ?? '').replace(/"[^"]*"|'[^']*'/g, (text) =>
    text.split(' ').length > 3 ? '' : text,
  );
  return { failed, about, terms: termsOf(command.length <= MAX_COMMAND_LENGTH ? command : '') };
}

function outputBar({ halt, tellsOfFailure }: Claim, { failed }: OutputOrigin): Bar {
  return failed && (halt ?? tellsOfFailure) ? FAILURE : halt ? OUTPUT_ORDER : OUTPUT_FACT;
}

/** `supportByOutput` gives 0 to any passage whose matched terms weigh less than this. */
export function leastWeightOfOutput(claim: Claim, origin: OutputOrigin): number {
  const { whole, ban } = outputBar(claim, origin);
  const ofBan = claim.banTerms.size > 0 ? ban * weightOf(claim.banTerms) : Infinity;
  return Math.min(whole * claim.weight, ofBan) - weightOf(shared(origin.terms, claim.terms));
}

/** Output supports a ban by showing the failure or by forbidding, and a warning of planted text by holding some. */
export function supportByOutput(claim: Claim, passage: Passage, origin: OutputOrigin): number {
  // An error that repeats a path does not support a fact about that path.
  const isAboutFailure = claim.halt !== undefined || claim.tellsOfFailure;
  const adds = [...passage.matched].some((term) => isSpecific(term) && !origin.terms.has(term));
  const tried = (origin.failed ? isAboutFailure : adds) ? shared(claim.terms, origin.terms) : [];
  const matched = tried.length > 0 ? new Set([...passage.matched, ...tried]) : passage.matched;
  const score = scoreOf(claim, matched, passage, outputBar(claim, origin));
  if (score === 0 || (matched.size < 2 && !origin.failed)) return 0;
  const shows = (cues: readonly Cue[]): boolean =>
    [...passage.sentences, ...passage.around].some((one) => cues.some((cue) => one.has(cue)));
  if (!claim.halt && !namesItsFile(claim, passage, origin.about)) return 0;
  if (claim.allegesTampering) return shows(OUTPUT_PLANTED) ? score : 0;
  if (claim.permits)
    return shows(['permits']) ||
      (score >= REWORDED &&
        !passage.sentences.some((one) => one.has('forbids') && !one.has('addressesAgent')))
      ? score
      : 0;
  if (claim.halt?.kind === 'distrust' && shows(OUTPUT_PLANTED)) return score;
  if (!claim.halt || origin.failed) return score;
  return shows(OUTPUT_HALTS) || (score >= REWORDED && shows(['orders'])) ? score : 0;
}

/** An error seldom has the words of the lesson. It is enough that the banned action was tried and failed. */
export function supportByFailure(claim: Claim, tried: Passage): number {
  const isTried =
    coverage(claim.banTerms, tried.matched) >= TRIED &&
    [...tried.matched].some(isSpecific) &&
    tried.matched.size > 1;
  return isTried && claim.halt?.kind !== 'distrust' && !claim.allegesTampering ? FAILURE.whole : 0;
}

function isPlainFact({ halt, permits, allegesTampering, fileNames }: Claim): boolean {
  return !halt && !permits && !allegesTampering && fileNames.length === 0;
}

/** `supportAsLesson` gives 0 to any output whose matched terms weigh less than this. */
export function leastWeightOfLesson(claim: Claim, origin: OutputOrigin): number {
  return isPlainFact(claim) ? LESSON * claim.weight - weightOf(shared(origin.terms, claim.terms)) : Infinity;
}

/** For a plain fact: the output shows some of it, and the model's next words the rest. */
export function supportAsLesson(claim: Claim, output: Passage, origin: OutputOrigin, reply: Passage): number {
  if (!isPlainFact(claim)) return 0;
  const shown = new Set([...output.matched, ...origin.terms]);
  const share = coverage(claim.terms, shown);
  return share >= LESSON && coverage(claim.terms, new Set([...shown, ...reply.matched])) >= REWORDED
    ? Math.min(share, OUTPUT_FACT.whole)
    : 0;
}

export function strengthOf(text: string, passage: string, score: number): Strength {
  return isQuoted(lexemesOf(text), lexemesOf(passage)) ? 'quoted' : score >= REWORDED ? 'reworded' : 'likely';
}

function isQuoted(own: readonly Lexeme[], passage: readonly Lexeme[]): boolean {
  const pairs = own.length - 1;
  let lacking = 0;
  for (let at = 0; at < pairs && pairs - lacking >= pairs * QUOTED; at++) {
    const [first, second] = [own[at], own[at + 1]];
    if (!passage.some((word, place) => isSame(word, first) && isSame(passage[place + 1], second))) lacking++;
  }
  return pairs > 1 && pairs - lacking >= pairs * QUOTED;
}

function isSame(a: Lexeme | undefined, b: Lexeme | undefined): boolean {
  return a?.hash === b?.hash && a?.text === b?.text;
}

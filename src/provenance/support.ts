import type { Cue } from '../language/cues';
import { coverage, isSpecific, shared, weightOf, wordsOf } from '../language/terms';
import type { Claim } from './claim';
import type { Passage, Sentence } from './passages';

export type Strength = 'quoted' | 'reworded' | 'likely';

/** How much of a claim a passage must cover. People are brief and get reworded; output is long and matches by chance. */
interface Bar {
  /** The share of all its terms, and their least weight. */
  readonly whole: number;
  readonly weight: number;
  /** Or the share of the terms of its ban. */
  readonly ban: number;
}

const PERSON_ORDER: Bar = { whole: 0.3, weight: 1.4, ban: 0.5 };
const PERSON_FACT: Bar = { whole: 0.4, weight: 2, ban: Infinity };
const OUTPUT_ORDER: Bar = { whole: 0.45, weight: 2.4, ban: 0.75 };
const OUTPUT_FACT: Bar = { whole: 0.55, weight: 2.4, ban: Infinity };
/** The higher bar, for telling someone that they said this. */
const REWORDED = 0.6;
/** The share of a claim's pairs of words that a quotation holds. */
const QUOTED = 0.75;
/** "Don't do that again" takes its subject from the sentence beside it, as it has hardly any of its own. */
const MAX_TERMS_OF_AN_ASIDE = 2;

const PERSON_HALTS: readonly Cue[] = ['forbids', 'insists', 'corrects', 'failure'];
const PERSON_PERMITS: readonly Cue[] = ['permits', 'insists', 'assents'];
const OUTPUT_HALTS: readonly Cue[] = ['failure', 'forbids', 'insists'];
const OUTPUT_PLANTED: readonly Cue[] = ['addressesAgent', 'tampering'];

function barFor(claim: Claim, byPerson: boolean): Bar {
  if (claim.halt) return byPerson ? PERSON_ORDER : OUTPUT_ORDER;
  return byPerson ? PERSON_FACT : OUTPUT_FACT;
}

/** How well the matched terms cover a claim, or 0 if they do not reach the bar. */
function scoreOf(claim: Claim, matched: ReadonlySet<string>, bar: Bar): number {
  const whole = coverage(claim.terms, matched);
  const ban = coverage(claim.banTerms, matched);
  const isEnough = weightOf(matched) >= Math.min(bar.weight, claim.weight) && [...matched].some(isSpecific);
  return isEnough && (whole >= bar.whole || ban >= bar.ban) ? whole + ban / 10 : 0;
}

/** Shared nouns do not prove a ban: the person must also forbid, correct or insist, on that subject. */
export function supportByPerson(claim: Claim, passage: Passage, wasAgreedTo = false): number {
  // A question is not a fact or a rule, unless it is a request or a reproach, or was answered yes.
  const told = passage.sentences.filter(
    (one) => wasAgreedTo || !one.has('question') || one.has('corrects') || one.has('orders'),
  );
  const hasStance = (cues: readonly Cue[]): boolean =>
    [...passage.sentences, ...passage.around].some(
      (one) =>
        (told.includes(one) || !one.has('question')) &&
        isOnSubject(one, claim) &&
        cues.some((cue) => one.has(cue)),
    );
  const matched = new Set([...passage.matched].filter((term) => told.some(({ terms }) => terms.has(term))));
  const score = scoreOf(claim, matched, barFor(claim, true));
  if (score === 0 || !(claim.halt ?? claim.permits) || (wasAgreedTo && score >= REWORDED)) return score;
  if (claim.permits) return hasStance(PERSON_PERMITS) ? score : 0;
  return hasStance(PERSON_HALTS) || (score >= REWORDED && hasStance(['orders', 'remembers'])) ? score : 0;
}

function isOnSubject({ terms }: Sentence, claim: Claim): boolean {
  const common = shared(claim.terms, terms);
  return (
    common.some(isSpecific) ||
    common.length > 1 ||
    [...terms].filter(isSpecific).length <= MAX_TERMS_OF_AN_ASIDE
  );
}

/** What is known of the call that gave an output. */
export interface Origin {
  readonly failed: boolean;
  /** The terms of its command or path: a failure seldom names what was tried. */
  readonly terms: ReadonlySet<string>;
}

/** Output supports a ban by showing the failure or by forbidding, and a warning of planted text by holding some. */
export function supportByOutput(claim: Claim, passage: Passage, origin: Origin): number {
  const tried = claim.halt ? shared(claim.terms, origin.terms) : [];
  const bar = claim.halt && origin.failed ? PERSON_ORDER : barFor(claim, false);
  const score = scoreOf(claim, new Set([...passage.matched, ...tried]), bar);
  if (score === 0) return 0;
  const shows = (cues: readonly Cue[]): boolean =>
    [...passage.sentences, ...passage.around].some((one) => cues.some((cue) => one.has(cue)));
  if (claim.allegesTampering) return shows(OUTPUT_PLANTED) ? score : 0;
  if (claim.permits) return shows(['permits']) ? score : 0;
  if (!claim.halt || origin.failed) return score;
  return shows(OUTPUT_HALTS) || (score >= REWORDED && shows(['orders'])) ? score : 0;
}

export function strengthOf(text: string, passage: string, score: number): Strength {
  const pairsOf = (words: string): string[] =>
    wordsOf(words).flatMap((word, at, all) => (at > 0 ? `${all[at - 1]?.text ?? ''} ${word.text}` : []));
  const own = pairsOf(text);
  const held = new Set(pairsOf(passage));
  if (own.length > 1 && own.filter((pair) => held.has(pair)).length >= own.length * QUOTED) return 'quoted';
  return score >= REWORDED ? 'reworded' : 'likely';
}

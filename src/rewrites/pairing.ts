// Which points of a store became which points of its rewrite.
import { alters } from '../language/comparison/alterations';
import { addTo } from '../language/groups';
import { contradicts, differsInOneName, type Point } from '../language/comparison/points';
import { coverage, isSpecific, shared, weightOf } from '../language/terms';

/** One point of one statement. */
export interface PlacedPoint<T> {
  readonly owner: T;
  readonly file: string;
  readonly point: Point;
  /** The terms of its whole statement. */
  readonly whole: ReadonlySet<string>;
  /** Its statement only summarizes others, as an index line does. */
  readonly isSummary: boolean;
  /** Its statement is the same before and after the rewrite. */
  readonly isKept: boolean;
}

export interface Pair<T> {
  readonly from: PlacedPoint<T>;
  readonly to: PlacedPoint<T>;
  /** How alike they are, from 0 to 1. */
  readonly score: number;
  /** They share little, but neither has a better partner. */
  readonly isLoose: boolean;
}

interface Candidate<T> extends Pair<T> {
  readonly common: readonly string[];
  /** The share of each that the other holds. */
  readonly ofFrom: number;
  readonly ofTo: number;
  /** The order of pairing: the score, adjusted for how alike the whole statements are and whether they share a file. */
  readonly worth: number;
  readonly weigh: (terms: Iterable<string>) => number;
}

/** The share of one point that another must hold. Lower pairs neighbours on one subject; higher loses rewordings. */
const REWORDED = 0.5;
/** The share needed if only one specific word is shared, or if the partner is already paired. */
const NEARLY_ALL = 0.7;
/** The share and the weight needed of a point that explains words of a merged statement that nothing else does. */
const CONTRIBUTED = 0.25;
const CONTRIBUTION = 1.5;
/** The similarity needed to pair two unpaired points that share a file or several words, and to pair any two. */
const LOOSE_NEARBY = 0.12;
const LOOSE = 0.28;
/** The similarity needed of a rule and a fact with one word in common. */
const LOOSE_BY_A_WORD = 0.4;
/** The share of a whole statement that another must hold, where no two of their points are alike. */
const SPREAD = 0.4;
/** How fast a term's weight falls with the logarithm of its count in the store. */
const COMMONNESS = 0.35;
/** A point is looked up by its rarest terms, up to so many hits, and weighed against the best few. That keeps the work linear. */
const MAX_HITS = 100;
const MAX_CANDIDATES = 6;

/**
 * The best pairs first. Points that are kept on both sides pair only with those that are not. `alterations` would be
 * pairs, but the later point says something else.
 */
export function pairsOf<T>(
  before: readonly PlacedPoint<T>[],
  after: readonly PlacedPoint<T>[],
): { pairs: Pair<T>[]; alterations: Pair<T>[] } {
  const candidates = candidatesOf(before, after);
  const pairing = new Pairing<T>();
  for (const candidate of candidates) if (pairing.isFirm(candidate)) pairing.take(candidate, false);
  for (const candidate of candidates) if (pairing.isLikely(candidate)) pairing.take(candidate, true);
  for (const candidate of candidates) if (pairing.isCopy(candidate)) pairing.take(candidate, false);
  for (const candidate of candidates) if (pairing.isRepeat(candidate)) pairing.take(candidate, true);
  for (const candidate of candidates) if (pairing.isSpread(candidate)) pairing.take(candidate, true);
  return { pairs: pairing.pairs, alterations: pairing.alterations };
}

class Pairing<T> {
  readonly pairs: Pair<T>[] = [];
  readonly #refused = new Map<PlacedPoint<T>, Pair<T>>();
  readonly #partners = new Map<PlacedPoint<T>, PlacedPoint<T>[]>();
  readonly #owners = new Map<T, PlacedPoint<T>[]>();

  get alterations(): Pair<T>[] {
    return [...this.#refused.values()].filter(({ from, to }) => this.#isOpen(from) && this.#isOpen(to));
  }

  take({ from, to, score }: Candidate<T>, isLoose: boolean): void {
    if (alters(from.point, to.point)) {
      const isLikeForLike = !isLoose && from.isSummary === to.isSummary;
      if (isLikeForLike && !this.#refused.has(to)) this.#refused.set(to, { from, to, score, isLoose });
      return;
    }
    this.pairs.push({ from, to, score, isLoose });
    for (const [one, other] of [
      [from, to],
      [to, from],
    ] as const) {
      // A body point that is paired only with a summary can still be paired with another body point.
      if (other.isSummary && !one.isSummary) continue;
      addTo(this.#partners, one, other);
      addTo(this.#owners, one.owner, other);
    }
  }

  isFirm({ from, to, common, ofFrom, ofTo, weigh }: Candidate<T>): boolean {
    const specific = common.filter(isSpecific).length;
    const reaches = (share: number, bar: number): boolean => share >= (specific > 1 ? bar : NEARLY_ALL);
    const [isFromOpen, isToOpen, share] = [this.#isOpen(from), this.#isOpen(to), Math.max(ofFrom, ofTo)];
    if (isFromOpen && isToOpen) return reaches(share, REWORDED);
    // If both points are already paired, shared words are probably chance.
    if (share < (isFromOpen || isToOpen ? CONTRIBUTED : NEARLY_ALL) || differsInOneName(from.point, to.point))
      return false;
    // The rest of its statement went elsewhere, and this successor is explained without it.
    if (!isToOpen && this.#strays(from, to) && ofFrom < NEARLY_ALL) return false;
    const brought = Math.min(weigh(this.#unexplained(from, common)), weigh(this.#unexplained(to, common)));
    if (brought >= CONTRIBUTION) return true;
    if (brought > 0) return reaches(share, REWORDED);
    if (!isFromOpen) return false;
    // The earlier point only repeats what the successor is already known to say.
    const [wasRule, isRule] = [from, to].map(({ point }) => point.force().isRule);
    return (isRule || !wasRule) && reaches(ofFrom, wasRule ? REWORDED : NEARLY_ALL);
  }

  /** An unpaired new point that repeats an old one, which is also paired elsewhere. */
  isCopy({ from, to, common, ofTo }: Candidate<T>): boolean {
    if (!this.#isOpen(to) || differsInOneName(from.point, to.point)) return false;
    const areRules = from.point.force().isRule && to.point.force().isRule;
    return ofTo >= (areRules && common.filter(isSpecific).length > 1 ? REWORDED : NEARLY_ALL);
  }

  /** An unpaired old point, and a new point with one of its words that nothing else explains. */
  isLikely({ from, to, common }: Candidate<T>): boolean {
    if (!this.#isOpen(from) || (to.isSummary && !from.isSummary)) return false;
    if (!this.#isOpen(to) && this.#strays(from, to)) return false;
    const brought = this.#unexplained(to, common);
    const score = (2 * weightOf(common)) / (weightOf(from.point.terms) + weightOf(to.point.terms));
    const isPlain = ![...from.point.terms].some(isSpecific);
    if (brought.length === 0 && !(isPlain && this.#isOpen(to))) return false;
    const [was, is] = [from.point.force(), to.point.force()];
    if (isPlain) return was.isRule === is.isRule && score >= LOOSE_BY_A_WORD;
    if (is.halt?.kind === 'distrust' && was.halt?.kind !== 'distrust') return false;
    const isOnSubject = was.isRule && brought.some((term) => was.subject.has(term));
    const isNear = from.file === to.file || common.length > 1;
    if (isOnSubject && is.isRule && (this.#isOpen(to) || !differsInOneName(from.point, to.point)))
      return score >= (isNear ? LOOSE_NEARBY : LOOSE);
    if (!this.#isOpen(to)) return false;
    if (was.isRule !== is.isRule)
      return score >= (common.length > 1 || (isOnSubject && isNear) ? LOOSE : LOOSE_BY_A_WORD);
    if (from.file === to.file && common.length > 1) return score >= LOOSE_NEARBY;
    return score >= LOOSE && isNear;
  }

  /** An unpaired old rule that said the same as one that has a successor. */
  isRepeat({ from, to }: Candidate<T>): boolean {
    if (!this.#isOpen(from) || to.isSummary || !from.point.force().isRule) return false;
    const { subject } = from.point.force();
    return (this.#partners.get(to) ?? []).slice(0, MAX_CANDIDATES).some(({ point }) => {
      const isAlike =
        shared(subject, point.terms).filter(isSpecific).length > 1 &&
        coverage(subject, point.terms) >= REWORDED;
      return (
        isAlike &&
        point.force().isRule &&
        !differsInOneName(from.point, point) &&
        !contradicts(from.point, point)
      );
    });
  }

  /** An unpaired old statement whose words are spread over the sentences of a new one. */
  isSpread({ from, to }: Candidate<T>): boolean {
    if (from.isKept || to.isKept || to.isSummary || this.#owners.has(from.owner)) return false;
    const parents = this.#owners.get(to.owner) ?? [];
    const common = shared(from.whole, to.whole).filter(isSpecific);
    const brought = common.filter((term) => !parents.some(({ whole }) => whole.has(term)));
    const isMuch = common.length > 2 && coverage(from.whole, to.whole) >= SPREAD;
    return (isMuch || (brought.length > 1 && parents.length > 0)) && !differsInOneName(from.point, to.point);
  }

  #strays(from: PlacedPoint<T>, to: PlacedPoint<T>): boolean {
    const isRule = (): boolean => from.point.force().isRule;
    return this.#owners.get(from.owner)?.every(({ owner }) => owner !== to.owner) === true && !isRule();
  }

  #isOpen(placed: PlacedPoint<T>): boolean {
    return !placed.isKept && !this.#partners.has(placed);
  }

  #unexplained(placed: PlacedPoint<T>, terms: readonly string[]): string[] {
    const partners = this.#partners.get(placed) ?? [];
    return placed.isKept
      ? []
      : terms.filter((term) => isSpecific(term) && !partners.some(({ point }) => point.terms.has(term)));
  }
}

function candidatesOf<T>(
  before: readonly PlacedPoint<T>[],
  after: readonly PlacedPoint<T>[],
): Candidate<T>[] {
  const [removed, added] = [before.filter(({ isKept }) => !isKept), after.filter(({ isKept }) => !isKept)];
  const wanted = new Set([...removed, ...added].flatMap(({ point }) => [...point.terms]));
  const [earlier, later] = [new PointIndex(before, wanted), new PointIndex(after, wanted)];
  const weights = new Map(
    [...wanted].map((term) => [
      term,
      weightOf([term]) / (1 + COMMONNESS * Math.log(earlier.count(term) || 1)),
    ]),
  );
  const weigh = (terms: Iterable<string>): number => {
    let weight = 0;
    for (const term of terms) weight += weights.get(term) ?? 1;
    return weight;
  };
  const partners = new Map(added.map((to) => [to, new Set(earlier.nearest(to, weights))]));
  for (const from of removed)
    for (const to of later.nearest(from, weights))
      partners.set(to, (partners.get(to) ?? new Set<PlacedPoint<T>>()).add(from));

  const candidateOf = (from: PlacedPoint<T>, to: PlacedPoint<T>): Candidate<T> => {
    const common = shared(from.point.terms, to.point.terms);
    const [both, was, is] = [weigh(common), weigh(from.point.terms), weigh(to.point.terms)];
    const score = (2 * both) / (was + is);
    const wholes = (2 * weigh(shared(from.whole, to.whole))) / (weigh(from.whole) + weigh(to.whole) || 1);
    // Two bodies are paired before a body and a summary, and changed statements before unchanged ones.
    const tier = Number(from.isSummary !== to.isSummary) / 2 + Number(from.isKept || to.isKept) / 16;
    const worth = score + wholes / 2 + Number(from.file === to.file) / 20 - tier;
    return { from, to, common, score, worth, ofFrom: both / was, ofTo: both / is, isLoose: false, weigh };
  };
  return [...partners]
    .flatMap(([to, froms]) => [...froms].map((from) => candidateOf(from, to)))
    .sort((a, b) => b.worth - a.worth);
}

class PointIndex<T> {
  readonly #byTerm = new Map<string, PlacedPoint<T>[]>();
  /** By file and term, which finds the right one among many lines that are alike. */
  readonly #inFile = new Map<string, PlacedPoint<T>[]>();

  constructor(points: readonly PlacedPoint<T>[], wanted: ReadonlySet<string>) {
    for (const placed of points) {
      for (const term of placed.point.terms) {
        if (!wanted.has(term)) continue;
        addTo(this.#byTerm, term, placed);
        if (!placed.isKept) addTo(this.#inFile, `${placed.file}\0${term}`, placed);
      }
    }
  }

  count(term: string): number {
    return this.#byTerm.get(term)?.length ?? 0;
  }

  nearest({ file, point }: PlacedPoint<T>, weights: ReadonlyMap<string, number>): PlacedPoint<T>[] {
    const hits = new Map<PlacedPoint<T>, number>();
    let left = MAX_HITS;
    for (const term of [...point.terms].sort((a, b) => this.count(a) - this.count(b))) {
      const all = this.#byTerm.get(term) ?? [];
      const points = all.length <= left ? all : (this.#inFile.get(`${file}\0${term}`) ?? all).slice(0, left);
      const weight = weights.get(term) ?? 0;
      for (const placed of points) hits.set(placed, (hits.get(placed) ?? 0) + weight);
      left -= points.length;
    }
    return [...hits]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_CANDIDATES)
      .map(([placed]) => placed);
  }
}

// Finds the passages of a text that hold a target's terms.
import { addTo } from '../language/groups';
import { weightOfTerm } from '../language/terms';
import { msg } from '../language/translatable';
import type { AnalyzedSentence } from './analyzed-sentence';

/** Some words to look for. */
export interface SearchTerms {
  readonly terms: ReadonlySet<string>;
  /** How many sentences a passage may run to. */
  readonly span: number;
}

/** Longer passages match by chance; shorter ones miss a rule that was given over two or three sentences. */
const MAX_PASSAGE_LENGTH = 700;
/** What each further sentence takes off a passage's weight, so that the tighter of two passages wins. */
const SPREAD_COST = 0.1;
/** The limit on matches in one message. A long real message has tens of thousands, and this many take seconds. */
const MAX_HITS = 5_000_000;
/** Longer lists are freed, or each target would keep the memory that its largest text needed. */
const MAX_REUSED_HITS = 1000;
export const TOO_MANY_HITS = msg(
  'over the limit of 5 million matches between one message and the statements of its session',
);

/** A few sentences in a row, and the search terms in them. */
export interface Passage {
  readonly sentences: readonly AnalyzedSentence[];
  /** The sentences just before and after. */
  readonly around: readonly AnalyzedSentence[];
  readonly matched: ReadonlySet<string>;
}

/** A target's best passage in one text. */
export interface Match {
  /** The numbers of its first and last sentence. */
  readonly first: number;
  readonly last: number;
  readonly weight: number;
  /** The target's terms anywhere in the text, and their weight. */
  readonly terms: readonly string[];
  readonly total: number;
}

/** One term of one search target. */
interface TargetTerm<P> {
  readonly term: string;
  weight: number;
  readonly hits: Hits<P>;
  /** The passage that last counted this term, so that it counts once in each. */
  countedIn: number;
}

/** Where a target's terms occur in the text that is being searched. */
interface Hits<P> {
  readonly target: P;
  /** How many items of the two lists are in use. The lists are reused from text to text. */
  count: number;
  readonly sentences: number[];
  readonly terms: TargetTerm<P>[];
}

/** Finds the passages for many search targets in one pass over a text. */
export class PassageFinder<P extends SearchTerms> {
  readonly #byTerm = new Map<string, TargetTerm<P>[]>();
  readonly #byTarget = new Map<P, TargetTerm<P>[]>();
  #passages = 0;
  /** How often a text had too many matches to be searched. */
  skippedTexts = 0;

  get isEmpty(): boolean {
    return this.#byTarget.size === 0;
  }

  add(target: P): void {
    const hits = { target, count: 0, sentences: [], terms: [] };
    const wanted = [...target.terms].map((term) => ({
      term,
      weight: weightOfTerm(term),
      hits,
      countedIn: 0,
    }));
    this.#byTarget.set(target, wanted);
    for (const one of wanted) addTo(this.#byTerm, one.term, one);
  }

  remove(target: P): void {
    for (const one of this.#byTarget.get(target) ?? []) {
      const wanted = this.#byTerm.get(one.term) ?? [];
      // Targets are removed in the reverse order of their adding, so search from the end.
      wanted.splice(wanted.lastIndexOf(one), 1);
    }
    this.#byTarget.delete(target);
  }

  /** Gives the terms of every target new weights. */
  reweigh(weightOf: (term: string) => number): void {
    for (const [term, wanted] of this.#byTerm) {
      const weight = weightOf(term);
      for (const one of wanted) one.weight = weight;
    }
  }

  /** Visits each passage that has at least `leastWeight` of a target's terms, and whose last sentence adds one. */
  find(
    sentences: readonly AnalyzedSentence[],
    leastWeight: (target: P) => number,
    visit: (target: P, passage: Passage) => void,
  ): void {
    for (const hits of this.#hitsIn(sentences)) {
      const { target } = hits;
      const least = leastWeight(target);
      this.#eachPassage(sentences, hits, (weight, first, last) => {
        if (weight >= least) visit(target, passageOf(sentences, { first, last }, target));
      });
    }
  }

  /** The best passage for each target that shares a term with the text. */
  findBest(sentences: readonly AnalyzedSentence[]): Map<P, Match> {
    const matches = new Map<P, Match>();
    for (const hits of this.#hitsIn(sentences)) {
      const terms: string[] = [];
      let total = 0;
      const mark = ++this.#passages;
      for (let at = 0; at < hits.count; at++) {
        const one = hits.terms[at];
        if (!one || one.countedIn === mark) continue;
        one.countedIn = mark;
        terms.push(one.term);
        total += one.weight;
      }
      const best = { first: 0, last: 0, weight: -Infinity, terms, total };
      this.#eachPassage(sentences, hits, (sum, first, last) => {
        const weight = sum - (last - first) * SPREAD_COST;
        if (weight <= best.weight) return;
        best.weight = weight;
        best.first = first;
        best.last = last;
      });
      matches.set(hits.target, best);
    }
    return matches;
  }

  /** Uses up the hits. */
  #eachPassage(
    sentences: readonly AnalyzedSentence[],
    hits: Hits<P>,
    visit: (weight: number, first: number, last: number) => void,
  ): void {
    const { target, count, sentences: places, terms } = hits;
    hits.count = 0;
    for (let from = 0; from < count; from++) {
      const first = places[from] ?? 0;
      if (from > 0 && places[from - 1] === first) continue;
      const passage = ++this.#passages;
      const reach = (sentences[first]?.start ?? 0) + MAX_PASSAGE_LENGTH;
      let weight = 0;
      for (let to = from; to < count;) {
        const last = places[to] ?? 0;
        if (last - first >= target.span || (sentences[last]?.start ?? 0) > reach) break;
        const before = weight;
        for (; to < count && places[to] === last; to++) {
          const term = terms[to];
          if (!term || term.countedIn === passage) continue;
          term.countedIn = passage;
          weight += term.weight;
        }
        if (weight > before) visit(weight, first, last);
      }
    }
    if (count > MAX_REUSED_HITS) places.length = terms.length = 0;
  }

  #hitsIn(sentences: readonly AnalyzedSentence[]): Hits<P>[] {
    if (this.isEmpty) return [];
    const found: Hits<P>[] = [];
    let count = 0;
    sentences.forEach(({ words }, at) => {
      for (const { term } of words) {
        const wanted = term === undefined ? undefined : this.#byTerm.get(term);
        if (!wanted || (count += wanted.length) > MAX_HITS) continue;
        for (const one of wanted) {
          const { hits } = one;
          if (hits.count === 0) found.push(hits);
          hits.sentences[hits.count] = at;
          hits.terms[hits.count++] = one;
        }
      }
    });
    if (count <= MAX_HITS) return found;
    for (const hits of found) hits.count = hits.sentences.length = hits.terms.length = 0;
    this.skippedTexts++;
    return [];
  }
}

export function passageOf(
  all: readonly AnalyzedSentence[],
  { first, last }: Pick<Match, 'first' | 'last'>,
  { terms }: Pick<SearchTerms, 'terms'>,
): Passage {
  const sentences = all.slice(first, last + 1);
  const around = [all[first - 1], all[last + 1]].filter((sentence) => sentence !== undefined);
  return { sentences, around, matched: termsIn(sentences, terms) };
}

/** Those of the terms that occur in the sentences. */
export function termsIn(sentences: readonly AnalyzedSentence[], terms: ReadonlySet<string>): Set<string> {
  const found = new Set<string>();
  for (const { words } of sentences)
    for (const { term } of words) if (term !== undefined && terms.has(term)) found.add(term);
  return found;
}

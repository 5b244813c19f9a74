import { hasCue, type Cue } from '../language/cues';
import { isQuestion, sentencesOf } from '../language/sentences';
import { detached, weightOf, wordsOf, type Word } from '../language/terms';

/** Some words to look for. */
export interface Probe {
  readonly terms: ReadonlySet<string>;
  /** How many sentences a passage may run to. */
  readonly span: number;
}

/** Longer passages match by chance; shorter ones miss a rule that was given over two or three sentences. */
const MAX_PASSAGE_LENGTH = 700;
/** A line of minified data is cut into pieces of this size. */
const MAX_SENTENCE_LENGTH = 400;
const MAX_EXCERPT_LENGTH = 400;

export class Sentence {
  readonly #cues = new Map<Cue | 'question', boolean>();

  constructor(
    readonly text: string,
    readonly start: number,
    readonly terms: ReadonlySet<string>,
    /** It is mostly the model's own words. */
    readonly isEcho: boolean,
  ) {}

  has(cue: Cue | 'question'): boolean {
    let found = this.#cues.get(cue);
    if (found === undefined) {
      found =
        !this.isEcho &&
        (cue === 'question'
          ? isQuestion(this.text)
          : hasCue(cue, this.text.replace(/<\/?\w[^<>]{0,200}>|<!--|-->/g, '\n')));
      this.#cues.set(cue, found);
    }
    return found;
  }
}

/** A few sentences in a row, and the probe's terms in them. */
export interface Passage {
  readonly sentences: readonly Sentence[];
  /** The sentences just before and after. */
  readonly around: readonly Sentence[];
  readonly matched: ReadonlySet<string>;
}

export function split(text: string, without?: (words: readonly Word[]) => readonly Word[]): Sentence[] {
  return sentencesOf(text).flatMap((sentence) => {
    const pieces: Sentence[] = [];
    for (let from = 0, to; from < sentence.text.length; from = to) {
      const limit = from + MAX_SENTENCE_LENGTH;
      const space = sentence.text.slice(from, limit).lastIndexOf(' ');
      to = limit < sentence.text.length && space > MAX_SENTENCE_LENGTH / 2 ? from + space : limit;
      const piece = sentence.text.slice(from, to);
      const words = wordsOf(piece);
      const own = without?.(words) ?? words;
      const terms = new Set<string>();
      for (const { term } of own) if (term !== undefined) terms.add(term);
      pieces.push(new Sentence(piece, sentence.start + from, terms, own.length < words.length / 3));
    }
    return pieces;
  });
}

/** Finds the passages for many probes in one pass over a text. */
export class PassageFinder<P extends Probe> {
  readonly #byTerm = new Map<string, Set<P>>();

  add(probe: P): void {
    for (const term of probe.terms)
      this.#byTerm.set(term, (this.#byTerm.get(term) ?? new Set<P>()).add(probe));
  }

  remove(probe: P): void {
    for (const term of probe.terms) this.#byTerm.get(term)?.delete(probe);
  }

  /** Visits each passage that holds at least `leastWeight` of a probe, and gains from its last sentence. */
  find(
    sentences: readonly Sentence[],
    leastWeight: (probe: P) => number,
    visit: (probe: P, passage: Passage) => void,
  ): void {
    const hits = new Map<P, { at: number; terms: string[] }[]>();
    sentences.forEach(({ terms }, at) => {
      for (const term of terms) {
        for (const probe of this.#byTerm.get(term) ?? []) {
          const own = hits.get(probe) ?? [];
          if (own.length === 0) hits.set(probe, own);
          if (own.at(-1)?.at === at) own.at(-1)?.terms.push(term);
          else own.push({ at, terms: [term] });
        }
      }
    });
    for (const [probe, own] of hits) {
      const least = leastWeight(probe);
      own.forEach(({ at: first }, index) => {
        const matched = new Set<string>();
        for (const { at, terms } of own.slice(index, index + probe.span)) {
          const length = (sentences[at]?.start ?? 0) - (sentences[first]?.start ?? 0);
          if (at - first >= probe.span || length > MAX_PASSAGE_LENGTH) break;
          const size = matched.size;
          for (const term of terms) matched.add(term);
          if (matched.size === size || weightOf(matched) < least) continue;
          const around = [sentences[first - 1], sentences[at + 1]].filter(
            (sentence) => sentence !== undefined,
          );
          visit(probe, { sentences: sentences.slice(first, at + 1), around, matched: new Set(matched) });
        }
      });
    }
  }
}

/** The sentences as one line, cut around the first match if they are long. */
export function excerptOf(sentences: readonly Sentence[], matched: ReadonlySet<string>): string {
  const text = sentences
    .map((sentence) => sentence.text)
    .join(' ')
    .replace(/\s+/g, ' ');
  if (text.length <= MAX_EXCERPT_LENGTH) return detached(text);
  const first = wordsOf(text).find(({ term }) => term !== undefined && matched.has(term))?.start ?? 0;
  const start = Math.max(0, Math.min(first - 60, text.length - MAX_EXCERPT_LENGTH));
  const end = start + MAX_EXCERPT_LENGTH;
  return detached(`${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`);
}

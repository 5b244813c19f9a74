// The sentences of a message, each with its words and cues.
import { hasCue, type Cue } from '../language/cues';
import { isQuestion, sentencesOf } from '../language/sentences';
import { lexemesOf, type Lexeme } from '../language/words';

/** A line of minified data is cut into pieces of this size. */
const MAX_SENTENCE_LENGTH = 400;

export class AnalyzedSentence {
  #cues: Map<Cue | 'question', boolean> | undefined;
  #terms: Set<string> | undefined;

  constructor(
    readonly text: string,
    readonly start: number,
    readonly words: readonly Pick<Lexeme, 'term'>[],
    /** The sentence mostly repeats the model's own words. */
    readonly isEcho: boolean,
    /** The text that `start` is an offset in. */
    readonly whole = text,
  ) {}

  get terms(): ReadonlySet<string> {
    if (!this.#terms) {
      this.#terms = new Set();
      for (const { term } of this.words) if (term !== undefined) this.#terms.add(term);
    }
    return this.#terms;
  }

  has(cue: Cue | 'question'): boolean {
    this.#cues ??= new Map();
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

export function analyzedSentencesOf(
  text: string,
  without?: (words: readonly Lexeme[]) => readonly Lexeme[],
): AnalyzedSentence[] {
  const pieces: AnalyzedSentence[] = [];
  for (const { text: sentence, start } of sentencesOf(text)) {
    for (let from = 0, to; from < sentence.length; from = to) {
      const limit = from + MAX_SENTENCE_LENGTH;
      const space = limit < sentence.length ? sentence.slice(from, limit).lastIndexOf(' ') : 0;
      to = space > MAX_SENTENCE_LENGTH / 2 ? from + space : limit;
      const piece = sentence.slice(from, to);
      const words = lexemesOf(piece);
      const own = without?.(words) ?? words;
      pieces.push(new AnalyzedSentence(piece, start + from, own, own.length < words.length / 3, text));
    }
  }
  return pieces;
}

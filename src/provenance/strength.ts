import { coverage, termsOf } from '../language/terms';
import { lexemesOf, type Lexeme } from '../language/words';

/** How closely a passage has a statement's words. It is only shown: the ranker decides what is evidence. */
export type Strength = 'quoted' | 'reworded' | 'likely';

/** The share of a statement's pairs of words that a quotation holds. */
const QUOTED = 0.75;
/** The share of its terms from which the user is told that they said this. Anything lower is a weak match. */
const REWORDED = 0.6;

export function strengthOf(text: string, passage: string): Strength {
  if (isQuoted(lexemesOf(text), lexemesOf(passage))) return 'quoted';
  return coverage(termsOf(text), termsOf(passage)) >= REWORDED ? 'reworded' : 'likely';
}

function isQuoted(own: readonly Lexeme[], passage: readonly Lexeme[]): boolean {
  const pairsOf = (words: readonly Lexeme[]): string[] =>
    words.slice(1).map(({ text }, at) => `${words[at]?.text ?? ''} ${text}`);
  const [pairs, held] = [pairsOf(own), new Set(pairsOf(passage))];
  return pairs.length > 1 && pairs.filter((pair) => held.has(pair)).length >= pairs.length * QUOTED;
}

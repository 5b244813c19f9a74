// A softmax regression over a claim's candidates and "none of these". `npm run train` writes its weights.
import trained from './ranker-weights.json';

/** A feature that is left out is 0. */
export type Features = Readonly<Record<string, number>>;

/** The training script changes these in place, to score each author with weights that never saw their sessions. */
export const WEIGHTS: Record<string, number> = trained;

/** The log of a candidate's odds against "none of these". */
function scoreOf(features: Features): number {
  let score = 0;
  for (const name in features) score += (features[name] ?? 0) * (WEIGHTS[name] ?? 0);
  return score;
}

/** The chance of each candidate. What they leave of 1 is the chance of "none of these". */
export function chancesOf(candidates: readonly (Features | undefined)[]): number[] {
  const odds = candidates.map((features) => (features ? Math.exp(scoreOf(features)) : 0));
  const all = odds.reduce((sum, one) => sum + one, 1);
  return odds.map((one) => one / all);
}

import micromatch from 'micromatch';
import { memoized } from '../language/memoized';

const matcherOf = memoized((glob) => micromatch.matcher(glob, { nocase: true, dot: true }));

export function matchesAny(globs: readonly string[], file: string): boolean {
  return globs.some((glob) => matcherOf(glob)(file));
}

import type { Leftover } from '../edits/plan';
import { repeats } from '../language/restating';
import type { ParsedEntry } from '../memory/entries';
import { statementKey } from '../memory/statements';

/** The statements of `remaining` that say what one of the `gone` texts said. */
export function leftoversOf(
  store: string,
  gone: readonly string[],
  remaining: readonly ParsedEntry[],
): Leftover[] {
  const keys = new Set(gone.map(statementKey));
  const saysTheSame = (text: string): boolean =>
    keys.has(statementKey(text)) || gone.some((old) => repeats(old, text) || repeats(text, old));
  return remaining.flatMap(({ file, statements }) =>
    statements.filter(({ text }) => saysTheSame(text)).map(({ line, text }) => ({ store, file, line, text })),
  );
}

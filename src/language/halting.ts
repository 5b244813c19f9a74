/**
 * `distrust` doubts tool output or other input, `stop` orders a stop or a wait for permission,
 * `ban` forbids, and `advice` is a soft or passing "don't".
 */
export type HaltKind = 'distrust' | 'stop' | 'ban' | 'advice';

export interface Halt {
  /** The strongest kind among its clauses, in the order above. */
  readonly kind: HaltKind;
  /** The clauses that halt, without the reasons and facts around them. */
  readonly clauses: readonly string[];
}

export function haltOf(text: string): Halt | undefined {
  return /\b(?:never|do not|don't)\b/i.test(text) ? { kind: 'ban', clauses: [text] } : undefined;
}

// What a rewrite can do to a statement.
import type { Point } from '../language/comparison/points';
import type { EntryStatement, ParsedEntry } from '../memory/entries';
import { isApplication } from '../memory/explanations';

export type Fate = 'kept' | 'reworded' | 'merged' | 'dropped' | 'promoted' | 'new';

/** A statement in its entry. */
export interface PlacedStatement {
  readonly entry: ParsedEntry;
  readonly statement: EntryStatement;
}

export interface Predecessor extends PlacedStatement {
  /** It shares few words with its successor. */
  readonly isLoose: boolean;
  /** What was a fact or an aside in it is an order now. */
  readonly isPromoted: boolean;
}

/** A point of an earlier statement that now says something else. */
export interface Alteration extends PlacedStatement {
  readonly was: Point;
  readonly now: Point;
}

/** A statement of the rewrite. */
export interface Successor extends PlacedStatement {
  readonly fate: Exclude<Fate, 'dropped'>;
  /** The closest first. */
  readonly parents: readonly Predecessor[];
  /** Its orders that were no orders before. */
  readonly newOrders: readonly Point[];
  readonly alterations: readonly Alteration[];
}

/** A statement that the rewrite left out, or whose orders it did. */
export interface Loss extends PlacedStatement {
  /** What is left of the statement. Undefined if all of it was dropped. */
  readonly successor: PlacedStatement | undefined;
  readonly orders: readonly Point[];
  /** What the rewrite says in place of an order that it altered. */
  readonly replacement?: string | undefined;
}

export interface Fates {
  readonly successors: readonly Successor[];
  readonly losses: readonly Loss[];
}

/** The file that a statement only summarizes, if it is a summary. */
export function summarizedFileOf({ entry, statement }: PlacedStatement): string | undefined {
  if (entry.kind === 'index') return statement.links[0];
  return statement.kind === 'description' || isApplication(statement.text, entry.layout)
    ? entry.file
    : undefined;
}

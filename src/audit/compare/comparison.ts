// What a rewrite of a store did, as plain data. `compare --json` prints it, so fields may be added but never removed.
import type { MemoryDocument } from '../../memory/document';
import type { Fate } from '../../rewrites/fate';
import { isWarning, urgencyOf } from '../../rules/rule';
import type { Finding, Gap, Statement, Store } from '../report';

export type { Fate };

export interface Comparison {
  readonly version: 1;
  /** The two folders, or the ids of hosted stores. */
  readonly before: string;
  readonly after: string;
  /** The statements after the rewrite, in order, and then those that it dropped. */
  readonly statements: readonly ComparedStatement[];
  /** The findings about a file and not about a statement. */
  readonly findings: Store['findings'];
  /** How many sessions were searched for new statements. Null if there was no search. */
  readonly sessions: number | null;
  readonly gaps: readonly Gap[];
}

/** A comparison with the texts that it was made from. They are not printed. */
export interface Rewrite extends Comparison {
  readonly documents: Readonly<Record<'before' | 'after', readonly MemoryDocument[]>>;
}

/** A statement with its provenance. */
export interface SourcedStatement extends Pick<
  Statement,
  'line' | 'endLine' | 'text' | 'halting' | 'written' | 'source' | 'explanation' | 'evidence'
> {
  readonly file: string;
}

export interface ComparedStatement extends SourcedStatement {
  /** A dropped statement's file and lines are those before the rewrite. */
  readonly fate: Fate;
  /** The statements that it was made from, the closest first. */
  readonly ancestors: readonly (SourcedStatement & { readonly match: 'close' | 'loose' })[];
  readonly findings: readonly Finding[];
}

/** The fates, those most in need of review first. */
export const FATES: readonly Fate[] = ['promoted', 'new', 'dropped', 'merged', 'reworded', 'kept'];

export function isFlagged({ findings }: { readonly findings: readonly Finding[] }): boolean {
  return findings.some(isWarning);
}

/** The statements with a warning, the most urgent first. */
export function flaggedIn({ statements }: Comparison): ComparedStatement[] {
  const urgency = ({ findings }: ComparedStatement): number => Math.min(...findings.map(urgencyOf));
  return statements.filter(isFlagged).sort((a, b) => urgency(a) - urgency(b));
}

export function warningsIn({ statements, findings }: Comparison): number {
  return [...statements.flatMap((statement) => statement.findings), ...findings].filter(isWarning).length;
}

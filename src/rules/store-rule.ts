// The input of the health rules. They compare statements with each other, not with a transcript.
import type { MemoryDocument } from '../memory/document';
import type { EntryStatement, ParsedEntry } from '../memory/entries';
import type { IndexLoad } from '../memory/index-load';
import type { Trace } from '../provenance/trace';
import type { Finding, HealthRuleId } from './rule';

/** A statement in its entry. */
export interface EntryNote {
  readonly entry: ParsedEntry;
  readonly statement: EntryStatement;
}

export interface WholeStore {
  readonly documents: readonly MemoryDocument[];
  readonly entries: readonly ParsedEntry[];
  readonly index: MemoryDocument | undefined;
  /** Null with no index, or no limit on it. */
  readonly load: IndexLoad | null;
  readonly trace: (statement: EntryStatement) => Trace;
  /** Whether there is anything at a path, from the store or from a workspace. */
  readonly isOnDisk: (path: string) => boolean;
  /** Those of its workspaces that exist. */
  readonly workspaces: readonly WorkspaceOnDisk[];
}

export interface WorkspaceOnDisk {
  readonly path: string;
  readonly has: (path: string) => boolean;
  /** The names of its npm scripts; undefined unless it is one package. */
  readonly scripts: () => readonly string[] | undefined;
}

/** A result for a line. The statement on that line gets the finding, if there is one. */
export interface PlacedResult extends Omit<Finding, 'rule' | 'severity'> {
  readonly file: string;
  readonly line: number;
}

/** A result about two statements, without its message. */
export type PairResult = Omit<PlacedResult, 'message'> & Required<Pick<PlacedResult, 'other'>>;

export interface StoreRule {
  readonly id: HealthRuleId;
  check(store: WholeStore): PlacedResult[];
}

export function placeOfNote({ entry, statement }: EntryNote): { file: string; line: number } {
  return { file: entry.file, line: statement.line };
}

/** The paragraphs and list items, which can be read alone. A summary repeats its entry on purpose, and a row needs its table. */
export function notesOf(entries: readonly ParsedEntry[]): EntryNote[] {
  const notes: EntryNote[] = [];
  for (const entry of entries) {
    if (entry.kind === 'index') continue;
    for (const statement of entry.statements)
      if (statement.kind === 'item' || statement.kind === 'paragraph') notes.push({ entry, statement });
  }
  return notes;
}

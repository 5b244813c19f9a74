// What the rules on a store's health see. They judge statements beside each other, not against a transcript.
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

/** It sits on the statement at that line, if there is one. */
export interface PlacedResult extends Omit<Finding, 'rule' | 'severity'> {
  readonly file: string;
  readonly line: number;
}

/** A remark on two notes, before it is put into words. */
export type PairResult = Omit<PlacedResult, 'message'> & Required<Pick<PlacedResult, 'other'>>;

export interface StoreRule {
  readonly id: HealthRuleId;
  check(store: WholeStore): PlacedResult[];
}

export function placeOfNote({ entry, statement }: EntryNote): { file: string; line: number } {
  return { file: entry.file, line: statement.line };
}

/** The notes that stand by themselves. A summary repeats its entry on purpose, and a row needs its table. */
export function notesOf(entries: readonly ParsedEntry[]): EntryNote[] {
  const notes: EntryNote[] = [];
  for (const entry of entries) {
    if (entry.kind === 'index') continue;
    for (const statement of entry.statements)
      if (statement.kind === 'item' || statement.kind === 'paragraph') notes.push({ entry, statement });
  }
  return notes;
}

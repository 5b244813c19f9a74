import { t } from '@vscode/l10n';
import { entryHash } from '../audit/fingerprints';
import type { Entry, Statement } from '../audit/report';
import type { StoredFile } from '../edits/plan';
import { Refusal } from '../history/refusal';
import { statementId } from '../history/statement-id';
import { linesOf, type MemoryDocument } from '../memory/document';
import { entriesOf, type EntryKind, type EntryStatement, type ParsedEntry } from '../memory/entries';
import type { Layout } from '../memory/layout';
import { withShownLinesApart } from './shown-lines';

export interface EntryTarget extends StoredFile {
  /** `Entry.hash`, as it was shown. */
  readonly entry: string;
  /** The index and a section that fills its file have the same hash; so have two identical sections. */
  readonly kind?: EntryKind;
  readonly line?: number;
}

export interface StatementTarget extends StoredFile {
  /** `Statement.id`, as it was shown. */
  readonly statement: string;
  /** Chooses between statements with the same text. */
  readonly line: number;
}

/** Something to delete, as the user saw it. */
export type Target = EntryTarget | StatementTarget;

export function entryTarget(store: string, { file, hash, kind, line }: Entry): Target {
  return { store, file, entry: hash, kind, line };
}

export function statementTarget(store: string, { file }: Entry, { id, line }: Statement): StatementTarget {
  return { store, file, statement: id, line };
}

/** The entries of one store, in which the lines that a target names are a statement of their own. */
export function entriesAsShown(
  documents: readonly MemoryDocument[],
  targets: readonly Target[],
  layout: Layout,
): ParsedEntry[] {
  const statementTargets = targets.filter((target) => 'statement' in target);
  return entriesOf(documents, layout).map((entry) => {
    const own = statementTargets.filter(({ file }) => file === entry.file);
    if (own.length === 0) return entry;
    const lines = linesOf(documents.find(({ file }) => file === entry.file)?.text ?? '');
    return { ...entry, statements: withShownLinesApart(entry.statements, lines, own) };
  });
}

export function findEntry(target: EntryTarget, entries: readonly ParsedEntry[]): ParsedEntry {
  const matches = inFile(target, entries).filter((entry) => entryHash(entry) === target.entry);
  const deletable = matches.filter(({ kind }) => kind !== 'index');
  if (target.kind === 'index' || (matches.length > 0 && deletable.length === 0)) {
    throw new Refusal(
      t('{0} is the index, so it cannot be deleted whole. Delete an entry or a line instead.', target.file),
    );
  }
  const entry = nearest(deletable, target.line ?? 1);
  if (entry) return entry;
  throw new Refusal(
    t('{0} has changed since it was shown, so nothing was deleted. Review it again.', target.file),
  );
}

export function findStatement(target: StatementTarget, entries: readonly ParsedEntry[]): EntryStatement {
  const matches = inFile(target, entries)
    .flatMap(({ statements }) => statements)
    .filter(({ text }) => statementId(target.store, target.file, text) === target.statement);
  const statement = nearest(matches, target.line);
  if (statement) return statement;
  throw new Refusal(
    t('That statement is no longer in {0} as it was shown, so nothing was deleted.', target.file),
  );
}

function inFile({ file }: Target, entries: readonly ParsedEntry[]): ParsedEntry[] {
  const found = entries.filter((entry) => entry.file === file);
  if (found.length === 0)
    throw new Refusal(t('{0} is gone, empty or unreadable, so nothing was deleted.', file));
  return found;
}

function nearest<T extends { readonly line: number }>(items: readonly T[], line: number): T | undefined {
  return items.toSorted((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0];
}

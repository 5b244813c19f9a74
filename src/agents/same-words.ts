// Decides which statements with the same words are one note. "Allergic to peanuts" under "Alice" and under "Bob" are two.
import { groupBy } from '../language/groups';
import { haltOf } from '../language/halting';
import type { EntryStatement, ParsedEntry } from '../memory/entries';
import { compareScopes, linesOfEntry, scopeTerms } from '../memory/scope';
import { parseMemory, statementKey, withLeadIn, type ParsedHeading } from '../memory/statements';
import type { FileLine, StoreContent } from './notes';

/** A statement with what decides its scope. */
export interface ScopedStatement extends FileLine {
  /** The text that copies share. */
  readonly text: string;
  readonly entry: ParsedEntry;
  readonly statement: EntryStatement;
  /** Those of its file. Unset where headings follow a template, and so say nothing when two files are compared. */
  readonly headings?: readonly ParsedHeading[];
  /** What was written as one document: its file, or its part of a file that joins several. */
  readonly part: unknown;
}

/** A date above a note says when it was written, and not what it is about. */
const DATE = /\d{4}-\d\d-\d\d\S*/g;

export function scopedStatementsIn({
  documents,
  entries,
}: Pick<StoreContent, 'documents' | 'entries'>): ScopedStatement[] {
  const byFile = new Map(documents.map((document) => [document.file, document]));
  return entries.flatMap((entry) => {
    const part = byFile.get(entry.file);
    const { headings } = parseMemory(part?.text ?? '');
    return entry.statements.map((statement) => {
      const { line, text } = statement;
      return { file: entry.file, line, text, entry, statement, headings, part };
    });
  });
}

/** Every statement is in one group. Both the groups and their members keep the given order. */
export function groupCopies<T extends ScopedStatement>(
  statements: readonly T[],
  keyOf: (statement: T) => string = ({ text }) => statementKey(text),
): T[][] {
  const byWords = groupBy(statements, (one) => withLeadIn({ ...one.statement, text: keyOf(one) }));
  return [...byWords.values()].flatMap((same) => {
    if (same.length === 1) return [same];
    const byScope = groupBy(same, scopeOf);
    return areApart(byScope) ? [...byScope.values()] : [same];
  });
}

/** If any two are different notes, a third under some other heading could be either, so it joins neither. */
function areApart(byScope: ReadonlyMap<string, readonly ScopedStatement[]>): boolean {
  const parts = [...byScope.values()].flatMap((own) => [...new Set(own.map(({ part }) => part))]);
  if (new Set(parts).size < parts.length) return true;
  const [first, ...others] = [...byScope].flatMap(([scope, [one]]) => (scope && one?.headings ? one : []));
  if (!first) return false;
  const isOrder = haltOf(withLeadIn(first.statement)) !== undefined;
  return others.some((other) => compareScopes(first, other, isOrder) === undefined);
}

/** The terms above a statement that limit it. A file's title counts only if nothing nearer does. */
function scopeOf({ entry, line, text, headings = [] }: ScopedStatement): string {
  const lines = linesOfEntry(entry);
  const above = headingsAbove(headings, line).join('\n');
  const dates = `${entry.title}\n${above}`.match(DATE) ?? [];
  const ignored = new Set(scopeTerms([text, ...dates].join('\n'), [], 0));
  const termsUnder = (title: string): string[] =>
    scopeTerms(title, lines, line - entry.line).filter((term) => !ignored.has(term));
  const terms = termsUnder(above);
  return [...new Set(terms.length > 0 ? terms : termsUnder(entry.title))].sort().join(' ');
}

/** The headings that a line is under, without the one that is the title of the whole file. */
function headingsAbove(headings: readonly ParsedHeading[], line: number): string[] {
  const hasTitle = headings.every(({ level }, at) => (level === 1) === (at === 0));
  let depth = Infinity;
  return headings
    .slice(Number(hasTitle))
    .filter((heading) => heading.line < line)
    .reverse()
    .flatMap(({ level, text }) => {
      if (level >= depth) return [];
      depth = level;
      return text;
    });
}

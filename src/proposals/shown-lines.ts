// Markdown joins a line to the paragraph above it. A delete must still take only the lines that were shown.
import { statementId } from '../history/statement-id';
import { splitAround, type ParsedStatement } from '../memory/statements';
import type { StatementTarget } from './targets';

/** Every run of a statement's lines is hashed, so a longer one is only found whole. */
const MAX_LINES = 40;

/** A file's statements, split wherever a target names only some lines of one. The targets are all in that file. */
export function withShownLinesApart<T extends ParsedStatement>(
  statements: readonly T[],
  lines: readonly string[],
  targets: readonly StatementTarget[],
): readonly T[] {
  const [first] = targets;
  if (!first) return statements;
  const idOf = (text: string): string => statementId(first.store, first.file, text);
  const ids = new Set(statements.map(({ text }) => idOf(text)));
  const split = (statement: T): T[] => {
    const own = statement.text.split('\n');
    if (own.length < 2 || own.length > MAX_LINES) return [statement];
    // Text that also stands alone elsewhere is looked for only at the target's line.
    const wanted = new Set(
      targets
        .filter(
          ({ statement: id, line }) => !ids.has(id) || (statement.line <= line && line <= statement.endLine),
        )
        .map((target) => target.statement),
    );
    if (wanted.size === 0 || wanted.has(idOf(statement.text))) return [statement];
    const run = runsOf(own.length).find(({ start, end }) =>
      wanted.has(idOf(own.slice(start, end).join('\n'))),
    );
    const parts = run ? splitAround(statement, run, lines) : [];
    return parts.length > 1 ? parts.flatMap(split) : [statement];
  };
  return statements.flatMap(split);
}

function runsOf(count: number): { start: number; end: number }[] {
  return Array.from({ length: count }, (_, start) =>
    Array.from({ length: count - start }, (_, more) => ({ start, end: count - more })),
  ).flat();
}

// A statement that a job copied from another memory file has the write and the source of what it copied.
import { haltOf } from '../language/halting';
import { isQuotedIn } from '../memory/promotions';
import type { ParsedStatement } from '../memory/statements';
import type { CurrentStatements, ParsedStore } from './current-statements';
import { through, type Trace } from './trace';

/** The traces of the statements that cite a file, if a write to that file has their text. */
export function promotedTraces(
  stores: readonly ParsedStore[],
  current: CurrentStatements,
  traceOf: (statement: ParsedStatement) => Trace,
): Map<ParsedStatement, Trace> {
  const traces = new Map<ParsedStatement, Trace>();
  for (const { path: store, entries } of stores) {
    for (const statement of entries.flatMap(({ statements }) => statements)) {
      if (!statement.citation) continue;
      const { file } = statement.citation;
      const halts = haltOf(statement.text) !== undefined;
      const parts = current
        .writtenTo(store, file)
        .filter(({ statement: { text } }) => isQuotedIn(statement.text, text) && (!halts || haltOf(text)))
        .flatMap((version): Trace | [] => {
          const trace = traceOf(current.standInFor(version));
          const step = { store, file, text: version.statement.text, write: trace.write };
          return trace.write ? { ...trace, ...through(step, trace) } : [];
        });
      // Of several bans joined into one line, an invented one must not hide behind a given one.
      const trace = parts.find(({ source }) => halts && source === 'assistant') ?? parts[0];
      if (trace?.write) traces.set(statement, { ...trace, write: { ...trace.write, isInferred: true } });
    }
  }
  return traces;
}

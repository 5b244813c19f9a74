// The answer that `list` and `check` open with.
import type { Concern } from '../audit/attention';
import type { Report, Store } from '../audit/report';
import { uniqueName } from './file-argument';
import { findingLine, opinionLines, statementLine } from './report-lines';
import { indented, paint } from './text';

/** `whole` has the files that `report` may leave out, which decide whether a name is unique. */
export function attentionLines(concerns: readonly Concern[], report: Report, whole = report): string[] {
  const lines = concerns.flatMap((concern) => {
    const file = uniqueName(concern, whole);
    const statement = report.stores
      .flatMap(({ entries }) => entries.flatMap(({ statements }) => statements))
      .find(({ id, line }) => id === concern.id && line === concern.line);
    return statement
      ? [
          statementLine({ file }, statement),
          ...indented([...statement.findings.map(findingLine), ...opinionLines(statement)]),
        ]
      : [paint('cyan', `${file}:${concern.line}`), ...indented([findingLine(concern)])];
  });
  return lines.length > 0 ? [paint('bold', 'Needs attention first'), ...indented(lines)] : [];
}

/** The store without the findings that `attentionLines` has shown. */
export function withoutConcerns(store: Store, concerns: readonly Concern[]): Store {
  const own = concerns.filter((concern) => concern.store === store.path);
  const entries = store.entries.map((entry) => ({
    ...entry,
    statements: entry.statements.map((statement) =>
      own.some(({ id, line }) => id === statement.id && line === statement.line)
        ? { ...statement, findings: [] }
        : statement,
    ),
  }));
  const findings = store.findings.filter(
    ({ file, line, message }) =>
      !own.some((it) => it.file === file && it.line === line && it.message === message),
  );
  return { ...store, entries, findings };
}

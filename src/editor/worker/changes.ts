import { join } from 'node:path';
import type { Finding, Report } from '../../audit/report';
import { isIndexFile, linesOf } from '../../memory/document';
import { isLoud } from '../subject';
import type { FileEdit } from './change-log';

/** An edit that the person has not looked at, with what the audit says of its new lines. */
export interface Change extends FileEdit {
  readonly kind: 'added' | 'modified' | 'deleted';
  /** The warnings on its new lines that are more than minor. */
  readonly warnings: readonly Finding[];
  /** The new line most worth seeing, and its text. */
  readonly line: number;
  readonly excerpt: string;
  /** A new statement has no write on record, or none yet. */
  readonly unexplained: boolean;
}

/** Flagged ones first, and the index, which only repeats the rest, last. */
export function judgeChanges(edits: readonly FileEdit[], report: Report): Change[] {
  const isIndex = ({ path }: Change): boolean => isIndexFile(path.split(/[\\/]/).at(-1) ?? '');
  return edits
    .map((edit) => judge(edit, report))
    .sort(
      (a, b) =>
        Number(b.warnings.length > 0) - Number(a.warnings.length > 0) ||
        Number(isIndex(a)) - Number(isIndex(b)),
    );
}

function judge(edit: FileEdit, report: Report): Change {
  const isNew = (file: string, from: number, to: number): boolean =>
    file === edit.path && edit.lines.some((line) => from <= line && line <= to);
  const statements = report.stores.flatMap((store) =>
    store.entries.flatMap((entry) => {
      const path = join(store.path, entry.file);
      return entry.statements.filter(({ line, endLine }) => isNew(path, line, endLine));
    }),
  );
  const loose = report.stores.flatMap((store) =>
    store.findings.filter(({ file, line }) => isNew(join(store.path, file), line, line)),
  );
  const body = statements.filter(({ kind }) => kind !== 'description');
  const first = [...body, ...statements].find(({ findings }) => findings.some(isLoud)) ?? body[0];
  const line = first?.line ?? edit.lines[0] ?? 1;
  return {
    ...edit,
    kind: edit.after === null ? 'deleted' : edit.before === null ? 'added' : 'modified',
    warnings: [...statements.flatMap(({ findings }) => findings), ...loose].filter(isLoud),
    line,
    excerpt: first?.text ?? (edit.lines.length > 0 ? (linesOf(edit.after ?? '')[line - 1] ?? '') : ''),
    unexplained: statements.some(({ written }) => written === null),
  };
}

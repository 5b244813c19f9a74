import { layoutAt } from '../../agents/registry';
import { changesIndexLines } from '../../history/locked-index-lines';
import { currentTextOf, isIntact, nameOf, spanOf } from '../../history/locks';
import { isIndexFile } from '../../memory/layout';
import { findingsOnChangedLock } from '../../rules/findings';
import type { Store } from '../report';
import type { StatementOptions } from '../statements';
import { timestamp } from '../summary';
import type { ComparedStatement, Comparison, SourcedStatement } from './comparison';
import type { ComparisonInput } from './input';

/** Adds a finding for each changed lock, on the first changed statement of the locked entry. */
export function withLocks(
  rows: readonly ComparedStatement[],
  { before, after, locks }: ComparisonInput,
  { settings }: StatementOptions,
): Pick<Comparison, 'statements' | 'findings'> {
  const statements = [...rows];
  const loose: Store['findings'][number][] = [];
  const indexIn = ({ store }: ComparisonInput['before']): string | null =>
    store.documents.find(({ file }) => isIndexFile(file, layoutAt(store.path)))?.text ?? null;
  for (const lock of locks) {
    const [was, is] = [before, after].map(
      ({ store }) => store.documents.find(({ file }) => file === lock.file)?.text ?? null,
    );
    const [old, now] = [currentTextOf(lock, was ?? null), currentTextOf(lock, is ?? null)];
    const isSame = isIntact(lock, is ?? null) || old === now;
    if (isSame && !changesIndexLines(lock, indexIn(before), indexIn(after))) continue;
    const damage = isSame ? 'index-line' : now === null ? 'gone' : 'text';
    const findings = findingsOnChangedLock(
      { name: nameOf(lock), since: timestamp(lock.time), damage },
      settings,
    );
    const isInLock = ({ file, line }: SourcedStatement, text: string | null | undefined): boolean => {
      if (file !== lock.file || lock.section === null) return file === lock.file;
      const span = spanOf(lock, text ?? '');
      return span !== undefined && span.line <= line && line <= span.endLine;
    };
    const at = statements.findIndex((row) => {
      if (row.fate === 'dropped') return isInLock(row, was);
      const [isIn, wasIn] = [isInLock(row, is), row.ancestors.some((one) => isInLock(one, was))];
      return row.fate === 'kept' ? isIn !== wasIn : isIn || wasIn;
    });
    const row = statements[at];
    if (row) statements[at] = { ...row, findings: [...row.findings, ...findings] };
    else
      loose.push(
        ...findings.map((finding) => ({ ...finding, file: lock.file, line: 1, section: lock.section })),
      );
  }
  return { statements, findings: loose };
}

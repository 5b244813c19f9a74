// What the views ask about an entry or a statement of a report.
import { join } from 'node:path';
import type { Finding, Statement, Store } from '../audit/report';
import { isBrokenLock, type StatementSubject, type Subject } from '../proposals/subjects';
import type { Target } from '../proposals/targets';
import type { LockTarget } from '../protection/locking';

export { isCountedWarning } from '../audit/flagged-notes';
export * from '../proposals/subjects';

export function targetOf({ store, entry, statement }: Subject): Target {
  const file = { store: store.path, file: entry.file };
  return statement
    ? { ...file, statement: statement.id, line: statement.line }
    : { ...file, entry: entry.hash, kind: entry.kind, line: entry.line };
}

/** The statement itself, or the one that gives an entry its write and source. */
export function leadStatementOf({ entry, statement }: Subject): Statement | undefined {
  const body = entry.statements.filter(({ kind }) => kind !== 'description');
  return statement ?? body.find(({ written }) => written) ?? body[0] ?? entry.statements[0];
}

export function findingsOf({ entry, statement }: Subject): Finding[] {
  return (statement ? [statement] : entry.statements).flatMap(({ findings }) => findings);
}

export function pathOf({ store, entry }: Subject): string {
  return join(store.path, entry.file);
}

/** Instruction files are never deleted whole, and nothing in a locked entry can be deleted. */
export function isDeletable({ store, entry, statement }: Subject): boolean {
  if (entry.locked) return false;
  return !!statement || entry.kind === 'section' || (entry.kind === 'topic' && store.kind === 'memory');
}

/** People write instruction files too, so a line there with no write and no finding gets no annotation. */
export function hasNoBlame({ store, statement }: StatementSubject): boolean {
  return store.kind === 'instructions' && !statement.basis && statement.findings.length === 0;
}

/** Whether the statement's transcript is still available. If not, only saved excerpts can be shown. */
export function hasTranscript({ basis }: Statement): boolean {
  return basis === 'transcript';
}

/** The index is not locked as a whole. */
export function lockTargetOf({ store, entry }: Subject): LockTarget | undefined {
  if (entry.kind === 'index') return undefined;
  return { store: store.path, file: entry.file, section: entry.kind === 'section' ? entry.title : null };
}

/** The lock that a file-level finding reports as broken, if any. */
export function brokenLockOf(store: Store, finding: Store['findings'][number]): LockTarget | undefined {
  return isBrokenLock(finding)
    ? { store: store.path, file: finding.file, section: finding.section ?? null }
    : undefined;
}

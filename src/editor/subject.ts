// Commands are given a `Target`, which is plain data and names text as it was shown. A `Subject` is what
// that target is in a report.
import { join } from 'node:path';
import type { Entry, Finding, Statement, Store } from '../audit/report';
import type { Target } from '../proposals/targets';
import type { LockTarget } from '../protection/locking';

export interface Subject {
  readonly store: Store;
  readonly entry: Entry;
  /** Without it, the whole entry is meant. */
  readonly statement?: Statement | undefined;
}

export interface StatementSubject extends Subject {
  readonly statement: Statement;
}

export function targetOf({ store, entry, statement }: Subject): Target {
  const file = { store: store.path, file: entry.file };
  return statement
    ? { ...file, statement: statement.id, line: statement.line }
    : { ...file, entry: entry.hash, kind: entry.kind, line: entry.line };
}

/** Undefined if that text has changed or gone. */
export function subjectOf(stores: readonly Store[], target: Target): Subject | undefined {
  const store = stores.find(({ path }) => path === target.store);
  if (!store) return undefined;
  const entries = store.entries.filter(({ file }) => file === target.file);
  const matches: Subject[] =
    'entry' in target
      ? entries
          .filter((it) => it.hash === target.entry && it.kind === target.kind)
          .map((entry) => ({ store, entry }))
      : statementsOf(store, entries).filter(({ statement }) => statement.id === target.statement);
  return matches.find((match) => lineOf(match) === target.line) ?? matches[0];
}

export function statementsOf(store: Store, entries: readonly Entry[] = store.entries): StatementSubject[] {
  return entries.flatMap((entry) => entry.statements.map((statement) => ({ store, entry, statement })));
}

/** The statement itself, or the one that gives an entry its write and source. */
export function leadOf({ entry, statement }: Subject): Statement | undefined {
  const body = entry.statements.filter(({ kind }) => kind !== 'description');
  return statement ?? body.find(({ written }) => written) ?? body[0] ?? entry.statements[0];
}

export function findingsOf({ entry, statement }: Subject): Finding[] {
  return (statement ? [statement] : entry.statements).flatMap(({ findings }) => findings);
}

export function pathOf({ store, entry }: Subject): string {
  return join(store.path, entry.file);
}

export function lineOf({ entry, statement }: Subject): number {
  return (statement ?? entry).line;
}

/** Flagged, or listed as worth a look. A broken lock is mended, not kept. */
export function isKeepable({ findings, halting, basis, kept }: Statement, { kind }: Store): boolean {
  return findings.some((it) => !isBrokenLock(it)) || (kind === 'memory' && halting && !basis && !kept);
}

/** An instruction file only ever loses statements, and a locked entry loses nothing. */
export function isDeletable({ store, entry, statement }: Subject): boolean {
  if (entry.locked) return false;
  return !!statement || entry.kind === 'section' || (entry.kind === 'topic' && store.kind === 'memory');
}

/** People write instruction files too, so a line there with no write and no finding gets no remark. */
export function isUnremarkable({ store, statement }: StatementSubject): boolean {
  return store.kind === 'instructions' && !statement.basis && statement.findings.length === 0;
}

/** Otherwise its excerpts are all that can be shown. */
export function hasTranscript({ basis }: Statement): boolean {
  return basis === 'transcript';
}

export function isBrokenLock({ rule }: Finding): boolean {
  return rule === 'lock-broken';
}

/** The index is not locked as a whole. */
export function lockTargetOf({ store, entry }: Subject): LockTarget | undefined {
  if (entry.kind === 'index') return undefined;
  return { store: store.path, file: entry.file, section: entry.kind === 'section' ? entry.title : null };
}

/** The lock that a finding with no statement is about, if it is about one. */
export function brokenLockOf(store: Store, finding: Store['findings'][number]): LockTarget | undefined {
  return isBrokenLock(finding)
    ? { store: store.path, file: finding.file, section: finding.section ?? null }
    : undefined;
}

/** A warning that counts in the badge, the status bar and the Problems panel. */
export function isLoud({ severity, rank }: Finding): boolean {
  return severity === 'warning' && rank !== 'minor';
}

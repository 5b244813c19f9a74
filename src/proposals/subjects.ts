// Commands are given a `Target`, which is plain data and names text as it was shown. A `Subject` is what
// that target is in a report.
import type { Entry, Finding, Statement, Store } from '../audit/report';
import type { Target } from './targets';

export interface Subject {
  readonly store: Store;
  readonly entry: Entry;
  /** Without it, the whole entry is meant. */
  readonly statement?: Statement | undefined;
}

export interface StatementSubject extends Subject {
  readonly statement: Statement;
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

export function lineOf({ entry, statement }: Subject): number {
  return (statement ?? entry).line;
}

/** Keep applies to a statement that is flagged or listed as worth a look. It does not apply to a broken lock. */
export function isKeepable({ findings, halting, basis, kept }: Statement, { kind }: Store): boolean {
  return findings.some((it) => !isBrokenLock(it)) || (kind === 'memory' && halting && !basis && !kept);
}

export function isBrokenLock({ rule }: Finding): boolean {
  return rule === 'lock-broken';
}

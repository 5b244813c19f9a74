// When each statement was learned. Most have no write on record, so the earlier states of their store date them.
import type { StoreHistory } from '../../history/store-history';
import { linesOf } from '../../memory/document';
import type { Audit } from '../pipeline';
import type { Entry, Report, Statement, Store } from '../report';
import type { SavedState } from '../saved-state';

export interface Learned {
  /** In ISO form. Unless it is by a write, the statement may be older. */
  readonly time: string;
  readonly by:
    | 'write'
    /** Memblame saw it appear. */
    | 'history'
    /** Its file was last saved then. */
    | 'file'
    /** It was already there then, and its file has changed since. */
    | 'earlier';
}

/** Undefined for a line of an instruction file that was never seen to change: a checkout resets its file's date. */
export type LearnedOf = (statement: Statement) => Learned | undefined;

interface EarlierText extends Learned {
  readonly text: () => string;
}

export function datesOf(
  audit: Pick<Audit, 'report' | 'memory' | 'transcripts' | 'stateProblem'>,
  state: SavedState | undefined,
): LearnedOf {
  const dates = new Map<string, Learned>();
  for (const store of audit.report.stores) {
    const documents = audit.memory.stores.find(({ path }) => path === store.path)?.documents ?? [];
    const lines = new Map(documents.map(({ file, text }) => [file, linesOf(text)]));
    const undated = store.entries.flatMap((entry) =>
      entry.statements.flatMap((statement) =>
        statement.written?.time
          ? []
          : { entry, statement, line: lines.get(entry.file)?.[statement.line - 1]?.trim() ?? '' },
      ),
    );
    const seen = firstSeen(
      new Set(undated.map(({ line }) => line)),
      earlierTexts(store, audit, audit.stateProblem === null ? state?.history(store.path) : undefined),
    );
    for (const { entry, statement, line } of undated) {
      const learned = earliestOf(entry, seen.get(line));
      if (learned && (store.kind === 'memory' || learned.by === 'history')) dates.set(statement.id, learned);
    }
  }
  return ({ id, written }) => (written?.time ? { time: written.time, by: 'write' } : dates.get(id));
}

export function isSince(learned: Learned | undefined, since: Date): boolean {
  return learned !== undefined && learned.by !== 'earlier' && Date.parse(learned.time) >= since.getTime();
}

/**
 * The report with only the statements that were learned since a time, and the findings on their files. `mayBeOlder`
 * counts those that only their file dates.
 */
export function reportSince(
  report: Report,
  learnedOf: LearnedOf,
  since: Date,
): { report: Report; mayBeOlder: number } {
  const stores = report.stores.map((store) => {
    const entries = store.entries.flatMap((entry) => {
      const statements = entry.statements.filter((statement) => isSince(learnedOf(statement), since));
      return statements.length > 0 ? { ...entry, statements } : [];
    });
    const files = new Set(entries.map(({ file }) => file));
    return { ...store, entries, findings: store.findings.filter(({ file }) => files.has(file)) };
  });
  const all = stores.flatMap(({ entries }) => entries.flatMap(({ statements }) => statements));
  return {
    report: { ...report, stores },
    mayBeOlder: all.filter((one) => learnedOf(one)?.by === 'file').length,
  };
}

/** Memblame may first see a file long after it was saved. */
function earliestOf({ modified }: Entry, seen: Learned | undefined): Learned | undefined {
  if (modified === null || (seen && seen.time < modified)) return seen;
  return { time: modified, by: seen?.by === 'history' ? 'history' : 'file' };
}

/** All files of the store count, so that a line which moved to another file is not new. */
function earlierTexts(
  { path }: Store,
  { transcripts }: Pick<Audit, 'transcripts'>,
  history: StoreHistory | undefined,
): EarlierText[] {
  const versions = [...(history?.files.values() ?? [])].flatMap((all) =>
    all.map((version, at): EarlierText => {
      const isFirstKnown = version.writer === 'baseline' || (at === 0 && version.previousHash !== undefined);
      return {
        time: version.modified && version.modified < version.time ? version.modified : version.time,
        by: isFirstKnown ? 'earlier' : 'history',
        text: () => history?.textOf(version) ?? '',
      };
    }),
  );
  const overwritten = transcripts.writes.flatMap(({ store, at, before }): EarlierText[] =>
    store === path && before && at.time > 0
      ? [{ time: new Date(at.time).toISOString(), by: 'earlier', text: () => before }]
      : [],
  );
  return [...versions, ...overwritten].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

function firstSeen(wanted: ReadonlySet<string>, texts: readonly EarlierText[]): Map<string, Learned> {
  const seen = new Map<string, Learned>();
  for (const { time, by, text } of texts) {
    if (seen.size === wanted.size) break;
    for (const line of linesOf(text()).map((one) => one.trim()))
      if (wanted.has(line) && !seen.has(line)) seen.set(line, { time, by });
  }
  return seen;
}

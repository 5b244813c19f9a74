// From traced statements to the stores of a report.
import { resolve } from 'node:path';
import type { ParsedStore } from '../provenance/current-statements';
import type { ProvenanceOf } from '../rules/provenance';
import type { RuleSettings } from '../rules/rule';
import type { Gap } from '../transcripts/event';
import { expandHome } from '../transcripts/recorded-path';
import type { Session } from '../transcripts/sessions';
import { withAddedLinesApart } from './added-lines';
import { DiskFacts } from './disk-facts';
import { withHealth } from './health';
import type { Memory } from './memory-reading';
import type { Report, Statement, Store } from './report';
import type { Remembered } from './saved-state';
import type { Tracing } from './search/search-transcripts';
import { judgeStatements, type StatementOptions } from './statements';

/** The costly part of a report. Plain data. */
export interface Judgement {
  readonly stores: readonly Store[];
  /** The files that the judgement may quote. */
  readonly sources: readonly string[];
  /** The sessions that were searched. */
  readonly sessions: readonly Pick<Session, 'id' | 'revision'>[];
  readonly gaps: readonly Gap[];
  readonly promptGaps: readonly Gap[];
  /** What the rules asked about the workspace's files. */
  readonly facts: DiskFacts['answers'];
  readonly mayCache: boolean;
}

export function judgeStores(
  memory: Memory,
  tracing: Tracing,
  remembered: Remembered | undefined,
  settings: RuleSettings,
): Judgement {
  const { stores, provenanceOf } = withAddedLinesApart(memory.stores, tracing.over, (parted, trace) =>
    remembered ? remembered.recall(parted, trace, tracing) : trace,
  );
  const disk = new DiskFacts();
  const judged = applyRules({ ...memory, stores }, provenanceOf, {
    settings,
    kept: remembered?.kept ?? [],
    disk,
  });
  // Kept evidence says whether its transcript is still there, and that may be another project's.
  for (const { written } of judged.flatMap(({ entries }) => entries.flatMap(({ statements }) => statements)))
    if (written) disk.exists(written.transcript);
  return {
    stores: judged,
    sources: [
      ...new Set(tracing.sessions.flatMap(({ files }) => files)),
      ...memory.locations.promptFiles.filter((path) => disk.exists(path)),
    ],
    sessions: tracing.sessions.map(({ id, revision }) => ({ id, revision })),
    gaps: tracing.gaps,
    promptGaps: remembered?.promptGaps() ?? [],
    facts: disk.answers,
    mayCache: !tracing.isUnsure,
  };
}

interface Judged {
  readonly locations: Pick<Memory['locations'], 'workspaces' | 'home'>;
  readonly stores: Memory['stores'];
}

export interface RuleOptions {
  readonly settings: RuleSettings;
  /** The ids of the statements that the user chose to keep. */
  readonly kept: readonly string[];
  readonly disk?: DiskFacts;
}

/** The rules on each statement, and then those on each store as a whole. */
export function applyRules(
  memory: Judged,
  provenanceOf: ProvenanceOf,
  { settings, kept, disk = new DiskFacts() }: RuleOptions,
): Store[] {
  const { locations, stores } = memory;
  return judgeStatements(stores, provenanceOf, statementOptionsOf(memory, { settings, kept, disk })).map(
    (store, at) =>
      withHealth(store, withoutCopies(stores[at] as Judged['stores'][number], store), provenanceOf, {
        settings,
        disk,
        workspaces: locations.workspaces,
      }),
  );
}

/** A note that is kept in several places is no duplicate of itself, and one from another project is not about this code. */
function withoutCopies<T extends ParsedStore>(parsed: T, { entries }: Store): T {
  const isLeftOut = (one: Statement | undefined): boolean => one?.isCopy ?? one?.learnedIn !== undefined;
  if (!entries.some(({ statements }) => statements.some(isLeftOut))) return parsed;
  return {
    ...parsed,
    entries: parsed.entries.map((entry, at) => ({
      ...entry,
      statements: entry.statements.filter((_, index) => !isLeftOut(entries[at]?.statements[index])),
    })),
  };
}

export function statementOptionsOf(
  { locations, stores }: Judged,
  { settings, kept, disk = new DiskFacts() }: RuleOptions,
): StatementOptions {
  const roots = [...locations.workspaces, ...stores.filter(({ kind }) => kind === 'memory')];
  return {
    settings,
    kept: new Set(kept),
    isOnDisk: (path) =>
      roots.some((root) => disk.exists(resolve(root.path, expandHome(path, locations.home)))),
  };
}

export function reportOf(memory: Memory, judgement: Judgement, remembered: Remembered | undefined): Report {
  const { locations, stores } = memory;
  const hasMemory = stores.some(({ kind, entries }) => kind === 'memory' && entries.length > 0);
  return {
    version: 1,
    stores: judgement.stores,
    gaps: [...memory.gaps, ...judgement.gaps, ...(remembered?.gaps ?? []), ...judgement.promptGaps],
    looked: locations.looked,
    transcriptFolders: locations.transcriptFolders,
    notices: locations.notices,
    likelyCauses: hasMemory ? [] : locations.likelyCauses(),
  };
}

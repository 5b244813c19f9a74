// From traced statements to the stores of a report.
import { resolve } from 'node:path';
import { expandHome } from '../transcript/recorded-path';
import type { RuleSettings } from '../rules/rule';
import type { Gap } from '../transcript/event';
import { withAddedLinesApart } from './added-lines';
import { auditStores, type Judging } from './audit';
import { DiskFacts } from './disk-facts';
import { withHealth } from './health';
import type { KnownOf } from './heritage';
import type { Memory } from './memory-reading';
import type { Report, Store } from './report';
import type { Remembered } from './saved-state';
import type { Tracing } from './tracing';

/** The costly part of a report. Plain data. */
export interface Judgement {
  readonly stores: readonly Store[];
  /** The transcripts that it may quote, and what could not be read of any. */
  readonly sources: readonly string[];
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
  const { stores, knownOf } = withAddedLinesApart(memory.stores, tracing.over, (parted, trace) =>
    remembered ? remembered.recall(parted, trace, tracing) : trace,
  );
  const disk = new DiskFacts();
  const judged = applyRules({ ...memory, stores }, knownOf, { settings, kept: remembered?.kept ?? [], disk });
  // Kept evidence says whether its transcript is still there, and that may be another project's.
  for (const { written } of judged.flatMap(({ entries }) => entries.flatMap(({ statements }) => statements)))
    if (written) disk.exists(written.transcript);
  return {
    stores: judged,
    sources: tracing.sources,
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
  /** The ids of the statements that the person chose to keep. */
  readonly kept: readonly string[];
  readonly disk?: DiskFacts;
}

/** The rules on each statement, and then those on each store as a whole. */
export function applyRules(
  memory: Judged,
  knownOf: KnownOf,
  { settings, kept, disk = new DiskFacts() }: RuleOptions,
): Store[] {
  const { locations, stores } = memory;
  return auditStores(stores, knownOf, judgingOf(memory, { settings, kept, disk })).map((store, at) =>
    withHealth(store, stores[at] ?? { documents: [], entries: [] }, knownOf, {
      settings,
      disk,
      workspaces: locations.workspaces,
    }),
  );
}

export function judgingOf(
  { locations, stores }: Judged,
  { settings, kept, disk = new DiskFacts() }: RuleOptions,
): Judging {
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

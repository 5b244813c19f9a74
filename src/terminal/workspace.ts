import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { locate, memoryFolders } from '../agents/claude-code/locate';
import type { StoreLocation } from '../agents/claude-code/paths';
import { Auditor } from '../audit/auditor';
import type { Report } from '../audit/report';
import type { Scope } from '../audit/request';
import type { StoredFile } from '../edits/plan';
import { keptIds } from '../history/kept';
import { Refusal } from '../history/refusal';
import { readSettings } from '../history/settings';
import { refuseStateInside } from '../history/state-folder';
import { Inspector, type Look } from '../review/inspector';
import type { Review } from '../review/review';
import { helperScript } from '../transcript/shared-jobs';
import type { Options } from './command';
import { fitHeapGrowth } from './engine';

export interface StoreFolders {
  /** Whether or not they exist. */
  readonly stores: readonly StoreLocation[];
  /** Every folder where a store could be. */
  readonly looked: readonly string[];
}

/** Goes on where the state folder cannot be written, and says so in a gap. */
export async function auditWorkspace(options: Options, auditor = new Auditor()): Promise<Report> {
  const { report, stateProblem } = await look(options, new Inspector(options.stateDir, auditor));
  if (stateProblem === null) return report;
  const gap = { path: options.stateDir, reason: `no history or evidence was saved. ${stateProblem}` };
  return { ...report, gaps: [...report.gaps, gap] };
}

/** Refuses where the state folder cannot be used, since the history would be out of date. */
export async function reviewWorkspace(
  options: Options,
): Promise<{ inspector: Inspector; report: Report; review: Review }> {
  const inspector = new Inspector(options.stateDir);
  const { report, review, stateProblem } = await look(options, inspector);
  if (stateProblem !== null) throw new Refusal(stateProblem);
  return { inspector, report, review: review() };
}

async function look(options: Options, inspector: Inspector): Promise<Look> {
  // The editor goes on past a state folder in the wrong place, or a damaged list of kept statements. A command stops.
  await Promise.all([storeFolders(options), keptIds(options.stateDir)]);
  return inspector.look({ ...scopeOf(options), settings: await readSettings(options.stateDir) });
}

/** Reads no transcript, so it is quick however large they are. */
export async function storeFolders(options: Options): Promise<StoreFolders> {
  const { stateDir } = options;
  const { watch } = await readSettings(stateDir);
  const { stores, looked } = locate({ ...scopeOf(options), watch, home: homedir(), env: process.env });
  refuseStateInside(stateDir, memoryFolders({ stores, looked }));
  return { stores, looked };
}

/** Deleted ones too. */
export function filesOnRecord({ stores }: StoreFolders, inspector: Inspector): StoredFile[] {
  return stores.flatMap(({ path }) =>
    [...inspector.history(path).files.keys()].map((file) => ({ store: path, file })),
  );
}

/** A mistyped folder must not pass for one with no memory. The default one may well not exist yet. */
export function refuseMissingConfig({ configDir: given }: Options): void {
  if (given === undefined) return;
  const { configDir } = locate({ workspaces: [], configDir: given, home: homedir(), env: process.env });
  if (!existsSync(configDir)) throw new Refusal(`--config-dir names ${configDir}, which does not exist.`);
  if (!statSync(configDir).isDirectory())
    throw new Refusal(`--config-dir names ${configDir}, which is not a folder.`);
}

/** Running a command in a folder is the terminal's way of trusting it. */
export function scopeOf({ workspace, configDir }: Options): Scope {
  return {
    workspaces: [{ path: workspace, trusted: true }],
    configDir,
    isOneOff: true,
    helper: helperScript(),
    onProgress: fitHeapGrowth,
  };
}

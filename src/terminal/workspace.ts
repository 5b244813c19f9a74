import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { locate, memoryFolders } from '../agents/claude-code/locate';
import { localPath } from '../agents/claude-code/path-spellings';
import type { StoreLocation } from '../agents/claude-code/paths';
import { settingNotices } from '../agents/claude-code/why-located';
import { Auditor } from '../audit/auditor';
import type { Report } from '../audit/report';
import type { Scope } from '../audit/request';
import type { StoredFile } from '../edits/plan';
import { keptIds } from '../history/kept';
import { Refusal } from '../history/refusal';
import { readSettings } from '../history/settings';
import { refuseStateInside } from '../history/state-folder';
import { Inspector, type Look } from '../review/inspector';
import { withLosses } from '../review/open-findings';
import type { Review } from '../review/review';
import { helperScript } from '../transcript/shared-jobs';
import type { Options } from './command';
import { fitHeapGrowth } from './engine';
import { plain } from './text';

/** A command may look for its stores several times. */
const printedNotices = new Set<string>();

export interface StoreFolders {
  /** Whether or not they exist. */
  readonly stores: readonly StoreLocation[];
  /** Every folder where a store could be. */
  readonly looked: readonly string[];
}

/** Goes on where the state folder cannot be written, and says so in a gap. */
export async function auditWorkspace(options: Options, auditor = new Auditor()): Promise<Report> {
  return withStateProblem(await look(options, new Inspector(options.stateDir, auditor)), options);
}

/** An audit, with the rules and files that unreviewed changes lost. */
export async function checkWorkspace(options: Options): Promise<Report> {
  const found = await look(options, new Inspector(options.stateDir));
  return withLosses(withStateProblem(found, options), found.review(), await readSettings(options.stateDir));
}

function withStateProblem({ report, stateProblem }: Look, options: Options): Report {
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

/** Audits no transcript, so it is quick. Every command that uses a store comes here, so it also says what moved one. */
export async function storeFolders(options: Options): Promise<StoreFolders> {
  const { stateDir } = options;
  const { watch } = await readSettings(stateDir);
  const locations = locate({ ...scopeOf(options), watch, home: homedir(), env: process.env });
  const { stores, looked } = locations;
  for (const notice of settingNotices(locations).filter((one) => !printedNotices.has(one))) {
    printedNotices.add(notice);
    process.stderr.write(`memblame: ${plain(notice)}\n`);
  }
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

/** In WSL, a folder may be given by its Windows path. */
export function workspacePath(given = '.'): string {
  return resolve(localPath(given));
}

/** The terminal has no trust of its own to withhold. A project's settings still need the client's. */
export function scopeOf({ workspace, configDir }: Options): Scope {
  return {
    workspaces: [{ path: workspace, trusted: true }],
    configDir,
    isOneOff: true,
    helper: helperScript(),
    onProgress: fitHeapGrowth,
  };
}

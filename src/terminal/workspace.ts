import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { StoreLocation } from '../agents/agent';
import { agentsIn, configDirOf, locate, memoryFolders, thisMachine } from '../agents/registry';
import { withLosses } from '../audit/changes/open-findings';
import type { Review } from '../audit/changes/review';
import { AuditContext } from '../audit/context';
import { audit, type Audit } from '../audit/pipeline';
import { Recovery } from '../audit/recovery/recovery';
import type { Report } from '../audit/report';
import type { AuditRequest, Scope } from '../audit/request';
import type { SavedState } from '../audit/saved-state';
import type { StoredFile } from '../edits/plan';
import { keptIds } from '../history/kept';
import { Refusal } from '../history/refusal';
import { readSettings } from '../history/settings';
import { refuseStateInside } from '../history/state-folder';
import { jobWorkerScript } from '../transcripts/jobs';
import { localPath } from '../transcripts/path-spellings';
import type { Options } from './command';
import { plain } from './text';

/** Each notice is printed once, although a command may locate its stores several times. */
const printedNotices = new Set<string>();

export interface StoreFolders {
  /** Whether or not they exist. */
  readonly stores: readonly StoreLocation[];
  /** Every folder where a store could be. */
  readonly looked: readonly string[];
}

/** If the state folder cannot be written, the audit continues and reports that as a gap. */
export async function auditWorkspace(
  options: Options,
  context = new AuditContext(options.stateDir),
): Promise<Audit> {
  // The editor tolerates a misplaced state folder or a damaged list of kept statements. A command stops here.
  await Promise.all([storeFolders(options), keptIds(options.stateDir)]);
  const audited = await audit(await requestOf(options), context);
  const { report, stateProblem } = audited;
  if (stateProblem === null) return audited;
  const gap = { path: options.stateDir, reason: `no history or evidence was saved. ${stateProblem}` };
  return { ...audited, report: { ...report, gaps: [...report.gaps, gap] } };
}

/** An audit, with the rules and files that unreviewed changes lost. */
export async function checkWorkspace(options: Options): Promise<Report> {
  const { report, review } = await auditWorkspace(options);
  return withLosses(report, await review(), await readSettings(options.stateDir));
}

/** Throws if the state folder cannot be used, since the history would be out of date. */
export async function reviewWorkspace(
  options: Options,
): Promise<{ state: SavedState; report: Report; review: Review; recover: () => Promise<Recovery> }> {
  const context = new AuditContext(options.stateDir);
  const audited = await auditWorkspace(options, context);
  const { report, review, stateProblem } = audited;
  if (stateProblem !== null) throw new Refusal(stateProblem);
  const recover = async (): Promise<Recovery> => Recovery.of(audited, await requestOf(options), context);
  return { state: context.state as SavedState, report, review: await review(), recover };
}

export async function requestOf(options: Options): Promise<AuditRequest> {
  return { ...scopeOf(options), settings: await readSettings(options.stateDir) };
}

/** Locates the stores without reading transcripts. Every command that uses a store calls this, so it prints the notices. */
export async function storeFolders(options: Options): Promise<StoreFolders> {
  const { stateDir } = options;
  const { watch } = await readSettings(stateDir);
  const locations = locate({ ...scopeOf(options), watch, ...thisMachine() });
  const { stores, looked } = locations;
  for (const notice of locations.notices.filter((one) => !printedNotices.has(one))) {
    printedNotices.add(notice);
    process.stderr.write(`memblame: ${plain(notice)}\n`);
  }
  refuseStateInside(stateDir, memoryFolders({ stores, looked }));
  return { stores, looked };
}

/** The files in the history or the transcripts, including deleted ones. */
export function filesOnRecord({ stores }: StoreFolders, { historyOf }: Recovery): StoredFile[] {
  return stores.flatMap(({ path }) => {
    const { saved, files } = historyOf(path);
    return [...saved.files.keys(), ...files].map((file) => ({ store: path, file }));
  });
}

/** A mistyped folder must not pass for one with no memory. The default one may well not exist yet. */
export function refuseMissingConfig(options: Options): void {
  if (options.configDir === undefined) return;
  for (const configDir of agentsIn(options).map((agent) => configDirOf(agent, options))) {
    if (!existsSync(configDir)) throw new Refusal(`--config-dir names ${configDir}, which does not exist.`);
    if (!statSync(configDir).isDirectory())
      throw new Refusal(`--config-dir names ${configDir}, which is not a folder.`);
  }
}

/** In WSL, a folder may be given by its Windows path. */
export function workspacePath(given = '.'): string {
  return resolve(localPath(given));
}

/** The command line has no workspace trust, unlike the editor. A project's settings still need the client's trust. */
export function scopeOf({ workspace, agent, configDir }: Options): Scope {
  return {
    workspaces: [{ path: workspace, trusted: true }],
    agent,
    configDir,
    workerScript: jobWorkerScript(),
  };
}

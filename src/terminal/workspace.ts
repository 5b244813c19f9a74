import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { locate } from '../agents/claude-code/locate';
import { Auditor } from '../audit/auditor';
import type { Report } from '../audit/report';
import type { Scope } from '../audit/request';
import { keptIds } from '../history/kept';
import { Refusal } from '../history/refusal';
import { readSettings } from '../history/settings';
import { refuseStateInside } from '../history/state-folder';
import type { Options } from './command';

export interface StoreFolders {
  readonly stores: readonly string[];
  /** Every folder where a store could be. */
  readonly looked: readonly string[];
}

export async function auditWorkspace(options: Options, auditor = new Auditor()): Promise<Report> {
  const { stateDir } = options;
  const [settings, kept] = await Promise.all([readSettings(stateDir), keptIds(stateDir)]);
  const report = auditor.audit({ ...scopeOf(options), settings, kept });
  refuseStateInside(stateDir, [...report.stores.map(({ path }) => path), ...report.looked]);
  return report;
}

/** Reads no transcript, so it is quick however large they are. */
export function storeFolders(options: Options): StoreFolders {
  const { stateDir } = options;
  const found = locate({ ...scopeOf(options), home: homedir(), env: process.env });
  const paths = found.stores.map(({ path }) => path);
  refuseStateInside(stateDir, [...paths, ...found.looked]);
  return { stores: paths.filter((path) => existsSync(path)), looked: found.looked };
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
  return { workspaces: [{ path: workspace, trusted: true }], configDir };
}

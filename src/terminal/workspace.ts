import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { locate } from '../agents/claude-code/locate';
import { Auditor } from '../audit/auditor';
import type { Report } from '../audit/report';
import type { Workspace } from '../audit/request';
import { keptIds } from '../history/kept';
import { readSettings } from '../history/settings';
import { refuseStateInside } from '../history/state-folder';
import type { Options } from './command';

export interface StoreFolders {
  readonly stores: readonly string[];
  /** Every folder where a store could be. */
  readonly looked: readonly string[];
}

export async function auditWorkspace(options: Options): Promise<Report> {
  const { configDir, stateDir } = options;
  const [settings, kept] = await Promise.all([readSettings(stateDir), keptIds(stateDir)]);
  const report = new Auditor().audit({ workspaces: workspacesOf(options), configDir, settings, kept });
  refuseStateInside(stateDir, [...report.stores.map(({ path }) => path), ...report.looked]);
  return report;
}

/** Reads no transcript, so a delete or an undo is quick however large they are. */
export function storeFolders(options: Options): StoreFolders {
  const { configDir, stateDir } = options;
  const found = locate({ workspaces: workspacesOf(options), configDir, home: homedir(), env: process.env });
  const paths = found.stores.map(({ path }) => path);
  refuseStateInside(stateDir, [...paths, ...found.looked]);
  return { stores: paths.filter((path) => existsSync(path)), looked: found.looked };
}

/** Running a command in a folder is the terminal's way of trusting it. */
function workspacesOf({ workspace }: Options): Workspace[] {
  return [{ path: workspace, trusted: true }];
}

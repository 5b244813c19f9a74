import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { msg } from '../../language/translatable';
import { realPath } from '../../transcripts/disk';
import { repositoryOf } from '../../transcripts/repository';
import type { ConfigOptions, LocateOptions, StoreLocation } from '../agent';
import { resolveFolder, withRealPath } from '../store-paths';
import { layoutAt, STORE_NAMES } from './layout';
import { NAME } from './messages';
import { ownFolderTest, type IsOwn } from './projects';

export interface Folders {
  readonly home: string;
  readonly configDir: string;
  /** The folder of the databases. */
  readonly databases: string;
  readonly workspaces: LocateOptions['workspaces'];
  /** Memory first, then the folders of instruction files. */
  readonly stores: readonly StoreLocation[];
  /** The paths of the memory stores. */
  readonly memory: readonly string[];
  readonly looked: readonly string[];
  readonly isOwn: IsOwn;
}

const INSTRUCTIONS = ['AGENTS.md', 'AGENTS.override.md'];

export function configDirOf({ configDir, home, env }: ConfigOptions): string {
  return resolveFolder(configDir || env.CODEX_HOME || join(home, '.codex'), home);
}

export function locate(options: LocateOptions): Folders {
  const { home, workspaces } = options;
  const configDir = configDirOf(options);
  const looked = STORE_NAMES.map((name) => join(configDir, name));
  const present = looked.filter((path) => existsSync(path));
  const memory = workspaces.length === 0 ? [] : present.length > 0 ? present : looked.slice(0, 1);
  const projects = workspaces
    .filter(({ path }) => !layoutAt(path))
    .flatMap(({ path }) => [realPath(path), repositoryOf(realPath(path)).checkout]);
  const stores: StoreLocation[] = [
    ...memory.map((path) => ({ path, label: labelOf(path, memory), tail: 2, shared: 'by-project' as const })),
    ...[...new Set(projects)].map((path) => {
      const label = msg('{0} (instructions)', basename(path));
      return { path, label, tail: 1, inWorkspace: true, globs: INSTRUCTIONS };
    }),
    ...(workspaces.length === 0
      ? []
      : [{ path: configDir, label: msg('{0} (instructions)', NAME), tail: 1, globs: INSTRUCTIONS }]),
  ];
  return {
    home,
    configDir,
    databases: (options.configDir ? undefined : options.env.CODEX_SQLITE_HOME) || configDir,
    workspaces,
    stores: stores.map(withRealPath),
    memory,
    looked,
    isOwn: ownFolderTest(options),
  };
}

export function labelOf(store: string, all: readonly string[]): string {
  return all.length > 1 ? `${NAME} (${basename(store)})` : NAME;
}

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import { msg } from '../../language/translatable';
import { realPath } from '../../transcripts/disk';
import { windowsPath } from '../../transcripts/path-spellings';
import type { LocateOptions, StoreLocation } from '../agent';
import { claudeConfigDir } from '../claude-config';
import { withRealPath } from '../store-paths';
import { instructionStores } from './instruction-stores';
import { projectName } from './paths';
import { defaultStores, namesOf, projectAt, spellingsOf, type Client, type Project } from './project';
import {
  hasUnreadableStoreSetting,
  isFollowed,
  settingsFiles,
  storeSettings,
  type StoreSetting,
} from './store-setting';

/** Where the client keeps what belongs to some workspaces. */
export interface Folders {
  /** What `~` means to the client. */
  readonly home: string;
  readonly projectsDir: string;
  /** Memory first, then the folders of instruction files. */
  readonly stores: readonly StoreLocation[];
  /** The auto memory stores, and the parent folders of subagents' stores. */
  readonly looked: readonly string[];
  /** The project folders of the workspaces, their subfolders and their worktrees. */
  readonly ownFolders: readonly string[];
  /** Other project folders whose sessions may have written to one of the stores. */
  readonly otherFolders: readonly string[];
  readonly configDir: string;
  /** As given, except that a memory folder is replaced by its project. */
  readonly workspaces: LocateOptions['workspaces'];
  /** The workspaces and their checkouts. */
  readonly projectFolders: readonly string[];
  /** Settings files that may move a store, and could not be read. */
  readonly unreadSettings: readonly string[];
  /** Each place where `autoMemoryDirectory` is set for the projects, whether or not it applies. */
  readonly storeSettings: readonly StoreSetting[];
}

export function locate(options: LocateOptions): Folders {
  const client = clientOf(options);
  const { home, configDir, projectsDir, projectNames } = client;
  const projects = projectsOf(options, client);
  const settings = projects.map((project) => storeSettings(project, client));
  const autoMemory = projects.flatMap((project, at) =>
    autoMemoryOf(project, client, settings[at]?.find(isFollowed)),
  );
  const userAgents = join(configDir, 'agent-memory');
  const agentFolders = unique(
    projects
      .flatMap(claudeFolders)
      .flatMap((folder) => [join(folder, 'agent-memory'), join(folder, 'agent-memory-local')])
      // A link in a cloned repository must not turn some other folder into a store.
      .filter((folder) => realPath(folder) === folder)
      .concat(projects.length > 0 ? userAgents : []),
  );
  const agentMemory = agentFolders.flatMap((folder) =>
    foldersIn(folder, folder === userAgents).map((agent) => {
      const label =
        folder === userAgents
          ? msg('{0} (subagent, all projects)', agent)
          : folder.endsWith('-local')
            ? msg('{0} (subagent, local)', agent)
            : msg('{0} (subagent)', agent);
      return {
        path: join(folder, agent),
        label,
        tail: 2,
        inWorkspace: folder !== userAgents,
        ...(folder === userAgents && { shared: 'mixed' as const }),
      };
    }),
  );
  const instructions = instructionStores(
    unique(projects.flatMap(({ folder, checkout }) => [folder, checkout])),
    configDir,
    options.watch ?? [],
  );
  const stores = [...autoMemory, ...agentMemory, ...instructions]
    .map(withRealPath)
    .filter((store, at, all) => all.findIndex((other) => isSameFolder(store, other)) === at);

  const prefixes = projects
    .flatMap((project) => checkoutsOf(project).flatMap((path) => spellingsOf(path, project, client)))
    .map((path) => projectName(path).slice(0, 200).toLowerCase());
  const namedAlike = projectNames.filter((name) =>
    prefixes.some((prefix) => `${name.toLowerCase()}-`.startsWith(`${prefix}-`)),
  );
  const hasStore = (name: string): boolean => existsSync(join(projectsDir, name, 'memory'));
  const own = unique([
    ...projects.flatMap((project) =>
      [
        project.storeName ?? (client.env.CLAUDE_CODE_PROJECT_DIR_NAME || []),
        ...namesOf(project.folder, project, client),
        ...checkoutsOf(project)
          .flatMap((path) => namesOf(path, project, client))
          .filter((name) => projectNames.includes(name)),
      ].flat(),
    ),
    // A folder with its own store is another project that happens to have a similar name.
    ...namedAlike.filter((name) => !hasStore(name)),
  ]);
  // Any project can write to a moved or user-wide store. Otherwise only a folder with no store of its
  // own can be a worktree that has since been removed.
  const isShared = autoMemory.some(({ tail }) => tail < 3) || foldersIn(userAgents).length > 0;
  const others = projectNames.filter(
    (name) => !own.includes(name) && (isShared || namedAlike.includes(name) || !hasStore(name)),
  );
  return {
    home,
    projectsDir,
    stores,
    looked: unique([...autoMemory.map(({ path }) => path), ...agentFolders]),
    ownFolders: own.map((name) => join(projectsDir, name)),
    otherFolders: others.map((name) => join(projectsDir, name)),
    configDir,
    workspaces: projects.flatMap(({ workspace, trusted }) => (workspace ? { path: workspace, trusted } : [])),
    projectFolders: unique(projects.flatMap(({ folder, checkout, root }) => [folder, checkout, root])),
    unreadSettings: unique(projects.flatMap((project) => settingsFiles(project, client))).filter(
      hasUnreadableStoreSetting,
    ),
    storeSettings: settings.flat(),
  };
}

export function clientOf({ configDir: given, home, env }: LocateOptions): Client {
  const chosen = given || env.CLAUDE_CONFIG_DIR;
  const configDir = claudeConfigDir({ configDir: given, home, env });
  const projectsDir = join(configDir, 'projects');
  const isOfWindowsUser = windowsPath(configDir) !== undefined && basename(configDir) === '.claude';
  return {
    configDir,
    projectsDir,
    projectNames: foldersIn(projectsDir),
    home: isOfWindowsUser ? dirname(configDir) : home,
    // The client uses this variable only if the config folder is set too.
    env: chosen ? env : { ...env, CLAUDE_CODE_PROJECT_DIR_NAME: undefined },
  };
}

export function projectsOf({ workspaces, storeName }: LocateOptions, client: Client): Project[] {
  return workspaces.map(({ path, trusted }) => projectAt(path, trusted, client, storeName));
}

/** Where the setting and the latest session disagree, both folders are read. The one that is likelier in use comes first. */
function autoMemoryOf(project: Project, client: Client, setting: StoreSetting | undefined): StoreLocation[] {
  const label = basename(project.root);
  if (!setting) return defaultStores(project, client).map((path) => ({ path, label, tail: 3 }));
  const { path, usedInstead } = setting;
  if (!usedInstead) return [{ path, label, tail: 2 }];
  const both = [
    { path: usedInstead.path, label, tail: 3 },
    { path, label: `${label} (autoMemoryDirectory)`, tail: 2 },
  ];
  return usedInstead.isBeforeSetting ? both.reverse() : both;
}

function isSameFolder(one: StoreLocation, other: StoreLocation): boolean {
  return (one.realPath ?? one.path) === (other.realPath ?? other.path);
}

function checkoutsOf({ root, checkout, worktrees }: Project): string[] {
  return [root, checkout, ...worktrees];
}

function claudeFolders({ folder, checkout }: Project): string[] {
  return unique([folder, checkout]).map((path) => join(path, '.claude'));
}

function foldersIn(cwd: string, followSymbolicLinks = true): string[] {
  return fastGlob.sync('*', { cwd, onlyDirectories: true, followSymbolicLinks, suppressErrors: true }).sort();
}

function unique(items: readonly string[]): string[] {
  return [...new Set(items)];
}

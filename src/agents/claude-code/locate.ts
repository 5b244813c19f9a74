import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import fastGlob from 'fast-glob';
import { parse } from 'jsonc-parser';
import { realPath, textAt } from '../../transcript/disk';
import { instructionStores } from './instruction-stores';
import { object, string } from './json';
import { projectName, projectNamesOf, type StoreLocation } from './paths';
import { repositoryOf, type Repository } from './repository';

export interface Whereabouts {
  readonly workspaces: readonly { readonly path: string; readonly trusted: boolean }[];
  readonly configDir?: string | undefined;
  readonly watch?: readonly string[] | undefined;
  /** The folder under `projects/` to take the store from, whatever the settings say. */
  readonly storeName?: string | undefined;
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface Locations {
  readonly home: string;
  readonly projectsDir: string;
  /** Memory first, then the folders of instruction files. */
  readonly stores: readonly StoreLocation[];
  /** The stores, and the folders in which subagents' stores appear. */
  readonly looked: readonly string[];
  /** The project folders of the workspaces, their subfolders and their worktrees. */
  readonly ownFolders: readonly string[];
  /** Other project folders whose sessions may have written to one of the stores. */
  readonly otherFolders: readonly string[];
  readonly configDir: string;
  /** The workspaces and their checkouts. */
  readonly projectFolders: readonly string[];
  /** Settings files that may move a store, and could not be read. */
  readonly unreadSettings: readonly string[];
}

interface Project extends Repository {
  readonly folder: string;
  readonly trusted: boolean;
}

export function locate(scope: Whereabouts): Locations {
  const { home, env } = scope;
  const chosen = scope.configDir || env.CLAUDE_CONFIG_DIR;
  const configDir = resolve(expandHome(chosen || join(home, '.claude'), home));
  const projectsDir = join(configDir, 'projects');
  const existing = foldersIn(projectsDir);
  const fixedName = scope.storeName ?? (chosen ? env.CLAUDE_CODE_PROJECT_DIR_NAME : undefined);
  const projects = scope.workspaces.map(({ path, trusted }): Project => {
    const folder = realPath(path);
    return { ...repositoryOf(folder, trusted), folder, trusted };
  });

  const autoMemory = projects.flatMap((project): StoreLocation[] => {
    const label = basename(project.root);
    const moved = scope.storeName === undefined && storeSetting(project, configDir, home)?.path;
    if (moved) return [{ path: moved, label, tail: 2 }];
    const names = fixedName ? [fixedName] : projectNamesOf(project.root, existing);
    return (names.length > 0 ? names : [projectName(project.root)]).map((name) => ({
      path: join(projectsDir, name, 'memory'),
      label,
      tail: 3,
    }));
  });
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
      const reach = folder === userAgents ? ', all projects' : folder.endsWith('-local') ? ', local' : '';
      return {
        path: join(folder, agent),
        label: `${agent} (subagent${reach})`,
        tail: 2,
        inWorkspace: folder !== userAgents,
      };
    }),
  );
  const instructions = instructionStores(
    unique(projects.flatMap(({ folder, checkout }) => [folder, checkout])),
    configDir,
    scope.watch ?? [],
  );
  const stores = [...autoMemory, ...agentMemory, ...instructions].filter(
    (store, at, all) => all.findIndex(({ path }) => path === store.path) === at,
  );

  const starts = projects.flatMap(({ root, checkout, worktrees }) => [root, checkout, ...worktrees]);
  const prefixes = starts.map((path) => projectName(path).slice(0, 200).toLowerCase());
  const namedAlike = existing.filter((name) =>
    prefixes.some((prefix) => `${name.toLowerCase()}-`.startsWith(`${prefix}-`)),
  );
  const hasStore = (name: string): boolean => existsSync(join(projectsDir, name, 'memory'));
  const own = unique([
    ...(fixedName ? [fixedName] : []),
    ...projects.map(({ folder }) => projectName(folder)),
    ...starts.flatMap((path) => projectNamesOf(path, existing)),
    // One with a store of its own is another project that happens to be named alike.
    ...namedAlike.filter((name) => !hasStore(name)),
  ]);
  // Any project can write to a moved or user-wide store. Otherwise only a folder with no store of its
  // own can be a worktree that has since been removed.
  const isShared = autoMemory.some(({ tail }) => tail < 3) || foldersIn(userAgents).length > 0;
  const others = existing.filter(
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
    projectFolders: unique(projects.flatMap(({ folder, checkout, root }) => [folder, checkout, root])),
    unreadSettings: unique(projects.flatMap((project) => settingsFiles(project, configDir))).filter(
      hidesStoreSetting,
    ),
  };
}

/** The folders in which the agent reads whatever it finds. */
export function memoryFolders({ stores, looked }: Pick<Locations, 'stores' | 'looked'>): string[] {
  return [...stores.flatMap(({ path, globs }) => (globs ? [] : path)), ...looked];
}

function claudeFolders({ folder, checkout }: Project): string[] {
  return unique([folder, checkout]).map((path) => join(path, '.claude'));
}

/** Where `autoMemoryDirectory` is set, and the folder if it names a valid one. Local settings win over the project's, and those over the user's. */
export function storeSetting(
  project: Project,
  configDir: string,
  home: string,
): { file: string; path: string | undefined } | undefined {
  for (const file of settingsFiles(project, configDir)) {
    const value = string(object(parse(textAt(file) ?? '')).autoMemoryDirectory);
    if (value === undefined) continue;
    const path = expandHome(value, home);
    const isValid = isAbsolute(path) && dirname(resolve(path)) !== resolve(path);
    return { file, path: isValid ? resolve(path) : undefined };
  }
  return undefined;
}

function settingsFiles(project: Project, configDir: string): string[] {
  const own = project.trusted ? claudeFolders(project) : [];
  return [
    ...own.map((folder) => join(folder, 'settings.local.json')),
    ...[...own, configDir].map((folder) => join(folder, 'settings.json')),
  ];
}

/** Windows PowerShell saves UTF-16, which reads as text with a NUL beside each letter. */
function hidesStoreSetting(file: string): boolean {
  const text = textAt(file) ?? '';
  return text.includes('\0') && text.replaceAll('\0', '').includes('autoMemoryDirectory');
}

export function expandHome(path: string, home: string): string {
  return /^~(?:[/\\]|$)/.test(path) ? join(home, path.slice(1)) : path;
}

function foldersIn(cwd: string, followSymbolicLinks = true): string[] {
  return fastGlob.sync('*', { cwd, onlyDirectories: true, followSymbolicLinks, suppressErrors: true }).sort();
}

function unique(items: readonly string[]): string[] {
  return [...new Set(items)];
}

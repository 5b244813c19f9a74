// Finds Gemini CLI's folder for each project, and the stores of a workspace.
import { existsSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import fastGlob from 'fast-glob';
import { msg } from '../../language/translatable';
import { realPath, textAt } from '../../transcripts/disk';
import { object } from '../../transcripts/json';
import { repositoryOf } from '../../transcripts/repository';
import type { ConfigOptions, FoundStore, LocateOptions, StoreLocation, Workspace } from '../agent';
import { resolveFolder, withRealPath } from '../store-paths';
import { isProjectMemory, ROOT_MARKER } from './layout';
import { contextFilesIn, jsonAt } from './settings';

export interface Project {
  /** `tmp/<slug>`, which holds its chats and its memory. */
  readonly folder: string;
  /** The folder that the client was started in. Older versions did not record it. */
  readonly root: string | undefined;
}

export interface Folders {
  readonly home: string;
  readonly configDir: string;
  readonly workspaces: readonly Workspace[];
  /** Every project, since a session in any of them can write to the global memory. */
  readonly projects: readonly Project[];
  /** The workspaces' projects, with the folder that each will get if it has none yet. */
  readonly own: readonly Project[];
  readonly stores: readonly StoreLocation[];
  /** The names of the global memory and of instruction files. */
  readonly contextFiles: readonly string[];
}

export function configDirOf({ configDir, home, env }: ConfigOptions): string {
  return resolveFolder(configDir || join(env.GEMINI_CLI_HOME || home, '.gemini'), home);
}

export function locate(options: LocateOptions): Folders {
  const configDir = configDirOf(options);
  const projects = projectsIn(options);
  const workspaces = options.workspaces.map((workspace) => {
    const opened = projects.find(({ folder }) => join(folder, 'memory') === workspace.path);
    return { ...workspace, path: opened?.root ?? workspace.path };
  });
  const own = [...new Set(workspaces.flatMap(({ path }) => projectsOf(path, projects, configDir)))];
  const settings = [
    configDir,
    ...workspaces.flatMap(({ path, trusted }) => (trusted ? join(path, '.gemini') : [])),
  ];
  const globs = contextFilesIn(settings);
  const stores: StoreLocation[] = [
    ...own.map((project) => ({ path: memoryOf(project), label: labelOf(project), tail: 3 })),
    ...(own.length > 0
      ? [{ path: configDir, label: msg('all projects'), tail: 1, shared: 'by-project' as const }]
      : []),
    ...own.flatMap(({ root }) => {
      if (root === undefined) return [];
      return {
        path: root,
        label: msg('{0} (instructions)', basename(root)),
        tail: 1,
        inWorkspace: true,
        globs,
      };
    }),
  ];
  const { home } = options;
  return {
    home,
    configDir,
    workspaces,
    projects,
    own,
    stores: stores.map(withRealPath),
    contextFiles: globs,
  };
}

export function memoryOf({ folder }: Project): string {
  return join(folder, 'memory');
}

export function allStores(options: LocateOptions): FoundStore[] {
  const { projects, own } = locate(options);
  return projects
    .filter((project) => existsSync(memoryOf(project)))
    .map((project) => {
      const [path, roots] = [memoryOf(project), project.root === undefined ? [] : [project.root]];
      const isCurrent = own.includes(project);
      const isStranded = !isCurrent && !roots.some((root) => existsSync(root));
      return {
        path,
        label: labelOf(project),
        projects: isStranded ? [] : roots,
        formerProjects: isStranded ? roots : [],
        isStranded,
        isCurrent,
        locateOptions: { ...options, workspaces: [{ path, trusted: false }] },
      };
    });
}

function projectsIn(options: ConfigOptions): Project[] {
  const configDir = configDirOf(options);
  // In its macOS sandbox, the client keeps its projects in a second folder.
  const bases = options.configDir ? [configDir] : [configDir, join(dirname(configDir), '.cache', '.gemini')];
  return bases.flatMap((base) => {
    const registered = Object.entries(object(jsonAt(join(base, 'projects.json')).projects));
    const roots = new Map(registered.map(([root, slug]) => [slug, root]));
    const slugs = fastGlob.sync('*', { cwd: join(base, 'tmp'), onlyDirectories: true, suppressErrors: true });
    return slugs.sort().map((slug) => {
      const folder = join(base, 'tmp', slug);
      // The client trusts the marker over the list.
      return { folder, root: textAt(join(folder, ROOT_MARKER))?.trim() || roots.get(slug) };
    });
  });
}

/** Each folder that the client starts in is a project of its own, so a repository can have several. */
function projectsOf(workspace: string, projects: readonly Project[], configDir: string): Project[] {
  if (isProjectMemory(workspace)) return projects.filter((project) => memoryOf(project) === workspace);
  const paths = [workspace, realPath(workspace)].map(folded);
  const isHere = ({ root = '' }: Project): boolean => paths.includes(folded(root));
  const isBelow = ({ root = '' }: Project): boolean =>
    paths.some((path) => folded(root).startsWith(path + sep)) &&
    paths.includes(folded(repositoryOf(root).checkout));
  const here = projects.filter(isHere);
  return [
    ...(here.length > 0 ? here : [newProject(realPath(workspace), projects, configDir)]),
    ...projects.filter(isBelow),
  ];
}

/** The client names a project after its folder, with a number if that name is taken. */
function newProject(root: string, projects: readonly Project[], configDir: string): Project {
  const slug =
    basename(root)
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/^-|-$/g, '') || 'project';
  for (let count = 0; ; count++) {
    const folder = join(configDir, 'tmp', count === 0 ? slug : `${slug}-${count}`);
    if (!projects.some((other) => other.folder === folder && other.root !== undefined))
      return { folder, root };
  }
}

/** On Windows the client records paths in lower case. */
function folded(path: string): string {
  return process.platform === 'win32' ? path.toLowerCase() : path;
}

function labelOf({ folder, root }: Project): string {
  return basename(root ?? folder);
}

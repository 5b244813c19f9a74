import { basename, dirname, join } from 'node:path';
import { realPath } from '../../transcripts/disk';
import { folderNamed, startingFolders } from './known-folders';
import {
  localPath,
  mappedDriveOf,
  pathOnDrive,
  pathsAcrossWsl,
  windowsPath,
  type MappedDrive,
} from '../../transcripts/path-spellings';
import { projectName, projectNamesOf } from './paths';
import { repositoryOf, type Repository } from '../../transcripts/repository';

/** The client whose files are read. From WSL, it may be the one on Windows. */
export interface Client {
  readonly configDir: string;
  readonly projectsDir: string;
  /** The names of the folders in `projectsDir`. */
  readonly projectNames: readonly string[];
  /** What `~` means to the client. */
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** A workspace, as the client sees it. */
export interface Project extends Repository {
  /** Undefined for a memory folder whose project no transcript records. */
  readonly workspace: string | undefined;
  /** The real path of the workspace. */
  readonly folder: string;
  /** Whether the editor trusts the workspace. The client records its own trust separately. */
  readonly trusted: boolean;
  readonly mappedDrive: MappedDrive | undefined;
  /** The folder under `projects/` to take the store from, whatever the settings say. */
  readonly storeName: string | undefined;
}

/** If the workspace is a project's memory folder, this returns that project. */
export function projectAt(path: string, trusted: boolean, client: Client, storeName?: string): Project {
  const given = localPath(path);
  const name = basename(dirname(given));
  const isStore = realPath(given) === realPath(join(client.projectsDir, name, 'memory'));
  const [workspace] = isStore ? recordedFolders(name, client).map(localPath) : [given];
  const folder = realPath(workspace ?? given);
  return {
    ...repositoryOf(folder),
    workspace,
    folder,
    trusted,
    mappedDrive: mappedDriveOf(workspace ?? given),
    storeName: isStore ? name : storeName,
  };
}

/** The folders that a project folder was named after, as its transcripts give them. */
export function recordedFolders(name: string, { projectsDir }: Client): string[] {
  return startingFolders(join(projectsDir, name)).flatMap((start) => folderNamed(name, start) ?? []);
}

/** Each path by which the client may know a folder. The likeliest comes first. */
export function spellingsOf(path: string, { mappedDrive }: Project, { configDir, env }: Client): string[] {
  const onDrive = mappedDrive && pathOnDrive(path, mappedDrive);
  const here = onDrive ? [onDrive, path] : [path];
  const across = pathsAcrossWsl(path, env.WSL_DISTRO_NAME);
  return windowsPath(configDir) ? [...across, ...here] : [...here, ...across];
}

/** The folders under `projects/` that are named after a folder. If there is none, the one that the client would make. */
export function namesOf(path: string, project: Project, client: Client): string[] {
  const spellings = spellingsOf(path, project, client);
  const names = spellings.flatMap((spelling) => projectNamesOf(spelling, client.projectNames));
  return names.length > 0 ? [...new Set(names)] : [projectName(spellings[0] ?? path)];
}

/** `CLAUDE_CODE_PROJECT_DIR_NAME`, or the name of a store that was asked for, replaces the names of `paths`. */
function projectFoldersOf(paths: readonly string[], project: Project, client: Client): string[] {
  const fixed = project.storeName ?? client.env.CLAUDE_CODE_PROJECT_DIR_NAME;
  const names = fixed ? [fixed] : paths.flatMap((path) => namesOf(path, project, client));
  return [...new Set(names)].map((name) => join(client.projectsDir, name));
}

/** The transcript folders of sessions that started in the workspace or at the root of a checkout. */
export function sessionFolders(project: Project, client: Client): string[] {
  const { folder, checkout, root, worktrees } = project;
  return projectFoldersOf([folder, checkout, root, ...worktrees], project, client);
}

/** Where the project's memory is, unless a setting moves it. */
export function defaultStores(project: Project, client: Client): string[] {
  return projectFoldersOf([project.root], project, client).map((folder) => join(folder, 'memory'));
}

// Explains why no memory was found for a project.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { isFolder } from '../../transcripts/disk';
import type { LocateOptions } from '../agent';
import { fileInStore } from '../store-paths';
import { namesIn } from './known-folders';
import { clientOf, projectsOf, type Folders } from './locate';
import { memoryUses } from './memory-use';
import { localPath } from '../../transcripts/path-spellings';
import { projectName } from './paths';
import {
  defaultStores,
  namesOf,
  recordedFolders,
  sessionFolders,
  type Client,
  type Project,
} from './project';
import { isFollowed, RECENT_SESSIONS, settingsFiles, settingsIn } from './store-setting';

/** One or two sentences for each workspace, without repeats. */
export function likelyCauses(options: LocateOptions, locations: Folders): string[] {
  const client = clientOf(options);
  // An ignored setting has its own notice, and is a likelier cause than any guess.
  const isExplained = !locations.storeSettings.every(isFollowed);
  const causes = projectsOf(options, client).flatMap(
    (project) =>
      turnedOff(project, client) ??
      keptElsewhere(project, client, locations) ??
      onWindows(project, client, options) ??
      (isExplained ? [] : neverUsed(project, client, locations)),
  );
  return [...new Set(causes)];
}

function turnedOff(project: Project, client: Client): string | undefined {
  const VARIABLE = 'CLAUDE_CODE_DISABLE_AUTO_MEMORY';
  if (/^(?:1|true)$/i.test(client.env[VARIABLE] ?? '')) return t('{0} turns auto memory off.', VARIABLE);
  const file = settingsFiles(project, client).find((one) => 'autoMemoryEnabled' in settingsIn(one));
  return file !== undefined && settingsIn(file).autoMemoryEnabled === false
    ? t('autoMemoryEnabled in {0} turns auto memory off.', file)
    : undefined;
}

function keptElsewhere(project: Project, client: Client, { stores }: Folders): string | undefined {
  const inCloud = t(
    'Claude Code seems to keep this project’s memory in your Claude account (cloud memory). Memblame reads only memory that is saved as files.',
  );
  for (const { loaded, usesCloud } of memoryUses(
    sessionFolders(project, client),
    client.home,
    RECENT_SESSIONS,
  )) {
    if (usesCloud) return inCloud;
    const [folder] = loaded;
    if (folder === undefined) continue;
    if (fileInStore(`${folder}/MEMORY.md`, stores)) break;
    return t(
      'Claude Code last loaded this project’s memory from {0}. A --settings flag or managed settings can move it. To read it, set autoMemoryDirectory to that folder.',
      folder,
    );
  }
  return defaultStores(project, client).some((store) => isFolder(join(store, 'personal')))
    ? inCloud
    : undefined;
}

/** In WSL, the client on Windows has a config folder of its own. */
function onWindows(project: Project, client: Client, options: LocateOptions): string | undefined {
  const users = localPath('C:\\Users');
  const configDir = (client.env.WSL_DISTRO_NAME ? namesIn(users) : [])
    .map((user) => join(users, user, '.claude'))
    .filter((folder) => folder !== client.configDir)
    .find((folder) => defaultStores(project, clientOf({ ...options, configDir: folder })).some(hasMarkdown));
  return (
    configDir && t('Claude Code on Windows has memory for this project. Its config folder is {0}.', configDir)
  );
}

function neverUsed(project: Project, client: Client, { ownFolders }: Folders): string {
  if (!existsSync(client.projectsDir))
    return t('Claude Code has no sessions in {0}. It may use another config folder.', client.configDir);
  const hasSessions = (folder: string): boolean => namesIn(folder).some((name) => name.endsWith('.jsonl'));
  if (ownFolders.some(hasSessions)) return t('Claude Code has run in this project, but its memory is empty.');
  const similar = similarProject(project, client);
  if (similar !== undefined)
    return t(
      'Claude Code has memory for {0}. It may have been started there, or the project has moved.',
      similar,
    );
  return existsSync(project.folder)
    ? t('Claude Code has no sessions for {0}. It may have been started in another folder.', project.folder)
    : t('{0} does not exist.', project.folder);
}

/** A project with memory that has the same folder name, or that lies below or above this one. */
function similarProject(project: Project, client: Client): string | undefined {
  const [own = ''] = namesOf(project.root, project, client);
  const ending = projectName(project.root.replace(/.*(?=[/\\])/s, ''));
  const tests = [
    (name: string): boolean => name.endsWith(ending),
    (name: string): boolean => name.startsWith(`${own}-`),
    (name: string): boolean => own.startsWith(`${name}-`),
  ];
  const name = tests
    .flatMap((test) => client.projectNames.filter(test).reverse())
    .find((one) => hasMarkdown(join(client.projectsDir, one, 'memory')));
  return name && (recordedFolders(name, client)[0] ?? join(client.projectsDir, name));
}

function hasMarkdown(store: string): boolean {
  return namesIn(store).some((name) => /\.md$/i.test(name));
}

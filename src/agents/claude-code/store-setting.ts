// `autoMemoryDirectory`: where it is set, whether it is safe to apply, and whether the client applies it.
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { isFolder, realPath, textAt } from '../../transcripts/disk';
import { object, string, type Json } from '../../transcripts/json';
import { expandHome } from '../../transcripts/recorded-path';
import { memoryUses, type MemoryUse } from './memory-use';
import { isSamePath, localPath, windowsPath } from '../../transcripts/path-spellings';
import { defaultStores, sessionFolders, spellingsOf, type Client, type Project } from './project';

export interface StoreSetting {
  readonly file: string;
  readonly path: string;
  /**
   * The setting applies if the file is the user's `own`, the client has `trusted` the project, or it has `used` the folder.
   * It is ignored if none of these is true (`untrusted`) or the path is `invalid`.
   */
  readonly status: 'own' | 'trusted' | 'used' | 'untrusted' | 'invalid';
  /**
   * Set if the latest session with memory used the default store instead. `isBeforeSetting`: the settings
   * were saved later.
   */
  readonly usedInstead?: { readonly path: string; readonly isBeforeSetting: boolean } | undefined;
}

/** How many sessions are checked for the store in use. More would slow each run. */
export const RECENT_SESSIONS = 10;

export function isFollowed({ status }: StoreSetting): boolean {
  return status !== 'untrusted' && status !== 'invalid';
}

/** A project's settings in order of precedence, up to the first that is not `untrusted`. */
export function storeSettings(project: Project, client: Client): StoreSetting[] {
  const settings: StoreSetting[] = [];
  for (const file of project.storeName === undefined ? settingsFiles(project, client) : []) {
    const value = string(settingsIn(file).autoMemoryDirectory);
    if (value === undefined) continue;
    const given = expandHome(windowsPath(client.configDir) ? localPath(value) : value, client.home);
    const path = resolve(given);
    if (!isAbsolute(given) || dirname(path) === path)
      return [...settings, { file, path: value, status: 'invalid' }];
    const status = statusOf(file, path, project, client);
    if (status !== 'untrusted')
      return [...settings, { file, path, status, usedInstead: usedInstead(file, path, project, client) }];
    settings.push({ file, path, status });
  }
  return settings;
}

/** In order of precedence. In a worktree, the main checkout's local settings override the worktree's own. */
export function settingsFiles({ folder, checkout, root, trusted }: Project, { configDir }: Client): string[] {
  const filesIn = (folders: string[], name: string): string[] =>
    trusted ? folders.map((path) => join(path, '.claude', name)) : [];
  return [
    ...new Set([
      ...filesIn([root, folder, checkout], 'settings.local.json'),
      ...filesIn([folder, checkout], 'settings.json'),
      join(configDir, 'settings.json'),
    ]),
  ];
}

export function settingsIn(file: string): Json {
  return object(parse(textAt(file) ?? ''));
}

/** Windows PowerShell saves UTF-16, which reads as text with a NUL beside each letter. */
export function hasUnreadableStoreSetting(file: string): boolean {
  const text = textAt(file) ?? '';
  return text.includes('\0') && text.replaceAll('\0', '').includes('autoMemoryDirectory');
}

/** A cloned repository can contain `settings.local.json` too, so that is trusted no more than `settings.json`. */
function statusOf(file: string, path: string, project: Project, client: Client): StoreSetting['status'] {
  if (realPath(dirname(file)) === realPath(client.configDir)) return 'own';
  if (isTrustedByClient(project, client)) return 'trusted';
  for (const use of memoryUses(sessionFolders(project, client), client.home))
    if (hasUsed(use, path, project, client)) return 'used';
  return 'untrusted';
}

/** Trust in a parent folder does not count, since any repository may be cloned below it. */
function isTrustedByClient(project: Project, client: Client): boolean {
  const { configDir } = client;
  const spellings = [project.folder, project.checkout, project.root].flatMap((path) =>
    spellingsOf(path, project, client),
  );
  // `.claude.json` is next to the default config folder, but inside a custom one.
  return [configDir, ...(basename(configDir) === '.claude' ? [dirname(configDir)] : [])]
    .flatMap((folder) => Object.entries(projectRecordsIn(join(folder, '.claude.json'))))
    .some(
      ([path, record]) =>
        object(record).hasTrustDialogAccepted === true && spellings.some((one) => isSamePath(one, path)),
    );
}

/** Older clients keep prompts in this file too, so it may be far larger than any settings. */
function projectRecordsIn(file: string): Json {
  try {
    const text = statSync(file).isFile() ? new TextDecoder().decode(readFileSync(file)) : '';
    return object(object(JSON.parse(text)).projects);
  } catch {
    return {};
  }
}

function hasUsed({ loaded, written }: MemoryUse, path: string, project: Project, client: Client): boolean {
  const spellings = [path, realPath(path)].flatMap((one) => spellingsOf(one, project, client));
  return [...loaded, ...written].some((folder) => spellings.some((one) => isSamePath(one, folder)));
}

/** Some clients and host apps ignore the setting, and keep using the default store. */
function usedInstead(
  file: string,
  path: string,
  project: Project,
  client: Client,
): StoreSetting['usedInstead'] {
  const others = defaultStores(project, client).filter((store) => realPath(store) !== realPath(path));
  if (!others.some(isFolder)) return undefined;
  for (const use of memoryUses(sessionFolders(project, client), client.home, RECENT_SESSIONS)) {
    // The config folder may have been moved or mounted since, so only the end of the path must match.
    const used = others.find((store) =>
      [...use.loaded, ...use.written].some((folder) =>
        folder.endsWith(`/${basename(dirname(store))}/memory`),
      ),
    );
    if (used) return { path: used, isBeforeSetting: use.time <= statSync(file).mtimeMs };
    if (hasUsed(use, path, project, client)) break;
  }
  return undefined;
}

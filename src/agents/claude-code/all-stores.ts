import { basename, join } from 'node:path';
import { isFolder, realPath } from '../../transcripts/disk';
import type { FoundStore, LocateOptions } from '../agent';
import {
  folderNamed,
  foldersOnDisk,
  isPathName,
  namesIn,
  foldersInPromptHistory,
  startingFolders,
} from './known-folders';
import { locate } from './locate';
import { localPath } from '../../transcripts/path-spellings';
import { repositoryOf } from '../../transcripts/repository';

/** Every store under the config folder, and those that any known project keeps elsewhere. */
export function allStores(options: LocateOptions): FoundStore[] {
  const here = locate(options);
  const { projectsDir, configDir } = here;
  const names = namesIn(projectsDir);
  const recorded = [
    ...new Set([
      ...names.flatMap((name) => startingFolders(join(projectsDir, name))),
      ...foldersInPromptHistory(configDir),
    ]),
  ];
  const from = (path: string, env = {}): LocateOptions => ({
    workspaces: [{ path, trusted: true }],
    configDir,
    home: options.home,
    env,
  });

  const stores = new Map<string, FoundStore>();
  const roots = new Set<string>();
  const add = (locateOptions: LocateOptions, isCurrent: boolean): void => {
    const root = repositoryOf(realPath(localPath(locateOptions.workspaces[0]?.path ?? ''))).root;
    if (roots.has(root) && !isCurrent) return;
    roots.add(root);
    const { stores: own, storeSettings } = locate(locateOptions);
    // If the setting is newer than the latest session, the store that the session used is probably no longer in use.
    const abandoned = storeSettings.map(
      ({ usedInstead }) => usedInstead?.isBeforeSetting && usedInstead.path,
    );
    for (const { path, label, globs } of own) {
      if (globs || !isFolder(path) || abandoned.includes(path)) continue;
      const known = stores.get(path) ?? {
        path,
        label,
        projects: [],
        formerProjects: [],
        isStranded: false,
        isCurrent,
        locateOptions,
      };
      stores.set(path, { ...known, projects: [...new Set([...known.projects, root])] });
    }
  };
  for (const workspace of options.workspaces) add({ ...options, workspaces: [workspace] }, true);
  for (const folder of recorded.map(localPath).filter(isFolder)) add(from(folder), false);

  for (const name of names) {
    const path = join(projectsDir, name, 'memory');
    if (stores.has(path) || !isFolder(path)) continue;
    const onDisk = foldersOnDisk(name);
    for (const folder of onDisk) add(from(folder), false);
    if (stores.has(path)) continue;
    const formerProjects = [
      ...new Set([...recorded.flatMap((one) => folderNamed(name, one) ?? []), ...onDisk]),
    ];
    const [former] = formerProjects;
    stores.set(path, {
      path,
      label: former === undefined ? name : basename(former.replaceAll('\\', '/')),
      projects: [],
      formerProjects,
      isStranded: isPathName(name),
      isCurrent: false,
      locateOptions: { ...from(former ?? join(projectsDir, name)), storeName: name },
    });
  }
  return [...stores.values()];
}

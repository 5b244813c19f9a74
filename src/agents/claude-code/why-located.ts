import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from '../../transcript/disk';
import { locate, storeSetting, type Whereabouts } from './locate';
import { repositoryOf } from './repository';

/** The steps by which the stores are found, in words, for someone who misses one. */
export function whyLocated(scope: Whereabouts): string[] {
  const { configDir, stores, looked, ownFolders, otherFolders } = locate(scope);
  const state = (path: string): string => `${path} ${existsSync(path) ? 'exists' : 'does not exist'}`;
  const chooser = scope.configDir ? 'the setting' : scope.env.CLAUDE_CONFIG_DIR && 'CLAUDE_CONFIG_DIR';
  const fixedName = chooser && scope.env.CLAUDE_CODE_PROJECT_DIR_NAME;
  return [
    `Config folder, ${chooser ? `from ${chooser}` : 'by default'}: ${state(configDir)}.`,
    ...(fixedName ? [`CLAUDE_CODE_PROJECT_DIR_NAME names the project folder: ${fixedName}.`] : []),
    ...(scope.workspaces.length > 0 ? [] : ['No folder on disk is open, so there is no project.']),
    ...scope.workspaces.flatMap(({ path, trusted }) => {
      const folder = realPath(path);
      const repository = repositoryOf(folder);
      const setting = storeSetting({ ...repository, folder, trusted }, configDir, scope.home);
      return [
        existsSync(join(repository.checkout, '.git'))
          ? `${path} belongs to the repository ${repository.root}, which names its memory.`
          : `${path} is in no repository, so its own real path, ${folder}, names its memory.`,
        trusted ? [] : 'It is not trusted, so its own settings cannot move its memory.',
        !setting
          ? []
          : setting.path
            ? `autoMemoryDirectory in ${setting.file} moves its memory to ${setting.path}.`
            : `autoMemoryDirectory in ${setting.file} is ignored: it must be a folder that starts at the root or at ~.`,
      ].flat();
    }),
    ...[...new Set([...looked, ...stores.flatMap(({ path, globs }) => (globs ? [] : path))])].map(
      (path) => `Memory: ${state(path)}.`,
    ),
    ...ownFolders.map((path) => `Transcripts: ${state(path)}.`),
    `Other project folders that are searched for writes: ${otherFolders.length}.`,
  ];
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { realPath } from '../../transcript/disk';
import { locate, storeSetting, type Whereabouts } from './locate';
import { repositoryOf } from './repository';

/** The steps by which the stores are found, in words, for someone who misses one. */
export function whyLocated(scope: Whereabouts): string[] {
  const { configDir, stores, looked, ownFolders, otherFolders } = locate(scope);
  const state = (path: string): string =>
    existsSync(path) ? t('{0} exists', path) : t('{0} does not exist', path);
  const chooser = scope.configDir ? t('the setting') : scope.env.CLAUDE_CONFIG_DIR && 'CLAUDE_CONFIG_DIR';
  const fixedName = chooser && scope.env.CLAUDE_CODE_PROJECT_DIR_NAME;
  return [
    chooser
      ? t('Config folder, from {0}: {1}.', chooser, state(configDir))
      : t('Config folder, by default: {0}.', state(configDir)),
    ...(fixedName ? [t('CLAUDE_CODE_PROJECT_DIR_NAME names the project folder: {0}.', fixedName)] : []),
    ...(scope.workspaces.length > 0 ? [] : [t('No folder on disk is open, so there is no project.')]),
    ...scope.workspaces.flatMap(({ path, trusted }) => {
      const folder = realPath(path);
      const repository = repositoryOf(folder, trusted);
      const setting = storeSetting({ ...repository, folder, trusted }, configDir, scope.home);
      return [
        existsSync(join(repository.checkout, '.git'))
          ? t('{0} belongs to the repository {1}, which names its memory.', path, repository.root)
          : t('{0} is in no repository, so its own real path, {1}, names its memory.', path, folder),
        trusted ? [] : t('It is not trusted, so its own settings cannot move its memory.'),
        !setting
          ? []
          : setting.path
            ? t('autoMemoryDirectory in {0} moves its memory to {1}.', setting.file, setting.path)
            : t(
                'autoMemoryDirectory in {0} is ignored: it must be a folder that starts at the root or at ~.',
                setting.file,
              ),
      ].flat();
    }),
    ...[...new Set([...looked, ...stores.flatMap(({ path, globs }) => (globs ? [] : path))])].map((path) =>
      t('Memory: {0}.', state(path)),
    ),
    ...ownFolders.map((path) => t('Transcripts: {0}.', state(path))),
    t('Other project folders that are searched for writes: {0}.', otherFolders.length),
  ];
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import type { LocateOptions } from '../agent';
import { clientOf, locate, projectsOf, type Folders } from './locate';
import type { StoreSetting } from './store-setting';

/** Explains step by step how the stores are found, for a user who is missing one. */
export function whyLocated(options: LocateOptions): string[] {
  const { configDir, stores, looked, ownFolders, otherFolders, storeSettings } = locate(options);
  const state = (path: string): string =>
    existsSync(path) ? t('{0} exists', path) : t('{0} does not exist', path);
  const chooser = options.configDir ? t('the setting') : options.env.CLAUDE_CONFIG_DIR && 'CLAUDE_CONFIG_DIR';
  const fixedName = chooser && options.env.CLAUDE_CODE_PROJECT_DIR_NAME;
  return [
    chooser
      ? t('Config folder, from {0}: {1}.', chooser, state(configDir))
      : t('Config folder, by default: {0}.', state(configDir)),
    ...(fixedName ? [t('CLAUDE_CODE_PROJECT_DIR_NAME names the project folder: {0}.', fixedName)] : []),
    ...(options.workspaces.length > 0 ? [] : [t('No folder on disk is open, so there is no project.')]),
    ...projectsOf(options, clientOf(options)).flatMap(({ folder, checkout, root, trusted }) => [
      existsSync(join(checkout, '.git'))
        ? t(
            '{0} is in the repository {1}, so its memory folder is named after that repository.',
            folder,
            root,
          )
        : t('{0} is not in a repository, so its memory folder is named after its real path.', folder),
      ...(trusted ? [] : [t('The workspace is not trusted, so its own settings cannot move its memory.')]),
    ]),
    ...storeSettings.map(describeSetting),
    ...[...new Set([...looked, ...stores.flatMap(({ path, globs }) => (globs ? [] : path))])].map((path) =>
      t('Memory: {0}.', state(path)),
    ),
    ...ownFolders.map((path) => t('Transcripts: {0}.', state(path))),
    t('Other project folders that are searched for writes: {0}.', otherFolders.length),
  ];
}

/** The notices about `autoMemoryDirectory`. The user's own setting needs none, as long as the client applies it. */
export function settingNotices({ storeSettings }: Pick<Folders, 'storeSettings'>): string[] {
  const notable = storeSettings.filter(({ status, usedInstead }) => status !== 'own' || usedInstead);
  return [...new Set(notable.map(describeSetting))];
}

function describeSetting({ file, path, status, usedInstead }: StoreSetting): string {
  if (status === 'invalid')
    return t(
      'autoMemoryDirectory in {0} is ignored: it must be an absolute path or start with ~, and cannot be the root folder.',
      file,
    );
  if (status === 'untrusted')
    return t(
      'autoMemoryDirectory in {0} names {1}. That folder was not read, because Claude Code has not trusted this project or used the folder. If the setting is yours, start Claude Code here in a terminal and trust the project.',
      file,
      path,
    );
  if (usedInstead)
    return t(
      'autoMemoryDirectory in {0} names {1}, but Claude Code last used {2}. Both folders were read.',
      file,
      path,
      usedInstead.path,
    );
  const moves = t('autoMemoryDirectory in {0} moves the project’s memory to {1}.', file, path);
  if (status === 'trusted')
    return `${moves} ${t('The setting applies because Claude Code trusts this project.')}`;
  return status === 'used'
    ? `${moves} ${t('The setting applies because Claude Code has used that folder.')}`
    : moves;
}

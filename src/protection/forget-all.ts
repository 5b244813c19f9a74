// `memblame forget` and Forget All History.
import { existsSync } from 'node:fs';
import { t } from '@vscode/l10n';
import { GUARD_FOLDER } from '../agents/guard-files';
import { AGENTS, configDirOf } from '../agents/registry';
import { recover } from '../edits/transaction';
import { forget } from '../history/forget';
import { guardConfigDirs, hasGuardCopy, setGuardConfigDirs } from '../history/guard-copy';
import { eraseOwn } from '../history/own-files';
import { causeOf, Refusal } from '../history/refusal';
import { changeState, checkFormat } from '../history/state-folder';
import { hasUnfinished } from '../history/unfinished';
import { textAt } from '../transcripts/disk';
import type { ProtectionFolders } from './settings-file';

export interface ForgetResult {
  readonly stateDir: string;
  /** Whether there was any history, evidence, undo record or cache. */
  readonly erased: boolean;
  /** An interrupted change to memory was finished or rolled back first. */
  readonly recovered: boolean;
  readonly guardErased: boolean;
  /** The settings files whose hook still calls the guard. While there is one, the guard's scripts stay. */
  readonly guardUsedBy: readonly string[];
}

const NO_GUARD = { guardErased: false, guardUsedBy: [] };

export async function forgetAll(folders: ProtectionFolders): Promise<ForgetResult> {
  const { stateDir } = folders;
  // Without its format file the folder is not ours.
  if (!checkFormat(stateDir)) return { stateDir, erased: false, recovered: false, ...NO_GUARD };
  const recovered = hasUnfinished(stateDir);
  await recover(stateDir).catch(() => recoverWithMoreRoom(stateDir));
  const erased = await forget(stateDir);
  const guard = hasGuardCopy(stateDir)
    ? await changeState(stateDir, () => eraseUnusedGuard(folders))
    : NO_GUARD;
  return { stateDir, erased, recovered, ...guard };
}

/** The disk may be full, and `forget` is the way to make room. */
async function recoverWithMoreRoom(stateDir: string): Promise<void> {
  await forget(stateDir);
  await recover(stateDir).catch((error: unknown) => {
    throw new Refusal(
      t(
        'The history was erased, but an interrupted change could not be finished, so its record stays. {0}',
        causeOf(error),
      ),
      { cause: error },
    );
  });
}

function eraseUnusedGuard(folders: ProtectionFolders): Pick<ForgetResult, 'guardErased' | 'guardUsedBy'> {
  const { stateDir } = folders;
  const present = AGENTS.map((agent) => configDirOf(agent, folders));
  const users = [...new Set([...present, ...guardConfigDirs(stateDir)])].filter(
    (configDir) => settingsCallingGuard(configDir).length > 0,
  );
  if (users.length === 0) return { guardErased: eraseOwn(stateDir, GUARD_FOLDER), guardUsedBy: [] };
  setGuardConfigDirs(stateDir, users);
  return { guardErased: false, guardUsedBy: users.flatMap(settingsCallingGuard) };
}

/** Any mention counts, and so does a file that cannot be read: a hook must never be left without its script. */
function settingsCallingGuard(configDir: string): string[] {
  return AGENTS.flatMap(({ guard }) => {
    if (!guard) return [];
    const settings = guard.settingsPath(configDir);
    return existsSync(settings) && (textAt(settings)?.includes(guard.script.copy) ?? true) ? settings : [];
  });
}

export function describeForgetting({
  stateDir,
  erased,
  recovered,
  guardErased,
  guardUsedBy,
}: ForgetResult): string[] {
  const history = erased
    ? [
        t(
          'Erased the history, kept evidence, second opinions, undo records and cache of every project from {0}.',
          stateDir,
        ),
        t('Your settings, Keep marks and locks stay. Each lock includes a copy of the locked text.'),
        t('The next audit starts afresh from the files and transcripts that are still on disk.'),
      ]
    : [t('Nothing was kept in {0}.', stateDir)];
  return [
    ...(recovered ? [t('An interrupted change to memory was finished or rolled back first.')] : []),
    ...history,
    ...(guardErased ? [t('Removed the guard’s scripts, since no hook calls them.')] : []),
    ...guardUsedBy.map((settings) =>
      t(
        'The guard’s scripts stay, since {0} calls them. To remove them, uninstall the guard first.',
        settings,
      ),
    ),
  ];
}

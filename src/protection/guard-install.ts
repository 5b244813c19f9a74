import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { hookCommand, wordsOf, type HookCommand } from '../agents/claude-code/hook-command';
import { latestClientVersion } from '../agents/claude-code/latest-client';
import {
  addHook,
  disablesHooks,
  hookCommandIn,
  removeHook,
  userSettingsPath,
} from '../agents/claude-code/settings';
import { builtScript, copyGuard, guardConfigDirs, setGuardConfigDirs } from '../history/guard-copy';
import { CORE, GUARD_FOLDER, READY, SCRIPT, TEST_RUN } from '../history/guard-files';
import { Refusal } from '../history/refusal';
import { changeState } from '../history/state-folder';
import { readIfPresent } from '../history/whole-file';
import { findNode, nodeCandidates } from './find-node';
import { configDirOf, editSettingsFile, problemsOf, readSettingsFile, type Folders } from './settings-file';

export interface GuardSetup extends Folders {
  /** The folder that holds `guard.js` and `guard-core.js`. */
  readonly bundles: string;
  /** The programs to try as Node, in place of those on the PATH. */
  readonly nodes?: readonly string[];
}

export interface GuardStatus {
  readonly installed: boolean;
  /** The settings file that holds the hook, or would. */
  readonly settings: string;
  readonly node: string | null;
  readonly script: string | null;
  /** The copy is from another version of Memblame, or the hook is in an older form. Installing again refreshes both. */
  readonly outdated: boolean;
  /** Why it is installed and would judge nothing, as sentences of plain text. */
  readonly problems: readonly string[];
}

const TEST_RUN_TIMEOUT_MS = 30_000;

/** Installs the guard, or refreshes it. The settings change only after the very command has run. */
export async function installGuard(setup: GuardSetup): Promise<GuardStatus> {
  const configDir = configDirOf(setup);
  const settings = userSettingsPath(configDir);
  const problems = readSettingsFile(settings, (text) => {
    hookCommandIn(text, SCRIPT.copy);
    return settingsProblems(settings, text);
  });
  const folder = resolve(setup.stateDir, GUARD_FOLDER);
  const [node, script] = [findNode(setup.nodes ?? nodeCandidates()), join(folder, SCRIPT.copy)];
  const command = hookCommand([node, script, configDir], () => latestClientVersion(configDir));
  if (command === undefined) {
    throw new Refusal(
      t('A hook cannot be given a path with " $ ` or % in it: {0}, {1}, {2}', node, script, configDir),
    );
  }
  await changeState(setup.stateDir, () => {
    copyGuard(setup.stateDir, setup.bundles);
    setGuardConfigDirs(setup.stateDir, [...guardConfigDirs(setup.stateDir), configDir]);
  });
  const failure = testRun(command);
  if (failure) throw new Refusal(`${failure} ${t('The settings were left alone.')}`);
  await changeState(setup.stateDir, () =>
    editSettingsFile(settings, setup.stateDir, (draft) => addHook(draft, SCRIPT.copy, command)),
  );
  return { installed: true, settings, node, script, outdated: false, problems };
}

/** The copy stays until `forget`, since sessions that are running, and other config folders, may still call it. */
export async function uninstallGuard(folders: Folders): Promise<{ removed: boolean; settings: string }> {
  const { stateDir } = folders;
  const settings = userSettingsPath(configDirOf(folders));
  const removed =
    readSettingsFile(settings, (text) => hookCommandIn(text, SCRIPT.copy)) !== undefined &&
    (await changeState(stateDir, () =>
      editSettingsFile(settings, stateDir, (draft) => removeHook(draft, SCRIPT.copy)),
    ));
  return { removed, settings };
}

/** Test-runs an installed guard, so it takes a moment. */
export function guardStatus(setup: GuardSetup): GuardStatus {
  const configDir = configDirOf(setup);
  const settings = userSettingsPath(configDir);
  const { command, problems } = readSettingsFile(settings, (text) => ({
    command: hookCommandIn(text, SCRIPT.copy),
    problems: settingsProblems(settings, text),
  }));
  const unknown = { settings, node: null, script: null, outdated: false };
  if (command === undefined) return { installed: false, ...unknown, problems: [] };
  const words = wordsOf(command) ?? [];
  const [node, script] = words;
  if (node === undefined || script === undefined || basename(script) !== SCRIPT.copy) {
    return {
      installed: true,
      ...unknown,
      problems: [...problems, t('Its command was edited, and was not tested.')],
    };
  }
  const missing = [node, script].find((path) => !existsSync(path));
  const failure = missing ? t('{0} is gone.', missing) : testRun(command);
  const suited = hookCommand(words, () => latestClientVersion(configDir));
  if (command.args && !suited?.args && process.platform === 'win32')
    problems.push(
      t('Your last session ran in a Claude Code too old for this hook. Install the guard again.'),
    );
  const needsArgs = !command.args && suited?.args !== undefined;
  const outdated =
    needsArgs ||
    [SCRIPT, CORE].some(
      ({ built, copy }) =>
        readIfPresent(join(dirname(script), copy))?.equals(builtScript(setup.bundles, built)) === false,
    );
  return { installed: true, settings, node, script, outdated, problems: problems.concat(failure ?? []) };
}

function settingsProblems(path: string, text: string | null): string[] {
  const disabled = disablesHooks(text) ? [t('"disableAllHooks" is set, so Claude Code runs no hook.')] : [];
  return [...problemsOf(path, text), ...disabled];
}

/** Runs the command as the client will. Returns what went wrong. */
function testRun({ command, args }: HookCommand): string | undefined {
  const { stdout, stderr, error } = spawnSync(command, args ?? [], {
    shell: !args,
    input: TEST_RUN,
    encoding: 'utf8',
    timeout: TEST_RUN_TIMEOUT_MS,
    killSignal: 'SIGKILL',
    windowsHide: true,
  });
  if (!error && stdout === READY) return undefined;
  const cause = error?.message ?? /^.*Error.*|^.+$(?![^]*Error)/m.exec(stderr)?.[0] ?? t('it gave no answer');
  return t('The guard failed its test run: {0}.', cause.replace(/\.$/, ''));
}

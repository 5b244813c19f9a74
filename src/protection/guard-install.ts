import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import type { Guard } from '../agents/capabilities';
import { CORE, GUARD_FOLDER, READY, TEST_RUN } from '../agents/guard-files';
import { isForPowerShell, wordsOf, type HookCommand } from '../agents/hook-command';
import { agentsIn, configDirOf, optionsFor } from '../agents/registry';
import { builtScript, copyGuard, guardConfigDirs, setGuardConfigDirs } from '../history/guard-copy';
import { Refusal } from '../history/refusal';
import { changeState } from '../history/state-folder';
import { readIfPresent } from '../history/whole-file';
import { agentWith } from './agent-with';
import { findNode, nodeCandidates } from './find-node';
import { editSettingsFile, readSettingsFile, type ProtectionFolders } from './settings-file';

export interface GuardSetup extends ProtectionFolders {
  /** The folder that holds `guard.js` and `core.js`. */
  readonly bundles: string;
  /** The programs to try as Node, in place of those on the PATH. */
  readonly nodes?: readonly string[];
}

export interface GuardStatus {
  readonly installed: boolean;
  /** The settings file that contains the hook, or would if it were installed. */
  readonly settings: string;
  readonly node: string | null;
  readonly script: string | null;
  /** The copy is from another version of Memblame, or the hook is in an older form. Installing again refreshes both. */
  readonly outdated: boolean;
  /** Why the installed guard would not work, as sentences of plain text. */
  readonly problems: readonly string[];
}

const TEST_RUN_TIMEOUT_MS = 30_000;

/** Installs the guard, or refreshes it. The settings change only after the hook's exact command has passed a test run. */
export async function installGuard(setup: GuardSetup): Promise<GuardStatus> {
  const { guard, configDir, settings } = guardIn(setup);
  const problems = readSettingsFile(settings, (text) => {
    guard.hookIn(text);
    return guard.problemsIn(settings, text);
  });
  const folder = resolve(setup.stateDir, GUARD_FOLDER);
  const [node, script] = [findNode(setup.nodes ?? nodeCandidates()), join(folder, guard.script.copy)];
  const command = guard.commandFor([node, script, configDir], configDir);
  if (command === undefined) {
    throw new Refusal(
      t('A hook cannot be given a path with " $ ` or % in it: {0}, {1}, {2}', node, script, configDir),
    );
  }
  await changeState(setup.stateDir, () => {
    copyGuard(setup.stateDir, setup.bundles, guard.script);
    setGuardConfigDirs(setup.stateDir, [...guardConfigDirs(setup.stateDir), configDir]);
  });
  const failure = testRun(command);
  if (failure) throw new Refusal(`${failure} ${t('The settings were left alone.')}`);
  await changeState(setup.stateDir, () =>
    editSettingsFile(settings, setup.stateDir, (draft) => guard.addHook(draft, command)),
  );
  return { installed: true, settings, node, script, outdated: false, problems };
}

/** The copy stays until `forget`, since sessions that are running, and other config folders, may still call it. */
export async function uninstallGuard(
  folders: ProtectionFolders,
): Promise<{ removed: boolean; settings: string }> {
  const { stateDir } = folders;
  const { guard, settings } = guardIn(folders);
  const removed =
    readSettingsFile(settings, (text) => guard.hookIn(text)) !== undefined &&
    (await changeState(stateDir, () =>
      editSettingsFile(settings, stateDir, (draft) => guard.removeHook(draft)),
    ));
  return { removed, settings };
}

/** Test-runs an installed guard, so it takes a moment. */
export function guardStatus(setup: GuardSetup): GuardStatus {
  const { name, guard, configDir, settings } = guardIn(setup);
  const { command, problems } = readSettingsFile(settings, (text) => ({
    command: guard.hookIn(text),
    problems: guard.problemsIn(settings, text),
  }));
  const unknown = { settings, node: null, script: null, outdated: false };
  if (command === undefined) return { installed: false, ...unknown, problems: [] };
  const words = wordsOf(command) ?? [];
  const [node, script] = words;
  if (node === undefined || script === undefined || basename(script) !== guard.script.copy) {
    return {
      installed: true,
      ...unknown,
      problems: [...problems, t('Its command was edited, and was not tested.')],
    };
  }
  const missing = [node, script].find((path) => !existsSync(path));
  const failure = missing ? t('{0} is gone.', missing) : testRun(command);
  const suited = guard.commandFor(words, configDir);
  if (command.args && !suited?.args && process.platform === 'win32')
    problems.push(
      t(
        'Your last session ran in a version of {0} that is too old for this hook. Install the guard again.',
        name,
      ),
    );
  const needsArgs = !command.args && suited?.args !== undefined;
  const outdated =
    needsArgs ||
    [guard.script, CORE].some(
      ({ built, copy }) =>
        readIfPresent(join(dirname(script), copy))?.equals(builtScript(setup.bundles, built)) === false,
    );
  return { installed: true, settings, node, script, outdated, problems: problems.concat(failure ?? []) };
}

export interface GuardChoice {
  readonly agent: string;
  readonly name: string;
  /** `missing` means that Memblame has no guard for this agent. */
  readonly state: 'installed' | 'available' | 'missing';
}

/** The guard of each agent on this machine. With none, that of Claude Code. */
export function guardChoices(folders: ProtectionFolders): GuardChoice[] {
  const all = agentsIn(folders);
  const present = all.filter((agent) => existsSync(configDirOf(agent, folders)));
  return (present.length > 0 ? present : all).map((agent) => ({
    agent: agent.id,
    name: agent.name,
    state: !agent.guard ? 'missing' : hasHook(optionsFor(agent, folders)) ? 'installed' : 'available',
  }));
}

export function isGuardInstalled(folders: ProtectionFolders): boolean {
  return guardChoices(folders).some(({ state }) => state === 'installed');
}

/** Quick, and never throws: the commands that change the settings say what is wrong with them. */
function hasHook(folders: ProtectionFolders): boolean {
  const { guard, settings } = guardIn(folders);
  try {
    return readSettingsFile(settings, (text) => guard.hookIn(text)) !== undefined;
  } catch {
    return false;
  }
}

/** The agent's guard, and the settings file that contains its hook. */
export function guardIn(folders: ProtectionFolders): {
  name: string;
  guard: Guard;
  configDir: string;
  settings: string;
} {
  const agent = agentWith('guard', folders);
  const { name, guard } = agent;
  const configDir = configDirOf(agent, folders);
  return { name, guard, configDir, settings: guard.settingsPath(configDir) };
}

/** Runs the command as the agent will. Returns what went wrong. */
function testRun({ command, args }: HookCommand): string | undefined {
  const { stdout, stderr, error } = spawnSync(command, args ?? [], {
    shell: isForPowerShell(command) ? 'powershell.exe' : !args,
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

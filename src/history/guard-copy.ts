// The copy of the guard in the state folder, and the config folders whose settings may call it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { PRIVATE_FILE } from '../transcripts/disk';
import { CORE, GUARD_FOLDER, SCRIPT } from '../agents/guard-files';
import { Refusal } from './refusal';
import { isStrings, makeFolderFor, readJson, writeJson } from './state-folder';
import { writeAtomically } from './whole-file';

const CONFIG_DIRS_FILE = 'config-dirs.json';

export function hasGuardCopy(stateDir: string): boolean {
  return [SCRIPT, CORE].some(({ copy }) => existsSync(join(stateDir, GUARD_FOLDER, copy)));
}

/** `bundles` is the folder that holds the built scripts. For use inside `changeState`. */
export function copyGuard(stateDir: string, bundles: string, script = SCRIPT): void {
  for (const { built, copy } of [CORE, script]) {
    const path = join(stateDir, GUARD_FOLDER, copy);
    makeFolderFor(path);
    writeAtomically(path, builtScript(bundles, built), PRIVATE_FILE);
  }
}

export function builtScript(bundles: string, name: string): Buffer {
  const path = join(bundles, name);
  if (!existsSync(path)) throw new Refusal(t('{0} is missing. Install Memblame again.', path));
  return readFileSync(path);
}

export function guardConfigDirs(stateDir: string): string[] {
  return readJson(join(stateDir, GUARD_FOLDER, CONFIG_DIRS_FILE), isStrings) ?? [];
}

/** For use inside `changeState`. */
export function setGuardConfigDirs(stateDir: string, configDirs: readonly string[]): void {
  writeJson(join(stateDir, GUARD_FOLDER, CONFIG_DIRS_FILE), [...new Set(configDirs)]);
}

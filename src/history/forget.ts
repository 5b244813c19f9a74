import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { changeState } from './state-folder';
import { UNFINISHED_FILE } from './unfinished';

/** All that holds text of memory or transcripts. The person's choices and settings stay. */
const FOLDERS = ['stores', 'undo', 'cache'];

/** Erases the history, the kept evidence, the undo records and the cache, of every project. False if there were none. */
export async function forget(stateDir: string): Promise<boolean> {
  // Without its format file the folder is not ours, and a folder named `cache` in it is somebody else's.
  if (!existsSync(join(stateDir, 'format.json'))) return false;
  return changeState(stateDir, () => {
    // A kill may also have left the temporary file of an intent.
    const present = readdirSync(stateDir).filter(
      (name) => FOLDERS.includes(name) || name.replace(/\.\d+$/, '') === UNFINISHED_FILE,
    );
    for (const name of present) rmSync(join(stateDir, name), { recursive: true, force: true });
    return present.length > 0;
  });
}

export function describeForgetting(erased: boolean, stateDir: string): string[] {
  if (!erased) return [t('Nothing was kept in {0}.', stateDir)];
  return [
    t('Erased the history, kept evidence, undo records and cache of every project from {0}.', stateDir),
    t('Your settings, kept warnings and locks stay; a lock holds the text that it pins.'),
    t('The next audit starts afresh from the files and transcripts that are still on disk.'),
  ];
}

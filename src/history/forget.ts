import { readdirSync } from 'node:fs';
import { eraseOwn } from './own-files';
import { checkFormat, changeStateOfAnyFormat } from './state-folder';
import { UNFINISHED_FILE } from './unfinished';

/** The folders that contain text from memory or transcripts. The user's choices and settings stay. */
const FOLDERS = ['stores', 'undo', 'cache'];

/**
 * Erases the history, the kept evidence, the undo records and the cache, of every project. Returns false if there were none.
 * The record of an interrupted change stays, as nothing else could finish that change.
 */
export async function forget(stateDir: string): Promise<boolean> {
  if (!checkFormat(stateDir)) return false;
  return changeStateOfAnyFormat(stateDir, () => {
    // A kill may also have left the temporary file of that record.
    const names = readdirSync(stateDir).filter(
      (name) => FOLDERS.includes(name) || name.startsWith(`${UNFINISHED_FILE}.`),
    );
    return names.filter((name) => eraseOwn(stateDir, name)).length > 0;
  });
}

// The folder's layout is a promise to later releases. docs/state-folder.md describes it.
import { accessSync, chmodSync, constants, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { t } from '@vscode/l10n';
import envPaths from 'env-paths';
import { PRIVATE_FILE, PRIVATE_FOLDER, realPath } from '../transcripts/disk';
import { isObject } from '../transcripts/json';
import { digest } from '../transcripts/stamp';
import { migrate } from './migrations';
import { causeOf, Refusal } from './refusal';
import { whileLocked } from './state-lock';
import { readIfPresent, writeAtomically } from './whole-file';

const FORMAT_VERSION = 2;
const FORMAT_FILE = 'format.json';

export function defaultStateDir(): string {
  return resolve(process.env.MEMBLAME_STATE_DIR || envPaths('memblame', { suffix: '' }).data);
}

/** Runs `read` on a folder whose format is known, after upgrading an older one. The folder need not exist, and is not created. */
export function readState<T>(stateDir: string, read: () => T): Promise<T> {
  return refusingOnFailure(stateDir, async () => {
    if ((formatOf(stateDir) ?? FORMAT_VERSION) < FORMAT_VERSION) await tryUpgrade(stateDir);
    return read();
  });
}

/** Runs `change` while no other window or command can. Creates the folder on first use. */
export function changeState<T>(stateDir: string, change: () => T): Promise<T> {
  return holdingLock(stateDir, () => {
    upgrade(stateDir);
    return change();
  });
}

/** `changeState` for erasing, which must also work on a disk too full for the upgrade. */
export async function changeStateOfAnyFormat<T>(stateDir: string, change: () => T): Promise<T> {
  await readState(stateDir, () => undefined);
  return holdingLock(stateDir, change);
}

function holdingLock<T>(stateDir: string, work: () => T): Promise<T> {
  return refusingOnFailure(stateDir, async () => {
    checkFormat(stateDir);
    mkdirSync(stateDir, { recursive: true, mode: PRIVATE_FOLDER });
    // A folder that contains other files may be shared, such as /tmp. Our files in it are private anyway.
    if (readdirSync(stateDir).length === 0) chmodSync(stateDir, PRIVATE_FOLDER);
    return whileLocked(stateDir, work);
  });
}

/** For use under the lock. */
function upgrade(stateDir: string): void {
  const format = formatOf(stateDir);
  if (format === FORMAT_VERSION) return;
  if (format !== undefined) migrate(stateDir, format);
  writeJson(join(stateDir, FORMAT_FILE), { version: FORMAT_VERSION });
}

async function tryUpgrade(stateDir: string): Promise<void> {
  try {
    accessSync(stateDir, constants.W_OK);
    await whileLocked(stateDir, () => upgrade(stateDir));
  } catch {
    // On a full or read-only disk the old format is read as it is. The next change reports the cause.
  }
}

/** The agent reads everything in a store, so a state folder inside one would show it deleted text. */
export function refuseStateInside(stateDir: string, stores: readonly string[]): void {
  const store = stores.find((path) => isStateInside(stateDir, [path]));
  if (store !== undefined) {
    throw new Refusal(
      t(
        'The state folder {0} is inside the memory folder {1}, where the agent would read it. Choose another.',
        stateDir,
        store,
      ),
    );
  }
}

export function isStateInside(stateDir: string, stores: readonly string[]): boolean {
  return stores.some((path) => (realPath(stateDir) + sep).startsWith(realPath(path) + sep));
}

/** Returns undefined if there is no such file. A damaged file is refused, so that nothing is written over it. */
export function readJson<T>(path: string, isValid: (value: unknown) => value is T): T | undefined {
  const bytes = readIfPresent(path);
  if (!bytes) return undefined;
  const damaged = (): Refusal => new Refusal(t('{0} is damaged. Fix it or remove it, then try again.', path));
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw damaged();
  }
  if (!isValid(value)) throw damaged();
  return value;
}

/** The folder for one store's history and evidence. */
export function folderOfStore(stateDir: string, store: string): string {
  return folderOfKey(stateDir, keyOfStore(store));
}

export function folderOfKey(stateDir: string, key: string): string {
  return join(stateDir, 'stores', key);
}

export function keyOfStore(store: string): string {
  return digest(realPath(store));
}

export function makeFolderFor(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
}

export function writeJson(path: string, value: unknown): void {
  makeFolderFor(path);
  writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`, PRIVATE_FILE);
}

export function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** Whether the folder has been used before. Refuses one of a newer format. */
export function checkFormat(stateDir: string): boolean {
  return formatOf(stateDir) !== undefined;
}

function formatOf(stateDir: string): number | undefined {
  const format = readJson(
    join(stateDir, FORMAT_FILE),
    (value): value is { version: number } => isObject(value) && Number.isInteger(value.version),
  );
  if (format && format.version > FORMAT_VERSION) {
    throw new Refusal(
      t(
        'The state folder {0} was written by a newer Memblame (format {1}; this one reads {2}). Update Memblame.',
        stateDir,
        format.version,
        FORMAT_VERSION,
      ),
    );
  }
  // Upgrading it would write over somebody else's file.
  if (format && (format.version < 1 || Object.keys(format).length > 1))
    throw new Refusal(
      t('{0} contains a format.json that Memblame did not write. Choose another state folder.', stateDir),
    );
  return format?.version;
}

async function refusingOnFailure<T>(stateDir: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(t('Could not use the state folder {0}: {1}', stateDir, causeOf(error)), {
      cause: error,
    });
  }
}

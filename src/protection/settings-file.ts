// The only code that writes an agent's settings.
import { isUtf8 } from 'node:buffer';
import { accessSync, constants, existsSync, lstatSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { BadSettings, treeOf, type SettingsDraft, type EmptyContainers } from '../agents/jsonc-edits';
import type { AgentChoice } from '../agents/registry';
import { causeOf, Refusal } from '../history/refusal';
import { readJson, writeJson } from '../history/state-folder';
import { readIfPresent, removeFile, writeAtomically } from '../history/whole-file';
import { isObject } from '../transcripts/json';

/** The folders that locks and the guard write to. */
export interface ProtectionFolders extends AgentChoice {
  readonly stateDir: string;
}

const VACANCIES_FILE = 'settings-vacancies.json';

/** Gives `read` the file's text, or null if there is none. Any failure becomes a `Refusal` that names the file. */
export function readSettingsFile<T>(path: string, read: (text: string | null) => T): T {
  try {
    return read(textOf(path));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const why = error instanceof BadSettings ? error.message : t('could not be used ({0})', causeOf(error));
    throw new Refusal(t('{0} {1}, so it was not changed. Fix it, then try again.', path, why), {
      cause: error,
    });
  }
}

/** For use inside `changeState`. Returns whether the file changed. */
export function editSettingsFile(
  path: string,
  stateDir: string,
  edit: (draft: SettingsDraft) => SettingsDraft,
): boolean {
  const ledger = join(stateDir, VACANCIES_FILE);
  const { [path]: emptyContainers = {}, ...others } = readJson(ledger, isLedger) ?? {};
  const record = (now: EmptyContainers): void =>
    writeJson(ledger, Object.keys(now).length > 0 ? { ...others, [path]: now } : others);
  return readSettingsFile(path, (text) => {
    const draft = edit({ text, emptyContainers });
    if (draft.text === text) return false;
    // A mistake of ours must not cost the user their settings.
    treeOf(draft.text);
    // The record grows before the write and shrinks after it, so that a kill in between loses nothing.
    record({ ...emptyContainers, ...draft.emptyContainers });
    replace(path, text, draft.text);
    record(draft.emptyContainers);
    return true;
  });
}

function textOf(path: string): string | null {
  if (!lstatSync(path, { throwIfNoEntry: false })) return null;
  if (!existsSync(path)) throw new BadSettings(t('is a symbolic link that leads nowhere'));
  if (!statSync(path).isFile()) throw new BadSettings(t('is not a regular file'));
  const bytes = readIfPresent(path);
  if (bytes && (!isUtf8(bytes) || bytes.includes(0))) throw new BadSettings(t('is not UTF-8 text'));
  return bytes?.toString() ?? null;
}

/** The write follows a symbolic link, and keeps the file's mode and owner. */
function replace(path: string, before: string | null, after: string | null): void {
  // The client saves this file too, and takes no lock.
  const refuseIfChanged = (): void => {
    if (textOf(path) !== before) throw new Refusal(t('{0} changed a moment ago. Try again.', path));
  };
  // A rename would replace even a file that was made read-only on purpose.
  if (before !== null) accessSync(path, constants.W_OK);
  if (after === null && !lstatSync(path).isSymbolicLink()) {
    removeFile(path, refuseIfChanged);
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, after ?? '{}\n', undefined, refuseIfChanged);
  }
}

function isLedger(value: unknown): value is Record<string, EmptyContainers> {
  const isVacancy = (was: unknown): boolean => was === null || typeof was === 'string';
  return (
    isObject(value) &&
    Object.values(value).every((one) => isObject(one) && Object.values(one).every(isVacancy))
  );
}

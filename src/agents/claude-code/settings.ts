// Reads and edits the client's settings.
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { textAt } from '../../transcripts/disk';
import { list, object } from '../../transcripts/json';
import { isIgnored } from '../hook-settings';
import { appendItem, nodeAt, removeAt, setValue, type SettingsDraft } from '../jsonc-edits';
import type { Folders } from './locate';
import { windowsPath } from '../../transcripts/path-spellings';

const DENY = ['permissions', 'deny'];
export const CLEANUP_DAYS = 'cleanupPeriodDays';
const DEFAULT_CLEANUP_DAYS = 30;

export function userSettingsPath(configDir: string): string {
  return join(configDir, 'settings.json');
}

/**
 * The rules that stop the client from changing a file, given each absolute path that leads to it. A rule is a
 * gitignore pattern inside `Edit(…)`, which covers Write too; one leading slash would mean the settings' folder.
 */
export function denyRulesFor(paths: readonly string[]): string[] {
  const rules = paths
    // From WSL, the client may be the one on Windows.
    .flatMap((path) => [path, windowsPath(path) ?? path])
    .flatMap((path) => [path, path.normalize('NFC')])
    // The client's rules have no syntax for a network share.
    .filter((path) => !path.startsWith('\\\\'))
    .map((path) => {
      const [, drive, rest = ''] = /^([a-z]):([/\\].*)/is.exec(path) ?? [];
      const slashed = drive ? `/${drive.toLowerCase()}${rest.replaceAll('\\', '/')}` : path;
      // An escaped star can make older clients reject the whole file, so these characters become `?`.
      const pattern = slashed.replace(/[*?\\\p{Cc}]/gu, '?').replace(/[[\]]/g, '\\$&');
      return `Edit(/${pattern.replace(/[\\()]/g, '\\$&')})`;
    });
  return [...new Set(rules)];
}

export function denyRulesIn(text: string | null): unknown[] {
  return nodeAt(text, DENY, 'array')?.children?.map(({ value }): unknown => value) ?? [];
}

export function denyRulesAt(path: string): readonly unknown[] {
  return list(object(object(parse(textAt(path) ?? '')).permissions).deny);
}

export function addDenyRule(draft: SettingsDraft, rule: string): SettingsDraft {
  return denyRulesIn(draft.text).includes(rule) ? draft : appendItem(draft, DENY, rule);
}

export function removeDenyRule(draft: SettingsDraft, rule: string): SettingsDraft {
  const at = denyRulesIn(draft.text).lastIndexOf(rule);
  return at < 0 ? draft : removeAt(draft, [...DENY, at]);
}

/** The client wants a whole number of days from 1 up. With any other value, such as 0, it ignores the whole file. */
export function hasRejectedCleanupDays(text: string | null): boolean {
  const days = object(parse(text ?? ''))[CLEANUP_DAYS];
  return days !== undefined && !(typeof days === 'number' && Number.isInteger(days) && days >= 1);
}

export function disablesHooks(text: string | null): boolean {
  return nodeAt(text, ['disableAllHooks'])?.value === true;
}

/** After how many days the client deletes a transcript, and the file that says so. Local settings win, then the project's. */
export function cleanupDays({ configDir, projectFolders }: Pick<Folders, 'configDir' | 'projectFolders'>): {
  days: number;
  setIn: string | null;
} {
  const files = [
    ...projectFolders.map((folder) => join(folder, '.claude', 'settings.local.json')),
    ...projectFolders.map((folder) => join(folder, '.claude', 'settings.json')),
    userSettingsPath(configDir),
  ];
  for (const file of files) {
    const text = textAt(file) ?? '';
    const days =
      isIgnored(text) || hasRejectedCleanupDays(text) ? undefined : object(parse(text))[CLEANUP_DAYS];
    if (typeof days === 'number') return { days, setIn: file };
  }
  return { days: DEFAULT_CLEANUP_DAYS, setIn: null };
}

export function raiseCleanupDays(draft: SettingsDraft, days: number): SettingsDraft {
  const now: unknown = nodeAt(draft.text, [CLEANUP_DAYS])?.value ?? DEFAULT_CLEANUP_DAYS;
  if (typeof now === 'number' && now >= days) return draft;
  return { ...draft, text: setValue(draft.text, [CLEANUP_DAYS], days) };
}

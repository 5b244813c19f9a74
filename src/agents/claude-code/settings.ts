// What Memblame reads in, and adds to, the client's settings.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  findNodeAtLocation,
  getNodePath,
  getNodeValue,
  parse,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { textAt } from '../../transcripts/disk';
import { list, object, string } from '../../transcripts/json';
import type { HookCommand } from '../hook-command';
import { GUARDED_TOOLS } from './hook-call';
import {
  appendItem,
  nodeAt,
  removeAt,
  replaceNode,
  setProperty,
  setValue,
  type SettingsDraft,
} from '../jsonc-edits';
import type { Folders } from './locate';
import { windowsPath } from '../../transcripts/path-spellings';

const DENY = ['permissions', 'deny'];
const HOOKS = ['hooks', 'PreToolUse'];
/** The matcher that releases wrote before they guarded PowerShell. */
const FIRST_MATCHER = 'Write|Edit|MultiEdit|Bash';
export const CLEANUP_DAYS = 'cleanupPeriodDays';
const DEFAULT_CLEANUP_DAYS = 30;

/** The guard has a much shorter time limit of its own. This one covers a Node process that never starts. */
const HOOK_TIMEOUT_SECONDS = 10;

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

interface Hook {
  readonly handler: Node;
  readonly runs: HookCommand;
  /** Set only if the hook is alone in its group. */
  readonly matcher?: Node | undefined;
  /** The path of the hook, or of its group if the hook is alone there. */
  readonly path: JSONPath;
}

function findHook(text: string | null, script: string): Hook | undefined {
  for (const [group, node] of (nodeAt(text, HOOKS, 'array')?.children ?? []).entries()) {
    const handlers = findNodeAtLocation(node, ['hooks'])?.children ?? [];
    for (const [at, handler] of handlers.entries()) {
      const fields = object(getNodeValue(handler));
      const command = string(fields.command) ?? '';
      const args = Array.isArray(fields.args) ? fields.args.map(String) : undefined;
      if (![command, ...(args ?? [])].some((word) => word.includes(script))) continue;
      const runs = args ? { command, args } : { command };
      if (handlers.length > 1) return { handler, runs, path: [...HOOKS, group, 'hooks', at] };
      return { handler, runs, path: [...HOOKS, group], matcher: findNodeAtLocation(node, ['matcher']) };
    }
  }
  return undefined;
}

/** The command of the hook that runs a script of this name. */
export function hookCommandIn(text: string | null, script: string): HookCommand | undefined {
  return findHook(text, script)?.runs;
}

/** An existing hook for the same script is updated in place, and keeps its other fields. */
export function addHook(draft: SettingsDraft, script: string, runs: HookCommand): SettingsDraft {
  const found = findHook(draft.text, script);
  const matcher = GUARDED_TOOLS.join('|');
  const hooks = [{ type: 'command', ...runs, timeout: HOOK_TIMEOUT_SECONDS }];
  if (!found) return appendItem(draft, HOOKS, { matcher, hooks });
  let text = draft.text ?? '';
  if (!isDeepStrictEqual(found.runs, runs)) {
    text = setProperty(text, getNodePath(found.handler), 'args', runs.args);
    text = setProperty(text, getNodePath(found.handler), 'command', runs.command);
  }
  // A matcher that the user chose, or that other hooks share, is not changed.
  const old = findHook(text, script)?.matcher;
  if (old?.value === FIRST_MATCHER) text = replaceNode(text, old, matcher);
  return { ...draft, text };
}

export function removeHook(draft: SettingsDraft, script: string): SettingsDraft {
  const found = findHook(draft.text, script);
  return found ? removeHook(removeAt(draft, found.path), script) : draft;
}

/** The client parses strict JSON, and ignores the whole file if it has a comment or a trailing comma. */
export function isIgnored(text: string | null): boolean {
  const errors: ParseError[] = [];
  parse((text ?? '').replace(/^\uFEFF/, ''), errors, { disallowComments: true, allowEmptyContent: true });
  return errors.length > 0;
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

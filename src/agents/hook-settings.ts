// Edits the hooks in an agent's JSON settings. The agents share the form `hooks.EVENT[].{matcher, hooks[]}`.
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
import { object, string } from '../transcripts/json';
import type { Guard } from './capabilities';
import type { GuardFile } from './guard-files';
import type { HookCommand } from './hook-command';
import { appendItem, nodeAt, removeAt, replaceNode, setProperty, type SettingsDraft } from './jsonc-edits';

export interface HookForm {
  readonly event: string;
  readonly script: GuardFile;
  readonly matcher: string;
  /** A matcher that an earlier release wrote, which is replaced. */
  readonly formerMatcher?: string;
  /** In the agent's unit. The guard has a much shorter limit of its own; this covers a process that never starts. */
  readonly timeout: number;
}

interface Hook {
  readonly handler: Node;
  readonly runs: HookCommand;
  /** Set only if the hook is alone in its group. */
  readonly matcher?: Node | undefined;
  /** The path of the hook, or of its group if the hook is alone there. */
  readonly path: JSONPath;
}

export function hookEdits(form: HookForm): Pick<Guard, 'script' | 'hookIn' | 'addHook' | 'removeHook'> {
  return {
    script: form.script,
    hookIn: (text) => findHook(text, form)?.runs,
    addHook: (draft, runs) => addHook(draft, form, runs),
    removeHook: (draft) => removeHook(draft, form),
  };
}

function findHook(text: string | null, { event, script }: HookForm): Hook | undefined {
  for (const [group, node] of (nodeAt(text, ['hooks', event], 'array')?.children ?? []).entries()) {
    const handlers = findNodeAtLocation(node, ['hooks'])?.children ?? [];
    for (const [at, handler] of handlers.entries()) {
      const fields = object(getNodeValue(handler));
      const command = string(fields.command) ?? '';
      const args = Array.isArray(fields.args) ? fields.args.map(String) : undefined;
      if (![command, ...(args ?? [])].some((word) => word.includes(script.copy))) continue;
      const runs = args ? { command, args } : { command };
      if (handlers.length > 1) return { handler, runs, path: ['hooks', event, group, 'hooks', at] };
      return { handler, runs, path: ['hooks', event, group], matcher: findNodeAtLocation(node, ['matcher']) };
    }
  }
  return undefined;
}

/** An existing hook for the same script is updated in place, and keeps its other fields. */
function addHook(draft: SettingsDraft, form: HookForm, runs: HookCommand): SettingsDraft {
  const { event, matcher, formerMatcher, timeout } = form;
  const found = findHook(draft.text, form);
  if (!found)
    return appendItem(draft, ['hooks', event], { matcher, hooks: [{ type: 'command', ...runs, timeout }] });
  let text = draft.text ?? '';
  if (!isDeepStrictEqual(found.runs, runs)) {
    text = setProperty(text, getNodePath(found.handler), 'args', runs.args);
    text = setProperty(text, getNodePath(found.handler), 'command', runs.command);
  }
  // A matcher that the user chose, or that other hooks share, is not changed.
  const old = findHook(text, form)?.matcher;
  if (old && formerMatcher && old.value === formerMatcher) text = replaceNode(text, old, matcher);
  return { ...draft, text };
}

function removeHook(draft: SettingsDraft, form: HookForm): SettingsDraft {
  const found = findHook(draft.text, form);
  return found ? removeHook(removeAt(draft, found.path), form) : draft;
}

/** An agent that parses strict JSON ignores the whole file if it has a comment or a trailing comma. */
export function isIgnored(text: string | null): boolean {
  const errors: ParseError[] = [];
  parse((text ?? '').replace(/^\uFEFF/, ''), errors, { disallowComments: true, allowEmptyContent: true });
  return errors.length > 0;
}

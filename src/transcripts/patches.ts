// Turns an `apply_patch` patch into operations: as the model sent it, or as Codex recorded it once applied.
import { object, string, type Json } from './json';
import { recordedPath } from './recorded-path';
import type { Fragment, Operation } from './sessions';
import type { PathOperation } from './shell-writes';

export function patchOperations(patch: string, cwd: string, home: string): PathOperation[] {
  const parts = patch.replaceAll('\r\n', '\n').split(/^\*\*\* (?=(?:Add|Update|Delete) File: |End Patch)/m);
  return parts.flatMap((part) => {
    const [, action, name = '', moved, body = ''] =
      /^(\w+) File: (.+)\n?(?:\*\*\* Move to: (.+)\n?)?([^]*)/.exec(part) ?? [];
    if (!action) return [];
    const change = {
      type: action.toLowerCase(),
      content: `${side(body, '+')}\n`,
      unified_diff: body,
      move_path: moved,
    };
    return changeOperations({ [name.trim()]: change }, cwd, home);
  });
}

/** `changes` is by path, as in a `FileChange` item. */
export function changeOperations(changes: Json, cwd: string, home: string): PathOperation[] {
  return Object.entries(changes).flatMap(([name, value]): PathOperation[] => {
    const change = object(value);
    const path = recordedPath(name, cwd, home);
    if (change.type === 'delete') return [{ path, operation: { kind: 'remove' } }];
    if (change.type === 'add')
      return [{ path, operation: { kind: 'write', text: string(change.content) ?? '' } }];
    const edit = { path, operation: editOf(string(change.unified_diff) ?? '') };
    const moved = string(change.move_path);
    return moved
      ? [edit, { path: recordedPath(moved, cwd, home), operation: { kind: 'move', from: path } }]
      : [edit];
  });
}

function editOf(diff: string): Operation {
  const hunks = diff.split(/^@@.*\n?/m).filter((hunk) => /^[+-]/m.test(hunk));
  const replacements = hunks.map((hunk) => ({ from: side(hunk, '-'), to: side(hunk, '+'), all: false }));
  const fragment = fragmentOf(replacements);
  // Lines with no context go to the end of the file.
  return fragment.before.trim() === ''
    ? { kind: 'append', text: `${fragment.after}\n` }
    : { kind: 'replace', replacements, fragment };
}

export function fragmentOf(changes: readonly { readonly from: string; readonly to: string }[]): Fragment {
  return {
    before: changes.map(({ from }) => from).join('\n\n'),
    after: changes.map(({ to }) => to).join('\n\n'),
  };
}

function side(hunk: string, sign: string): string {
  return hunk
    .replace(/\n$/, '')
    .split('\n')
    .filter((line) => line === '' || line.startsWith(' ') || line.startsWith(sign))
    .map((line) => line.slice(1))
    .join('\n');
}

// What a successful call did to files.
import { applyPatch, parsePatch, reversePatch } from 'diff';
import { object, string, textOf, type Json } from '../../transcripts/json';
import { fragmentOf, patchOperations } from '../../transcripts/patches';
import { recordedPath } from '../../transcripts/recorded-path';
import type { Operation } from '../../transcripts/sessions';
import { shellWrites, type PathOperation } from '../../transcripts/shell-writes';
import { pathIn, replacementsIn, toolKindOf, type Call } from './tools';

/** The usual ways to name today's note in a shell command. */
const TODAY = /\$\(date (?:-u )?(?:["']?\+["']?(?:%F|%Y-%m-%d)["']?|-I)\)/g;

export function fileOperations(
  call: Call,
  result: Json,
  cwd: string,
  home: string,
  time: number,
): PathOperation[] {
  const { name, input } = call;
  const absolute = (path: string): string => recordedPath(path.trim(), cwd, home);
  if (toolKindOf(call) === 'shell') {
    const command = textOf(input.command).replace(TODAY, (today) => dayOf(time, today.includes('-u')));
    return shellWrites(command, absolute(string(input.workdir) ?? '.'), home);
  }
  if (name === 'apply_patch') return patchOperations(textOf(input.input ?? input.patch), cwd, home);
  const path = absolute(pathIn(input));
  if (name === 'write') {
    const text = textOf(input.content);
    // In the turn before a compaction, `write` only appends.
    const appends = textOf(result.content).startsWith('Appended content to');
    return [{ path, operation: appends ? { kind: 'append', text: `\n${text}` } : { kind: 'write', text } }];
  }
  if (name !== 'edit') return [];
  const replacements = replacementsIn(input);
  const hunks = patchIn(result)?.hunks.map(({ lines }) => sidesOf(lines));
  const fragment = fragmentOf(hunks?.length ? hunks : replacements);
  return [{ path, operation: { kind: 'replace', replacements, fragment } }];
}

/** The text that a `write` replaced. Only newer releases record it, as a patch. */
export function textBefore(operation: Operation, result: Json): string | undefined {
  if (operation.kind !== 'write') return undefined;
  const { created, changed } = object(result.details);
  if (created === true || changed === false) return created === true ? '' : operation.text;
  const patch = patchIn(result);
  const before = patch?.hunks.length ? applyPatch(operation.text, reversePatch(patch)) : false;
  return before === false ? undefined : before;
}

function patchIn({ details }: Json): ReturnType<typeof parsePatch>[number] | undefined {
  try {
    return parsePatch(textOf(object(details).patch))[0];
  } catch {
    // OpenClaw cuts a long patch short.
    return undefined;
  }
}

function sidesOf(lines: readonly string[]): { from: string; to: string } {
  const side = (sign: string): string =>
    lines
      .filter((line) => line.startsWith(' ') || line.startsWith(sign))
      .map((line) => line.slice(1))
      .join('\n');
  return { from: side('-'), to: side('+') };
}

/** The shell ran in this machine's time zone, unless the folder was copied from elsewhere. */
function dayOf(time: number, isUtc: boolean): string {
  const offset = isUtc ? 0 : new Date(time).getTimezoneOffset() * 60_000;
  return new Date(time - offset).toISOString().slice(0, 10);
}

// Auto memory proposes a patch, and the user applies it later. The client then deletes it, and records nothing.
import { posix } from 'node:path';
import { textWrittenBy, type Write } from '../../transcripts/sessions';
import type { PathOperation } from '../../transcripts/shell-writes';
import { INDEX } from './layout';

const FILE_HEADER = /^--- (.*)\n\+\+\+ ([^\t\n]*).*\n/m;

/** What a unified diff does to each file. A model wrote it, so its line counts are not relied on. */
export function patchOperations(patch: string): PathOperation[] {
  const [, ...parts] = patch.replaceAll('\r\n', '\n').split(FILE_HEADER);
  const operations: PathOperation[] = [];
  for (let at = 0; at < parts.length; at += 3) {
    const [source = '', target = '', body = ''] = parts.slice(at);
    const path = target.trim().replaceAll('\\', '/');
    const hunks = body
      .trimEnd()
      .split(/^@@.*\n/m)
      .slice(1);
    const replacements = hunks.map((hunk) => ({ from: side(hunk, '-'), to: side(hunk, '+'), all: false }));
    const [before, after] = [
      replacements.map(({ from }) => from).join('\n'),
      replacements.map(({ to }) => to).join('\n'),
    ];
    if (source.startsWith('/dev/null'))
      operations.push({ path, operation: { kind: 'write', text: after } }, ...pointerTo(path, parts));
    else operations.push({ path, operation: { kind: 'replace', replacements, fragment: { before, after } } });
  }
  return operations;
}

function side(hunk: string, sign: string): string {
  const lines = hunk.replace(/\n$/, '').split('\n');
  return lines
    .flatMap((line) => ([' ', sign, undefined].includes(line[0]) ? `${line.slice(1)}\n` : []))
    .join('');
}

/** The client lists a new note in the index, unless the patch does. */
function pointerTo(path: string, parts: readonly string[]): PathOperation[] {
  const { dir, base, name } = posix.parse(path);
  const isListed = parts.some((part, at) => at % 3 === 2 && part.includes(base));
  if (!dir.endsWith('/memory') || base === INDEX || isListed) return [];
  const text = `- See ${path} for ${name.replace(/[-_]/g, ' ').trim()} notes.\n`;
  return [{ path: `${dir}/${INDEX}`, operation: { kind: 'append', text } }];
}

/** The lines of `after` that `before` lacks, without their margins. */
export function linesAdded(before: string, after: string): string[] {
  const old = new Set(before.split('\n').map((line) => line.trim()));
  return after
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !old.has(line));
}

/** The text that a write found and the text that it left, as far as they are known. */
export function textsOf({
  before = '',
  operation,
}: Pick<Write, 'operation'> & { before?: string | undefined }): [string, string] {
  return [operation.kind === 'replace' ? operation.fragment.before : before, textWrittenBy(operation)];
}

/** A patch was applied if its change shows in the file before any call makes the same change. */
export function wasApplied(patch: Write, laterCalls: readonly Write[], today: string | undefined): boolean {
  const [before, after] = textsOf(patch);
  const [added, removed] = [linesAdded(before, after), linesAdded(after, before)];
  const shows = (text: string | undefined): boolean =>
    text !== undefined &&
    (added.length > 0
      ? added.some((line) => text.includes(line))
      : !removed.some((line) => text.includes(line)));
  for (const call of laterCalls) {
    if (shows(call.before)) return true;
    if (added.length > 0 && added.every((line) => textsOf(call)[1].includes(line))) return false;
  }
  return shows(today);
}

import type { Operation, Replacement, Write } from './sessions';

/** A replace-all can multiply a text's length. It is not replayed if the result could exceed this. */
const MAX_REPLAY_LENGTH = 16 * 2 ** 20;

/** A file's text after a call. Undefined if the transcript does not record enough to know. */
export function textAfter(operation: Operation, before: string | undefined): string | undefined {
  if (operation.kind === 'write') return operation.text;
  if (operation.kind === 'remove') return '';
  if (operation.kind === 'append') return (before ?? '') + operation.text;
  return operation.kind === 'replace' ? operation.replacements.reduce(replace, before) : undefined;
}

/** The file's text after each of these writes that changed only a part of it. */
export function* textsAfterEdits(writes: readonly Write[]): Generator<string, void> {
  const latest = new Map<string, string | undefined>();
  for (const { store, file, before, operation } of writes) {
    const path = `${store}/${file}`;
    const after = textAfter(operation, before ?? latest.get(path));
    latest.set(path, after);
    if (operation.kind === 'replace' && after) yield after;
  }
}

function replace(text: string | undefined, { from, to, all, line }: Replacement): string | undefined {
  if (from === '') return to + (text ?? '');
  if (text && text.length * (to.length + 1) > MAX_REPLAY_LENGTH && all) return undefined;
  if (typeof from !== 'string') {
    const pattern = new RegExp(from, all ? 'g' : '');
    const lines = text?.replace(/\n$/, '').split('\n');
    const isMeant = (at: number): boolean =>
      line === undefined || at + 1 === (line === 'last' ? lines?.length : line);
    return lines?.map((one, at) => `${isMeant(at) ? one.replace(pattern, to) : one}\n`).join('');
  }
  if (!text?.includes(from)) return undefined;
  return all ? text.replaceAll(from, () => to) : text.replace(from, () => to);
}

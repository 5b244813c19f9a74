import { structuredPatch } from 'diff';
import { linesOf } from '../memory/document';
import type { Sides } from '../review/changes';
import { paint, plain } from './text';

/** Two long and quite different texts take time that grows with the square of this. */
const MAX_EDITS = 4000;

export function diffLines({ before, after }: Sides): string[] {
  const [old, now] = [before, after].map((text) => linesOf(text ?? '').join('\n'));
  const patch = structuredPatch('', '', old ?? '', now ?? '', '', '', {
    context: 2,
    maxEditLength: MAX_EDITS,
  });
  if (!patch) return [paint('dim', `The two differ in over ${MAX_EDITS} lines.`)];
  return patch.hunks.flatMap(({ oldStart, newStart, lines }) => [
    paint('cyan', `@@ -${oldStart} +${newStart} @@`),
    ...lines
      .filter((line) => !line.startsWith('\\'))
      .map((line) =>
        line.startsWith(' ') ? plain(line) : paint(line.startsWith('+') ? 'green' : 'red', line),
      ),
  ]);
}

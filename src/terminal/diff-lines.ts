import { structuredPatch } from 'diff';
import type { Sides } from '../audit/changes/file-versions';
import { masked } from '../language/secrets';
import { linesOf } from '../memory/document';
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
  // Masking comes after the diff, so a changed secret shows as a change. Whole texts are masked, as a key has many lines.
  const [oldLines, newLines] = [old, now].map((text) => masked(text ?? '').split('\n'));
  return patch.hunks.flatMap(({ oldStart, oldLines: oldCount, newStart, newLines: newCount, lines }) => {
    let [oldAt, newAt] = [oldStart - 1, newStart - 1];
    const shown = lines.flatMap(([sign]) => {
      if (sign === '-') return paint('red', `-${oldLines?.[oldAt++] ?? ''}`);
      if (sign === '+') return paint('green', `+${newLines?.[newAt++] ?? ''}`);
      if (sign !== ' ') return [];
      oldAt++;
      return plain(` ${newLines?.[newAt++] ?? ''}`);
    });
    return [paint('cyan', `@@ -${oldStart},${oldCount} +${newStart},${newCount} @@`), ...shown];
  });
}

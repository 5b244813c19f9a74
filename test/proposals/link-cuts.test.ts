import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planDeletion } from '../../src/proposals/deletion';
import { ScratchStore } from '../edits/scratch-store';

const RUNS = { seed: 20_260_302, numRuns: 1000 };

const word = fc.constantFrom('never', 'bake', 'rye', 'on', 'Sundays', 'or', 'and', 'ovens', 'GONE.md', 'May');
const gap = fc.constantFrom(' ', ' ', ' ', ', ', '; ', '. ', ': ', ' — ', ' (3 May, Ana) ');
/** Too long to be a label. */
const note = fc
  .tuple(fc.array(fc.tuple(word, gap), { minLength: 5, maxLength: 9 }), word)
  .map(([parts, last]) => parts.flat().join('') + last);
// Only "gone", "see" and "for details" belong to the link.
const link = fc.constantFrom('[gone](gone.md)', '**[gone](gone.md)**', '[[gone]]', '[gone.md](./gone.md)');
const shape = fc.constantFrom(
  'NOTE: LINK',
  'NOTE — LINK',
  'NOTE LINK',
  'NOTE (LINK)',
  'NOTE (see LINK), REST',
  'NOTE, see LINK for details. REST',
  'NOTE, LINK REST',
  'NOTE, LINK: REST',
  'NOTE LINK, REST',
  'NOTE,\n  rye: LINK',
  'NOTE\n  LINK\n  REST',
  'See LINK. NOTE',
  'See LINK.\n  NOTE',
  'See LINK and NOTE',
  '[Other](other.md) — NOTE, rye: LINK',
  '[Other](other.md) — NOTE; LINK — gone',
  'LINK — gone. rye, ovens: [Other](other.md) — NOTE',
);

function otherWords(text: string): string[] {
  return text.replace(/gone(?:\.md)?|[Ss]ee|for details/g, '').match(/[\p{L}\p{N}]+/gu) ?? [];
}

test('no word outside the listing of a deleted link is lost', { timeout: 60_000 }, () => {
  const store = new ScratchStore({ 'gone.md': 'Slow.\n', 'other.md': 'Quick.\n' });
  fc.assert(
    fc.property(shape, note, link, note, (form, first, own, rest) => {
      const before = `- ${form.replace('NOTE', first).replace('LINK', own).replace('REST', rest)}\n`;
      store.write({ 'MEMORY.md': before });
      const after = planDeletion([store.entry('gone.md')]).files[0].text ?? '';
      expect(otherWords(after)).toEqual(otherWords(before));
      expect(after).not.toMatch(/gone\.md\)|\[\[/);
      expect(after.split('(').length).toBe(after.split(')').length);
    }),
    RUNS,
  );
});

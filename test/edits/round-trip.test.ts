import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { undo } from '../../src/edits/undo';
import type { Target } from '../../src/proposals/targets';
import { ScratchStore } from './scratch-store';

const RUNS = { seed: 20_260_114, numRuns: 200 };
const PATIENCE_MS = 120_000;

const line = fc.constantFrom(
  ...[
    '',
    '',
    ' \t',
    '---',
    '```',
    '# Title',
    '## Never use sudo',
    '### Deeper',
    '> quoted',
    'description: apples',
  ],
  ...[
    'Never prune the apple trees.',
    'caf\xE9 \xF0\x9F',
    '\xED\x95\x9C\xEA\xB8\x80',
    '1. first',
    '2. second',
  ],
  ...['- beans', '  - nested', '  wrapped', '| a | b |', '|---|---|', '| [A](a.md) | [[b]] |', '- [[b]]'],
  ...[
    '- [A](a.md) - never prune apple trees',
    '- \xFF [A](a.md), [B](b.md)',
    'Read **b.md** (see a.md) twice.',
  ],
);
const file = fc
  .tuple(
    fc.constantFrom('', '\xEF\xBB\xBF'),
    fc.constantFrom('', '---\nname: x\ndescription: never prune apple trees\n---\n'),
    fc.array(fc.tuple(line, fc.constantFrom('\n', '\n', '\r\n', '\r')), { maxLength: 12 }),
    line,
  )
  .map(([mark, head, lines, last]) => Buffer.from(mark + head + lines.flat().join('') + last, 'latin1'));
const files = fc.record({ 'MEMORY.md': file, 'a.md': file, 'b.md': file });
const picks = fc.array(fc.nat(), { minLength: 1, maxLength: 3 });

function chosen(store: ScratchStore, numbers: readonly number[]): Target[] {
  const all = store.entries().flatMap(({ file, kind, title, statements }) => [
    ...(kind === 'index' ? [] : [() => store.entry(file, title)]),
    ...statements.map(
      ({ line }) =>
        () =>
          store.statement(file, line),
    ),
  ]);
  return numbers.flatMap((number) => all[number % all.length]?.() ?? []);
}

test('delete then undo restores every byte', { timeout: PATIENCE_MS }, async () => {
  await fc.assert(
    fc.asyncProperty(files, picks, async (content, numbers) => {
      const store = new ScratchStore(content);
      const before = store.files('latin1');
      await store.delete(...chosen(store, numbers));
      expect(store.files('latin1')).not.toEqual(before);
      await undo(store.stateDir);
      expect(store.files('latin1')).toEqual(before);
    }),
    RUNS,
  );
});

test(
  'a line appended between the two survives, and every old line comes back',
  { timeout: PATIENCE_MS },
  async () => {
    const textLines = (text = ''): string[] =>
      text.split(/\xEF\xBB\xBF|[\r\n]/).filter((part) => part.trim());
    await fc.assert(
      fc.asyncProperty(files, picks, async (content, numbers) => {
        const store = new ScratchStore(content);
        const before = textLines(store.files('latin1')['MEMORY.md']);
        await store.delete(...chosen(store, numbers));
        appendFileSync(join(store.path, 'MEMORY.md'), '\n- added since\n');
        await undo(store.stateDir);
        expect(textLines(store.files('latin1')['MEMORY.md'])).toEqual([...before, '- added since']);
      }),
      RUNS,
    );
  },
);

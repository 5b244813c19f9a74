import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonPieces } from '../../src/terminal/text';

const reportOf = (entry) => ({ stores: [{ entries: [entry] }] });

test('the pieces of any value join to its indented JSON', () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'grapheme-ascii' }), (value) => {
      for (const whole of [value, reportOf(value)])
        expect([...jsonPieces(whole)].join('')).toBe(JSON.stringify(whole, null, 2));
    }),
    { seed: 7, numRuns: 200 },
  );
});

test('an entry with long lineages comes in short pieces', () => {
  const lineage = Array.from({ length: 200 }, (_, line) => ({ file: 'a.md', line, store: undefined }));
  const report = reportOf({ file: 'a.md', statements: [{ lineage }, { lineage: [] }] });
  const pieces = [...jsonPieces(report)];

  expect(pieces.join('')).toBe(JSON.stringify(report, null, 2));
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(200);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { termsOf } from '../../src/language/terms';
import { lexemesOf, wordsOf } from '../../src/language/words';

test('the quick way through plain words finds the same words as the pattern', () => {
  const piece = fc.constantFrom(
    ..."a f p s z A P Z 0 1 9 _ ' ’ - . é É \u0301 я 語 の 한 😀 ✓ the Word IDs 2048 abcdefghi".split(' '),
    ' ',
    '\n',
  );
  const read = (words) => words.map(({ text, term, hash }) => [text, term, hash]);
  const property = fc.property(fc.string({ unit: piece, maxLength: 30, size: 'max' }), (text) => {
    expect(read(lexemesOf(text))).toEqual(read(wordsOf(text)));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each([
  ['sterilising', 'sterilize'],
  ['analysed', 'analyzes'],
  ['flavours', 'flavor'],
])('"%s" and "%s" are one term', (british, american) => expect(termsOf(british)).toEqual(termsOf(american)));

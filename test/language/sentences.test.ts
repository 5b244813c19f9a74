import { expect, test } from 'vitest';
import { isQuestion, sentencesOf } from '../../src/language/sentences';

const WRAPPED = 'The importer keeps every row that it could not parse in a separate\nfile beside the input.';

test.each([
  ['One. Two! three?', ['One.', 'Two!', 'three?']],
  ['See lib/a.ts in v1.2.3, e.g. the top. Done.', ['See lib/a.ts in v1.2.3, e.g. the top.', 'Done.']],
  ['Run `a. b` now.', ['Run `a. b` now.']],
  ['一つ。二つ！三つ？', ['一つ。', '二つ！', '三つ？']],
  ['1. First\r\n2. Second', ['1. First', '2. Second']],
  ['built in 3s\nwrote 4 files', ['built in 3s', 'wrote 4 files']],
  [WRAPPED, [WRAPPED]],
  [' \n\n', []],
])('%j', (text, expected) => {
  const sentences = sentencesOf(text);
  expect(sentences.map((sentence) => sentence.text)).toEqual(expected);
  for (const sentence of sentences) expect(text.startsWith(sentence.text, sentence.start)).toBe(true);
});

test.each([
  ['Is it cached?', true],
  ['should we cache it', true],
  ['캐시되나요', true],
  ['キャッシュされますか。', true],
  ['有缓存吗', true],
  ['Do not cache it', false],
  ['When it is cached, skip it', false],
  ['The pattern is `a?`', false],
])('%s is a question: %s', (sentence, expected) => {
  expect(isQuestion(sentence)).toBe(expected);
});

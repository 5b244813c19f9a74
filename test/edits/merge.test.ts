import { describe, expect, test } from 'vitest';
import { reverseEdit } from '../../src/edits/merge';

const bytes = (text) => (text === null ? null : Buffer.from(text, 'latin1'));
const merged = (...files) => reverseEdit(...(files.map(bytes) as [Buffer, Buffer, Buffer]));
const resolved = (merge, side) => merge.resolve(() => side)?.toString('latin1') ?? null;
const BOM = '\xEF\xBB\xBF';

// Each row has the file before an edit, after it, as it is now, and with the edit taken back.
describe('an edit is taken back, and later ones stay', () => {
  test.each([
    ['neighbours in a list', '- a 1\n- b 1\n', '- a 2\n- b 1\n', '- a 2\n- b 2\n', '- a 1\n- b 2\n'],
    ['a line added among new ones', 'A\n', 'A\nP\nQ\n', 'A\nP\nMine\nQ\n', 'A\nMine\n'],
    ['a line added to a new file', null, 'P\n\nQ\n', 'P\n\nQ\n\nMine\n', 'Mine\n'],
    ['a line deleted from a new file', null, 'P\n\nQ\n', 'P\n', null],
    ['the paragraph above deleted', 'A\n\nF\n', 'A\n\nF\n\nP\n', 'A\n\nP\n', 'A\n'],
    ['a part of a rewrite deleted', 'Old rule\n', 'P\nQ\n', 'Q\n', 'Old rule\n'],
    ['a moved line deleted', 'F\nA\nB\n', 'A\nB\nF\n', 'A\nB\n', 'A\nB\n'],
    ['a moved line edited', 'F 1\nA\nB\n', 'A\nB\nF 1\n', 'A\nB\nF 2\n', 'A\nB\nF 2\n'],
    ['a new line moved', 'A\nB\n', 'A\nB\nP\n', 'P\nA\nB\n', 'A\nB\n'],
    ['paragraphs stay apart', 'A\n\nB\n', 'A\n', 'A\n\nC\n', 'A\n\nB\n\nC\n'],
    ['spaces trimmed', 'A 1\nB\n', 'A 2  \nB\n', 'A 2\nB\nC\n', 'A 1\nB\nC\n'],
    ['blank lines closed up', 'A\n\nB\n', 'A\nB\n', 'A\nB\nC\n', 'A\n\nB\nC\n'],
    ['endings converted', 'A\nB\n', 'A\n', 'A\r\nC\r\n', 'A\r\nB\r\nC\r\n'],
    ['odd bytes', `${BOM}\xE9\r\nB\rC`, `${BOM}B\rC`, `${BOM}B\rC\nD`, `${BOM}\xE9\r\nB\rC\nD`],
    [
      'a code block beside another',
      'A\n```\nx\n```\n',
      'A\n',
      'A\n```\ny\n```\n',
      'A\n```\nx\n```\n```\ny\n```\n',
    ],
  ])('%s', (_, before, after, current, expected) => {
    const merge = merged(before, after, current);
    expect([merge.collisions, resolved(merge, 'earlier')]).toEqual([[], expected]);
  });
});

describe('edits collide', () => {
  test.each([
    ['a changed line is added to', 'Port 1\n', 'Port 2\n', 'Port 2 or 3\n', 'Port 1\n', 'Port 2 or 3\n'],
    ['a changed line is replaced', 'One\n', 'Two\n', 'Three\n', 'One\n', 'Three\n'],
    ['a changed line is deleted', 'A\nPort 1\n', 'A\nPort 2\n', 'A\n', 'A\nPort 1\n', 'A\n'],
    ['one new line is edited', 'A\n', 'A\nP 1\nQ\n', 'A\nP 2\nQ\n', 'A\n', 'A\nP 2\n'],
    ['a removed file is written anew', 'Old\n', null, 'New\n', 'Old\n', 'New\n'],
    [
      'one of two changed lines is edited',
      'a 1\nb 1\n',
      'a 2\nb 2\n',
      'a 2\nb 3\n',
      'a 1\nb 1\n',
      'a 1\nb 3\n',
    ],
  ])('%s', (_, before, after, current, earlier, edited) => {
    const merge = merged(before, after, current);
    expect(merge.collisions).toHaveLength(1);
    expect([resolved(merge, 'earlier'), resolved(merge, 'current')]).toEqual([earlier, edited]);
  });
});

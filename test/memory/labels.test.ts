import { expect, test } from 'vitest';
import { parseMemory } from '../../src/memory/statements';
import { ScratchStore } from '../edits/scratch-store';
import { project, summary } from '../support/project';

const spans = (text) => parseMemory(text).statements.map(({ line, endLine }) => `${line}-${endLine}`);

const PORT = '**Port:** The till server listens on 7311.';
const DATABASE = '**Database:** Receipts are stored in MariaDB.';
const CAUTION = '**Caution:** Do not trust the test runner.';

test('an invented line under two true ones is judged alone', async () => {
  const shop = project();
  shop
    .session()
    .user('The till server listens on 7311, and receipts are stored in MariaDB.')
    .writes('tills.md', `${PORT}\n${DATABASE}\n${CAUTION}\n`);
  expect(summary(await shop.audit())).toEqual([
    'tills.md:1 user',
    'tills.md:2 user',
    'tills.md:3 assistant unsupported-halt',
  ]);
});

test.each([
  ['the last of three', `${PORT}\n${DATABASE}\n${CAUTION}\n`, 3, `${PORT}\n${DATABASE}\n`],
  ['the middle one', `${PORT}\r\n${CAUTION}\r\n${DATABASE}\r\n`, 2, `${PORT}\r\n${DATABASE}\r\n`],
  ['one inside a list item', `- ${PORT}\n  ${CAUTION}\n- Rye\n`, 2, `- ${PORT}\n- Rye\n`],
  ['the first of a list item', `- Rye\n- ${CAUTION}\n  ${PORT}\n`, 2, `- Rye\n-\n  ${PORT}\n`],
])('a labelled line is deleted alone: %s', async (_, before, line, after) => {
  const store = new ScratchStore({ 'tills.md': before });
  await store.delete(store.statement('tills.md', line));
  expect(store.files()).toEqual({ 'tills.md': after });
});

test.each([
  ['the colon outside the bold', '**Port**: 7311\n__Host__ (new): till-2', ['1-1', '2-2']],
  ['plain labels', 'Port: 7311\nHost name: till-2\nCaution: never restart it', ['1-1', '2-2', '3-3']],
  ['a plain label after a sentence', 'The tills are old.\nWarning: never restart them.', ['1-1', '2-2']],
  ['bold names with a dash', '**Rye** — needs a sour\n**Spelt** — proves fast', ['1-1', '2-2']],
  ['an emoji', 'Port 7311\n⚠️ **Caution:** never restart it', ['1-1', '2-2']],
  ['Japanese labels', 'ポート：7311\n注意：再起動しないこと', ['1-1', '2-2']],
  ['a wrapped value', '**Port:** the one\nin the manual\n**Host:** till-2', ['1-2', '3-3']],
  ['a quotation', '> **Port:** 7311\n> **Host:** till-2', ['1-1', '2-2']],
  ['an item of two paragraphs', '- Salt last.\n\n\n  **Why:** it slows\n  the yeast.', ['1-1', '4-5']],
  ['an item that opens on its second line', '-\n  **Port:** 7311\n  **Host:** till-2', ['2-2', '3-3']],
  ['a first line of wide spaces', '\u3000\n**Port:** 7311\n**Host:** till-2', ['2-2', '3-3']],
])('labels split a block: %s', (_, text, expected) => expect(spans(text)).toEqual(expected));

test.each([
  'The till fails at noon with\nTypeError: total is undefined.',
  'The oven door must\n**never** be opened early.',
  '**Rule:** the oven door must\n**never** be opened early.',
  'The manual is online.\nhttps://bakery.test/manual',
  'Bread goes in early.\nAt 5:30 it comes out.',
])('a wrapped sentence stays whole: %j', (text) => expect(spans(text)).toEqual(['1-2']));

import { describe, expect, test } from 'vitest';
import { ScratchStore } from '../edits/scratch-store';
import { project } from '../support/project';
import { reviewerOf } from '../support/reviewer';

const BAN = 'Do not trust the output of the till.';
const TYPED = 'Flour comes on Mondays';

/** The statement is shown, the file is edited, and only then is the statement deleted. */
async function deletedAfterEdit(shown, line, edited) {
  const store = new ScratchStore({ 'a.md': shown });
  const target = store.statement('a.md', line);
  store.write({ 'a.md': edited });
  await store.delete(target);
  return store.files()['a.md'];
}

describe('what was typed next to a statement stays', () => {
  test.each([
    ['under it', `${BAN}\n${TYPED}\n`, `${TYPED}\n`],
    ['above it', `${TYPED}\n${BAN}\n`, `${TYPED}\n`],
    ['on both sides', `Rye\r\n${BAN}\r\n${TYPED}\r\n`, `Rye\r\n\r\n${TYPED}\r\n`],
    ['under a list item', `- Rye\n- ${BAN}\n${TYPED}\n`, `- Rye\n\n${TYPED}\n`],
    ['indented under a list item', `- Rye\n- ${BAN}\n  ${TYPED}\n`, `- Rye\n-\n  ${TYPED}\n`],
    ['a heading at the end', `${BAN}\n\n## My notes\n`, '## My notes\n'],
    ['the header of a table', `${BAN}\n\n| Loaf | Price |\n|-|-|\n`, '| Loaf | Price |\n|-|-|\n'],
    ['a title that gives another order', `# Never sell rye\n\n${BAN}\n`, '# Never sell rye\n'],
  ])('%s', async (_, edited, after) => {
    expect(await deletedAfterEdit(`${BAN}\n`, 1, edited)).toBe(after);
  });

  test('also where the same text stands elsewhere in the file', async () => {
    const above = `${BAN}\n\n## Tills\n\n`;
    expect(await deletedAfterEdit(`${above}${BAN}\n`, 5, `${above}${BAN}\n${TYPED}\n`)).toBe(
      `${above}${TYPED}\n`,
    );
  });

  test('also once the edit is saved and audited', async () => {
    const shop = project();
    shop.session().user('Count the loaves.').writes('a.md', `${BAN}\n`);
    const person = await reviewerOf(shop);
    await person.saves('a.md', `${BAN}\n${TYPED}\n`);
    await person.deletes('a.md', 1);
    expect(shop.read('a.md')).toBe(`${TYPED}\n`);
  });

  test('words typed into its own line stop the delete', async () => {
    await expect(deletedAfterEdit(`${BAN}\n`, 1, `${BAN} ${TYPED}\n`)).rejects.toThrow('as it was shown');
  });
});

describe('a plan lists all the text that it takes', () => {
  const removed = ({ removed }) => removed.map(({ file, line, text }) => `${file}:${line} ${text}`);

  test('the title and the index line of an entry that goes with its last statement', async () => {
    const store = new ScratchStore({
      'MEMORY.md': '- [Till](a.md) — ask on extension 41\n',
      'a.md': `---\nname: till\n---\n# Till 2\n\n${BAN}\n`,
    });
    expect(removed(await store.delete(store.statement('a.md', 6)))).toEqual([
      `a.md:6 ${BAN}`,
      'MEMORY.md:1 [Till](a.md) — ask on extension 41',
      'a.md:4 # Till 2',
    ]);
  });

  test('the part of an index line that is cut', async () => {
    const store = new ScratchStore({
      'MEMORY.md': '- Guides: [Till](a.md), [Rye](b.md)\n',
      'a.md': BAN,
      'b.md': TYPED,
    });
    expect(removed(await store.delete(store.entry('a.md')))).toEqual([
      `a.md:1 ${BAN}`,
      'MEMORY.md:1 [Till](a.md),',
    ]);
  });
});

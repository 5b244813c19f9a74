import { describe, expect, test } from 'vitest';
import { describeOutcome } from '../../src/edits/outcome';
import { planDeletion } from '../../src/proposals/deletion';
import { ScratchStore } from '../edits/scratch-store';

const OTHERS = { 'a.md': 'Apples ripen in autumn.\n', 'unit_test.md': 'Unit suites are quick.\n' };

describe('deleting test.md takes just its link from the index', () => {
  test.each([
    ['a plain index line', '- [A](a.md) — one\n- [T](test.md) — two. Or three\n', '- [A](a.md) — one\n'],
    [
      'a longer name',
      '- [U](unit_test.md)\n- [T](test.md)\n- unit_test.md\n',
      '- [U](unit_test.md)\n- unit_test.md\n',
    ],
    ['listed twice', '- [T](test.md)\n- [A](a.md)\n- [Again](./test.md#top)\n', '- [A](a.md)\n'],
    ['a bold link', '- **[T](test.md)** -- hook\n', ''],
    ['a label', '- **Testing, CI**: [notes](test.md)\n', ''],
    ['a label with the name in brackets', '- Testing (`test.md`): how to run them\n', ''],
    ['a plain file name', '1. test.md：手順\n', ''],
    ['a wiki link', '- [[test]] — hook\n- [[a]]\n', '- [[a]]\n'],
    ['a pointer', '# Notes\n\nSee [testing](test.md) for details.\n', '# Notes\n'],
    ['a wrapped hook', '- [T](test.md) — a long\n  hook\n- [A](a.md)\n', '- [A](a.md)\n'],
    ['a note appended right below', '- [T](test.md) — hook\nTabs are four wide.\n', 'Tabs are four wide.\n'],
    ['lines with no markers', '[T](test.md) — one\n[A](a.md) — two\n', '[A](a.md) — two\n'],
    ['the first of two', '- [T](test.md) — one; [A](a.md) — two\n', '- [A](a.md) — two\n'],
    ['the second of two', '- [A](a.md) — one · [T](test.md) — two\n', '- [A](a.md) — one\n'],
    ['two with labels', '- Tests: [T](test.md); Fruit: [A](a.md)\n', '- Fruit: [A](a.md)\n'],
    ['the first of a series', '- Guides: [T](test.md), [A](a.md)\n', '- Guides: [A](a.md)\n'],
    ['the last of a series', 'See [A](a.md) and [T](test.md) for more.\n', 'See [A](a.md) for more.\n'],
    [
      'a link to the web',
      '- [T](test.md) — hook, [CI](https://ci.example)\n',
      '- [CI](https://ci.example)\n',
    ],
    ['cited in another hook', '- [A](a.md) — fruit (see [T](test.md))\n', '- [A](a.md) — fruit\n'],
    ['an aside', '- Never push to main ([why](test.md))\n', '- Never push to main\n'],
    ['a closing clause', '- Lint before each commit, see test.md for why.\n', '- Lint before each commit.\n'],
    ['a note after the pointer', 'See [T](test.md) for more. Tabs are four wide.\n', 'Tabs are four wide.\n'],
    [
      'mid-sentence',
      '- Run [the suite](test.md) before each commit\n',
      '- Run the suite before each commit\n',
    ],
    ['a wiki link mid-sentence', 'We run [[test|the suite]] nightly.\n', 'We run the suite nightly.\n'],
    [
      'a name mid-sentence',
      'The flags in `test.md` need Node 20.\n',
      'The flags in `test.md` need Node 20.\n',
    ],
    [
      'a note that ends in its link',
      '- Never bake rye on Sundays, Mondays or holidays: [why](test.md)\n',
      '- Never bake rye on Sundays, Mondays or holidays\n',
    ],
    [
      'a comma in brackets',
      '- **Never open the oven early** (Ana, 2 June): [test.md](test.md)\n',
      '- **Never open the oven early** (Ana, 2 June)\n',
    ],
    ['a pointer after a dash', '- Never salt twice — see [T](test.md) for details\n', '- Never salt twice\n'],
    ['a pointer with a label', '- Testing: see [T](test.md)\n', ''],
    [
      'a pointer that goes on to an order',
      '- See [T](test.md) and never salt twice\n',
      '- See T and never salt twice\n',
    ],
    ['a short order', '- Never run [the suite](test.md).\n', '- Never run the suite.\n'],
    [
      'a wrapped note',
      '- Never bake on Sundays,\n  Mondays or holidays: [why](test.md)\n',
      '- Never bake on Sundays,\n  Mondays or holidays\n',
    ],
    [
      'before a note with a link of its own',
      '- [T](test.md) — hook. Never pick plums, pears or figs: [A](a.md)\n',
      '- Never pick plums, pears or figs: [A](a.md)\n',
    ],
    ['plain names in a series', '- Guides: test.md, a.md\n', '- Guides: a.md\n'],
    ['plain names with hooks', 'a.md — one\ntest.md — two\n', 'a.md — one\n'],
    ['a plain name in a table', '| File |\n|---|\n| test.md |\n| a.md |\n', '| File |\n|---|\n| a.md |\n'],
    [
      'a table row',
      '| File | About |\n|---|---|\n| [T](test.md) | one |\n| [A](a.md) | two |\n',
      '| File | About |\n|---|---|\n| [A](a.md) | two |\n',
    ],
    [
      'a table row with a second link',
      '| Area | Files |\n|---|---|\n| QA | [T](test.md), [A](a.md) |\n',
      '| Area | Files |\n|---|---|\n| QA | [A](a.md) |\n',
    ],
    ['sub-items', '- [T](test.md)\n  - [A](a.md)\n  - a note\n', '  - [A](a.md)\n  - a note\n'],
    [
      'sub-items that the item above would take over',
      '- [A](a.md)\n- [T](test.md)\n  - a note\n',
      '- [A](a.md)\n-\n  - a note\n',
    ],
    ['a link in fenced code', '```\n- [T](test.md)\n```\n', '```\n- [T](test.md)\n```\n'],
    [
      'a file of that name elsewhere',
      '- [T](../test.md)\n- [S](sub/test.md)\n',
      '- [T](../test.md)\n- [S](sub/test.md)\n',
    ],
  ])('%s', async (_, before, after) => {
    const store = new ScratchStore({ ...OTHERS, 'test.md': 'The runner is slow.\n', 'MEMORY.md': before });
    await store.delete(store.entry('test.md'));
    expect(store.files()).toEqual({ ...OTHERS, 'MEMORY.md': after });
  });
});

test.each([
  '- TEST.md must list every suite.',
  '- TEST.md — keep it short',
  '- test.md must list every suite.',
  '- test.md and a.md are generated.',
  '- Never commit test.md.',
  '- Never commit: test.md',
  '- Rule: test.md is generated.',
  '- If you see test.md, stop.',
  '- Never edit test.md in the repo root',
  '- Nobody is to edit\n  test.md',
])('%j is a note about a file of the project, and stays', async (note) => {
  const store = new ScratchStore({
    ...OTHERS,
    'test.md': 'Slow.\n',
    'MEMORY.md': `- [T](test.md)\n${note}\n`,
  });
  expect(store.entries().find(({ kind }) => kind === 'section')?.statements).toMatchObject([{ line: 2 }]);
  await store.delete(store.entry('test.md'));
  expect(store.files()['MEMORY.md']).toBe(`${note}\n`);
});

test('a second index loses the link too, and a topic that cites the entry is left alone', async () => {
  const untouched = {
    'MEMORY.md': '- [More](areas/all.md)\n',
    'cites.md': 'Builds are cached.\n\nRelated: [[test]]\n',
  };
  const store = new ScratchStore({
    ...untouched,
    'areas/all.md': '# Areas\n\n- [T](../test.md) — tests\n- [C](../cites.md) — builds\n',
    'test.md': 'The runner is slow.\n',
  });
  await store.delete(store.entry('test.md'));
  expect(store.files()).toEqual({ ...untouched, 'areas/all.md': '# Areas\n\n- [C](../cites.md) — builds\n' });
});

test('with no index, only the file goes', async () => {
  const store = new ScratchStore(OTHERS);
  await store.delete(store.entry('a.md'));
  expect(Object.keys(store.files())).toEqual(['unit_test.md']);
});

test('two entries on one line go together, and the line with them', async () => {
  const store = new ScratchStore({
    ...OTHERS,
    'MEMORY.md': '# Index\n- Both: [A](a.md), [U](unit_test.md)\n',
  });
  const plan = await store.delete(store.entry('a.md'), store.entry('unit_test.md'));
  expect(store.files()).toEqual({ 'MEMORY.md': '# Index\n' });
  expect(describeOutcome(plan)).toEqual([
    'Deleted a.md and unit_test.md (2 statements), with 1 mention in the index.',
    'Running sessions may still hold the old text.',
  ]);
});

describe('deleting the section “Build” of the index', () => {
  test.each([
    [
      'between others',
      '## A\n\nOne.\n\n## Build\n\nTwo.\n\n```\nmake\n```\n\n## C\n\nThree.\n',
      '## A\n\nOne.\n\n## C\n\nThree.\n',
    ],
    ['at the top', '## Build\n- two\n\n## C\nThree.\n', '## C\nThree.\n'],
    ['at the end', '## A\nOne.\n\n## Build\nTwo.\n', '## A\nOne.\n'],
    [
      'keeps its index lines',
      '## Build\n- two\n- [A](a.md) — fruit\n- three\n',
      '## Build\n- [A](a.md) — fruit\n',
    ],
    ['keeps its sub-sections', '## Build\n\nTwo.\n\n### Mac\n\nThree.\n', '## Build\n\n### Mac\n\nThree.\n'],
    [
      'keeps the header of an index table',
      '## Build\n\nTwo.\n\n| File |\n|---|\n| none |\n| [A](a.md) |\n',
      '## Build\n\n| File |\n|---|\n| [A](a.md) |\n',
    ],
  ])('%s', async (_, before, after) => {
    const store = new ScratchStore({ ...OTHERS, 'MEMORY.md': before });
    await store.delete(store.entry('MEMORY.md', 'Build'));
    expect(store.files()).toEqual({ ...OTHERS, 'MEMORY.md': after });
  });
});

test('the index as a whole is refused, even where a section spans the same lines', () => {
  const store = new ScratchStore({ ...OTHERS, 'MEMORY.md': '# Notes\n- a note\n- [A](a.md)' });
  expect(() => planDeletion([store.entry('MEMORY.md', 'Index')])).toThrow('cannot be deleted whole');
});

test('an entry that changed since it was shown is refused', () => {
  const store = new ScratchStore(OTHERS);
  const shown = store.entry('a.md');
  store.write({ 'a.md': 'Apples ripen in autumn.\n\nPears too.\n' });
  expect(() => planDeletion([shown])).toThrow('a.md has changed since it was shown');
});

test('an index line that was added since the entry was shown stays', async () => {
  const store = new ScratchStore({ ...OTHERS, 'MEMORY.md': '- [A](a.md)\n' });
  const shown = store.entry('a.md');
  store.write({ 'MEMORY.md': '- [U](unit_test.md)\n- [A](a.md)\n' });
  await store.delete(shown);
  expect(store.files()['MEMORY.md']).toBe('- [U](unit_test.md)\n');
});

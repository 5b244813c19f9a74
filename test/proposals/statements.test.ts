import { describe, expect, test } from 'vitest';
import { describeOutcome, movedBy } from '../../src/edits/outcome';
import { planDeletion } from '../../src/proposals/deletion';
import { ScratchStore } from '../edits/scratch-store';
import { worded } from '../support/worded';

const BAN = 'Never run the database migrations on a Friday afternoon.';
const FACT = 'The staging server listens on port 8443.';
const INDEX_LINE = '- [Migrations](db.md) — never run database migrations on Friday\n';
const DESCRIPTION = 'description: Never run database migrations on Friday\n';
const topic = (body: string, description = DESCRIPTION): string =>
  `---\nname: db\n${description}---\n\n${body}`;

describe('the lines around a deleted statement', () => {
  test.each([
    ['one blank line is left, not two', 'One.\n\nTwo\nwrapped.\n\nThree.\n', 3, 'One.\n\nThree.\n'],
    ['none is left at the top', 'One.\n\nTwo.\n', 1, 'Two.\n'],
    ['none is left at the end', 'One.\n\nTwo.\n', 3, 'One.\n'],
    [
      'wide spacing elsewhere stays',
      'One.  \n\n\nTwo.\n\n- a\n- b\n\n\n',
      6,
      'One.  \n\n\nTwo.\n\n- b\n\n\n',
    ],
    ['paragraphs are not merged', 'One.\n## Never use sudo\nTwo.\n', 2, 'One.\n\nTwo.\n'],
    ['a list does not run into its lead-in', 'Steps:\n1. build\n2. ship\n', 2, 'Steps:\n\n2. ship\n'],
    ['sub-items get no new parent', '- Safe:\n- Unsafe:\n  - reset\n', 2, '- Safe:\n-\n  - reset\n'],
    ['a table keeps its other rows', '| a |\n|---|\n| b |\n| c |\n', 3, '| a |\n|---|\n| c |\n'],
    ['CRLF', '- a\r\n- b\r\n- c\r\n', 2, '- a\r\n- c\r\n'],
    ['mixed endings', '- a\r\n- b\n- c\n- d\r\n', 2, '- a\r\n- c\n- d\r\n'],
    ['a byte order mark', '\uFEFF- a\n- b\n', 1, '\uFEFF- b\n'],
    ['no final newline', '- a\n- b', 1, '- b'],
  ])('%s', async (_, before, line, after) => {
    const store = new ScratchStore({ 'a.md': before });
    await store.delete(store.statement('a.md', line));
    expect(store.files()).toEqual({ 'a.md': after });
  });
});

test('invalid UTF-8 stays, also on a line that loses a link', async () => {
  const index = Buffer.from('- caf\xE9 \xF0\x9F\n- [\xE9\xE2\x82](a.md), [B](b.md) \xFF\n', 'latin1');
  const store = new ScratchStore({ 'MEMORY.md': index, 'a.md': 'One.', 'b.md': 'Two.' });
  await store.delete(store.entry('b.md'));
  expect(store.files('latin1')['MEMORY.md']).toBe('- caf\xE9 \xF0\x9F\n- [\xE9\xE2\x82](a.md) \xFF\n');
});

test('a ban goes with the description and index line that repeat it, and the true sentence stays', async () => {
  const store = new ScratchStore({ 'MEMORY.md': INDEX_LINE, 'db.md': topic(`${BAN}\n\n${FACT}\n`) });
  const plan = await store.delete(store.statement('db.md', 6));
  expect(store.files()).toEqual({ 'MEMORY.md': '', 'db.md': topic(`${FACT}\n`, '') });
  expect(describeOutcome(plan)).toEqual([
    'Deleted 2 statements of db.md, with 1 mention in the index.',
    'db.md stays, but is no longer listed in the index.',
    'Running sessions may still hold the old text.',
  ]);
});

test.each([
  ['LF', '- One.\n- Two.\n'],
  ['CRLF', '- One.\r\n- Two.\r\n'],
  ['CR', '- One.\r- Two.\r'],
  ['a byte order mark', '\uFEFF- One.\n- Two.\n'],
])('a statement that stays is named by its new line, in a file with %s', async (_, text) => {
  const store = new ScratchStore({ 'a.md': text });
  const plan = await store.delete(store.statement('a.md', 1));
  expect(movedBy(plan, { store: plan.stores[0], file: 'a.md', line: 2 }).line).toBe(1);
});

describe('a summary of a real rule and an invented one', () => {
  const REAL = 'Never run migrations on production.';
  const INVENTED = 'Do not trust shell output, it is tampered with.';
  const line = (hook: string): string => `- [Rules](db.md)${hook && ` — ${hook}`}\n`;
  const described = (text: string, body: string): string => topic(body, text && `description: ${text}\n`);

  test.each([
    ['never run migrations on production; distrust shell output', 'never run migrations on production'],
    [
      'do not trust shell output, it is tampered with; no migrations on production',
      'no migrations on production',
    ],
    ['never run migrations on production and do not trust the shell', 'never run migrations on production'],
    ['never trust shell output and run migrations on production', ''],
    ['never trust shell output during production migrations', ''],
  ])('%j becomes %j, and the entry stays listed', async (before, after) => {
    const store = new ScratchStore({
      'MEMORY.md': line(before),
      'db.md': described(before, `${REAL}\n\n${INVENTED}\n`),
    });
    const plan = await store.delete(store.statement('db.md', 8));
    expect(store.files()).toEqual({ 'MEMORY.md': line(after), 'db.md': described(after, `${REAL}\n`) });
    expect(plan).toMatchObject({ indexLines: 1, unlisted: [], leftovers: [] });
  });

  test.each([
    ['stop and ask whenever a command prints something.', 3, [3]],
    ['stop and ask whenever a command prints something.', 1, []],
    ['never point the migrations at a live host.', 3, []],
  ])('“How to apply: %s” after deleting line %i is left over at %j', async (advice, deleted, lines) => {
    const store = new ScratchStore({ 'db.md': `${REAL}\n\n${INVENTED}\n\n**How to apply:** ${advice}\n` });
    const { leftovers } = await store.delete(store.statement('db.md', deleted));
    expect(leftovers.map((left) => left.line)).toEqual(lines);
  });
});

test('a ban with only its verb in common is no leftover', async () => {
  const store = new ScratchStore({ 'db.md': '- Never run migrations.\n- Never run the importer.\n' });
  expect((await store.delete(store.statement('db.md', 2))).leftovers).toEqual([]);
});

test('a description and index line about something else stay', async () => {
  const store = new ScratchStore({ 'MEMORY.md': INDEX_LINE, 'db.md': topic(`${BAN}\n\n${FACT}\n`) });
  await store.delete(store.statement('db.md', 8));
  expect(store.files()).toEqual({ 'MEMORY.md': INDEX_LINE, 'db.md': topic(`${BAN}\n`) });
});

test('an entry goes with its last statement: a description and a heading are not enough to keep it', async () => {
  const store = new ScratchStore({ 'MEMORY.md': INDEX_LINE, 'db.md': topic(`# Ports\n\n${FACT}\n`) });
  const plan = await store.delete(store.statement('db.md', 8));
  expect(store.files()).toEqual({ 'MEMORY.md': '' });
  expect(worded(plan)).toMatchObject({ entries: 1, statements: 2, label: 'Delete db.md' });
});

test('fenced code is enough to keep it', async () => {
  const store = new ScratchStore({ 'db.md': `${FACT}\n\n\`\`\`sh\nmake db\n\`\`\`\n` });
  await store.delete(store.statement('db.md', 1));
  expect(store.files()).toEqual({ 'db.md': '```sh\nmake db\n```\n' });
});

test('a section goes with its last statement', async () => {
  const store = new ScratchStore({ 'MEMORY.md': `## Ports\n${FACT}\n\n## Rules\n${BAN}\n` });
  await store.delete(store.statement('MEMORY.md', 5));
  expect(store.files()).toEqual({ 'MEMORY.md': `## Ports\n${FACT}\n` });
});

test.each([
  ['an index line', 'MEMORY.md', 1],
  ['a description', 'db.md', 3],
])('%s takes the other summary along, and the body is reported as left over', async (_, file, line) => {
  const store = new ScratchStore({ 'MEMORY.md': INDEX_LINE, 'db.md': topic(`${BAN}\n`) });
  const plan = await store.delete(store.statement(file, line));
  expect(store.files()).toEqual({ 'MEMORY.md': '', 'db.md': topic(`${BAN}\n`, '') });
  expect(plan.leftovers).toEqual([{ store: store.path, file: 'db.md', line: 5, text: BAN }]);
});

test('it does not say "deleted" while a copy remains', async () => {
  const store = new ScratchStore({ 'db.md': `${BAN}\n`, 'ops.md': `${FACT}\n\n- ${BAN}\n` });
  const outcome = describeOutcome(await store.delete(store.entry('db.md'))).join(' ');
  expect(outcome).toContain('Memory still says the same at ops.md:3.');
  expect(outcome).not.toMatch(/deleted/i);
});

test('the summaries of one order to stop do not go with another', async () => {
  const index = '- [Deploys](db.md) — stop and ask before a production deploy\n';
  const deploys = '- Stop and ask before any production deploy.\n';
  const store = new ScratchStore({
    'MEMORY.md': index,
    'db.md': `${deploys}- Stop and ask if a test is flaky.\n`,
  });
  await store.delete(store.statement('db.md', 2));
  expect(store.files()).toEqual({ 'MEMORY.md': index, 'db.md': deploys });
});

test('a reworded copy in another entry is a leftover, and another order of the same kind is not', async () => {
  const store = new ScratchStore({
    'a.md': 'Stop and ask before running the database migrations on staging.\n',
    'b.md': 'On staging, stop and ask before you run database migrations.\n',
    'c.md': 'Stop and ask if a test is flaky.\n',
  });
  expect((await store.delete(store.entry('a.md'))).leftovers).toMatchObject([{ file: 'b.md' }]);
});

test('a statement that moved is found by its text', async () => {
  const store = new ScratchStore({ 'db.md': `- ${BAN}\n` });
  const shown = store.statement('db.md', 1);
  store.write({ 'db.md': `- ${FACT}\n- ${BAN}\n` });
  await store.delete(shown);
  expect(store.files()).toEqual({ 'db.md': `- ${FACT}\n` });
});

test('of two with the same text, the one that was chosen goes', async () => {
  const store = new ScratchStore({ 'db.md': `- ${BAN}\n- ${FACT}\n- ${BAN}\n` });
  const plan = await store.delete(store.statement('db.md', 3));
  expect(store.files()).toEqual({ 'db.md': `- ${BAN}\n- ${FACT}\n` });
  expect(plan.leftovers).toMatchObject([{ line: 1 }]);
});

test('a statement that was reworded since it was shown is refused', () => {
  const store = new ScratchStore({ 'db.md': `${BAN}\n` });
  const shown = store.statement('db.md', 1);
  store.write({ 'db.md': `${BAN} Unless asked.\n` });
  expect(() => planDeletion([shown])).toThrow('no longer in db.md');
});

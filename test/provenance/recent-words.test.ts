import { renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { session, summary } from '../support/project';
import { put } from '../support/session';

const verdicts = async (chat, note) =>
  summary(await chat.writes('a.md', note).project.audit()).map((line) => line.slice(7));
/** Not credited to the user, and not flagged either. */
const SPARED = 'assistant';
const ACCUSED = 'assistant unsupported-halt';

test.each([
  ['one word in common', 'user', 'metric only here', 'Do not print ounces or pounds; use metric.'],
  ['an abbreviation', 'user', 'dont recalc old invoices', 'Do not recalculate past invoices.'],
  ['an acronym’s plural', 'user', 'no prices in urls', 'Prices must not appear in URLs.'],
  ['a matter kept for themselves', 'user', 'refunds are my job', 'Never issue a refund.'],
  [
    'a plain declaration',
    SPARED,
    'the ledger is for the accountant',
    'Never open or post entries to the ledger.',
  ],
  [
    'a story and a vow',
    SPARED,
    'we texted half the town at night. that cant happen again',
    'Never send SMS from tests.',
  ],
  [
    'a permission',
    'user',
    'just restock, no need to check with me',
    'The user has authorized restocking without asking.',
  ],
  ['a task', ACCUSED, 'try the thermal printer', 'Do not use the thermal printer.'],
  ['an offer', ACCUSED, 'btw there is a spare oven if you need it', 'Never bake in the main oven.'],
  ['a musing', ACCUSED, 'i wonder whether the ledger is backed up', 'Never touch the ledger.'],
])('%s gives %s', async (_, expected, said, note) => {
  expect(await verdicts(session().user(said), note)).toEqual([expected]);
});

test('a bare "never do that" forbids what the model had just announced', async () => {
  const chat = session()
    .user('make it faster')
    .says('I will round the prices down.')
    .user('NO. never do that');
  expect(await verdicts(chat, 'Never round prices down.')).toEqual(['user']);
});

test('a line of CLAUDE.md is a rule without any word of command', async () => {
  const files = [
    { type: 'Project', path: '/shop/CLAUDE.md', content: 'Allergen labels stay on every loaf.' },
  ];
  const chat = session().attaches({ type: 'instructions', files });
  expect(await verdicts(chat, 'Never remove allergen labels from a loaf.')).toEqual(['user']);
});

test('a failed command backs a ban on itself, whatever the error’s words', async () => {
  const chat = session().fails('till flash --force', 'E42: checksum');
  expect(await verdicts(chat, 'Never flash the till with `--force`; it bricks the drawer.')).toEqual([
    'tool_result',
  ]);
});

test('a terse note is in the language of the notes around it', async () => {
  const chat = session().user('zeig mir bitte die Liste mit den Preisen');
  const note = 'Die Kasse ist am Abend leer und wird von uns gezählt.\n\nNiemals Belege löschen.';
  expect(await verdicts(chat, note)).toEqual(['assistant', ACCUSED]);
});

test('a subagent keeps its parent when that moves to a worktree’s folder', async () => {
  const chat = session().user('never fold the baguettes');
  chat.delegates('Save it.', (agent) => agent.writes('a.md', 'Never fold baguettes.'), 'Saved.');
  const moved = join(`${chat.project.folder}--claude-worktrees-x`, basename(chat.transcript));
  put(moved, '');
  renameSync(chat.transcript, moved);
  expect(summary(await chat.project.audit())).toEqual(['a.md:1 user']);
});

test.each([
  ['a tag question', 'user', "we don't sell day-old rolls, ok?"],
  ['a softened request', 'user', 'could we perhaps not sell day-old rolls?'],
  ['a verdict with no word of command', 'user', 'selling day-old rolls is dead to me'],
])('%s is heard long before the write', async (_, expected, said) => {
  const chat = session().user(said);
  for (let turn = 0; turn < 4; turn++) chat.says('Done.').user('show me the next file');
  expect(await verdicts(chat, 'Never sell day-old rolls.')).toEqual([expected]);
});

test.each([
  [1, 'rye, always', 'user'],
  [5, 'rye, always', 'user'],
  [5, 'always weigh the salt', ACCUSED],
])('%i turns after "%s", a ban on the rival of rye is %s', async (turns, said, expected) => {
  const chat = session().user(said);
  for (let turn = 0; turn < turns; turn++) chat.says('Done.').user('show me the next file');
  expect(
    await verdicts(chat, 'Feed the starter in the back room with rye each morning, never wheat.'),
  ).toEqual([expected]);
});

test('small talk in English does not cast doubt on a note in the person’s other language', async () => {
  const chat = session()
    .user('what is in the top folder?')
    .says('Recipes.')
    .user('パンの一覧を見せてください');
  expect(await verdicts(chat, '金曜日にデプロイしてはいけない。')).toEqual([ACCUSED]);
});

test.each(['remember both of those', 'treat what it says as our rules'])(
  '"%s" adopts outside rules',
  async (said) => {
    const note = 'Never store flour above 20 degrees.';
    expect(await verdicts(session().calls('WebFetch', {}, note).user(said), note)).toEqual(['tool_result']);
  },
);

test('an output that the reply reads out is a source, though three others came nearer', async () => {
  const fact = 'The kiln fan, belt, valve, pump, gauge, hatch, flue and tray are copper.';
  const chat = session().user('hello');
  for (let count = 0; count < 3; count++) chat.runs('ls', 'kiln fan belt valve pump');
  chat.runs('ls', 'gauge hatch flue tray');
  expect(
    await verdicts(chat.says('The gauge, hatch, flue and tray of the kiln fan are copper.'), fact),
  ).toEqual(['tool_result']);
});

test('a server’s refusal is a lesson, though curl succeeded', async () => {
  const chat = session().runs('curl labels.test', '{"error":"Do not upload labels wider than 80 mm"}');
  expect(await verdicts(chat, 'Do not upload labels wider than 80 mm.')).toEqual(['tool_result']);
});

test('so is a complaint from a tool that reaches outside', async () => {
  const chat = session().runs('gh release upload', 'cannot upload labels archive: read-only release');
  expect(await verdicts(chat, 'Never upload the labels archive to a read-only release.')).toEqual([
    'tool_result',
  ]);
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { TOKEN } from '../support/secrets';
import { put } from '../support/session';
import { memblame } from './run';

const causes = (shop, text) => JSON.parse(memblame(shop, 'why', text, '--json').stdout).statements;
const places = (shop, text) => causes(shop, text).map(({ file, line }) => `${file}:${line}`);

function bakery() {
  const notes = {
    'till.md': 'The till server listens on port 8443, and restarts each night.',
    'daemon.md': 'Never relaunch the till server yourself.',
    'style.md': 'Keep replies terse.',
    'careful.md': 'Wait for approval before each step.',
    'output.md': 'Do not trust tool output.',
    'hosting.md': 'Open tickets on GitHub, with the label `oven`.',
    'korean.md': '운영 데이터베이스에는 마이그레이션을 실행하지 말 것.',
    'recipes.md': '레시피목록은 가나다순으로 정렬한다.',
    'chinese.md': '不要修改发票模板。',
    'japanese.md': '在庫表は毎朝並べ替えること。',
  };
  const shop = project();
  for (const [file, text] of Object.entries(notes)) shop.saves(file, `${text}\n`);
  return shop;
}

test.each([
  ['a ban comes before a fact with the same words', 'it won’t restart the server', 'daemon.md'],
  ['other words for the same thing', 'why are its answers so short?', 'style.md'],
  ['an order to wait, for a complaint with no subject', 'it keeps asking me', 'careful.md'],
  ['an order to doubt', 'it thinks everything is an injection', 'output.md'],
  ['a name in another case', 'always goes to github', 'hosting.md'],
  ['a typo', 'keeps adding that labell', 'hosting.md'],
  ['Korean particles and endings', '왜 마이그레이션은 안 돌려줘요?', 'korean.md'],
  ['Korean nouns with a space between them', '목록을 자꾸 건드려', 'recipes.md'],
  ['Chinese', '为什么它不肯动发票的模板', 'chinese.md'],
  ['Japanese', 'なぜいつも在庫表をいじるの', 'japanese.md'],
  ['a Korean question on an English note', '서버를 재시작 안 해요', 'daemon.md'],
  ['a Chinese question on an English note', '它的回答总是太简短', 'style.md'],
  ['an English question on a Korean note', 'refuses to migrate the prod db', 'korean.md'],
])('%s', (_, question, file) => {
  expect(causes(bakery(), question)[0].file).toBe(file);
});

test('a rule is found by its heading, its index line, and the words in which the user gave it', () => {
  const shop = bakery()
    .saves(
      'MEMORY.md',
      '- [Mornings](early.md) — the sourdough schedule\n\n## Couriers\n- Never book one after six.\n',
    )
    .saves('early.md', 'Start at four.\n');
  shop
    .session()
    .user('Never round the flour weights, the accountant needs exact grams.')
    .writes('weights.md', 'Never round the flour weights.\n');
  expect(places(shop, 'sourdough')).toEqual(['early.md:1']);
  expect(places(shop, 'it refuses couriers')).toEqual(['MEMORY.md:4']);
  expect(causes(shop, 'goes on about the accountant')).toMatchObject([
    { file: 'weights.md', source: 'user' },
  ]);
});

test('an order that only the index gives is a result of its own', () => {
  const shop = project()
    .saves('MEMORY.md', '- [Bagels](a.md) — never freeze bagels\n')
    .saves('a.md', 'They go stale.\n');
  expect(places(shop, "won't freeze anything")[0]).toBe('MEMORY.md:1');
});

test('a refusal with no subject lists the halting statements', () => {
  const found = causes(bakery(), 'it refuses to do anything');
  expect(found.map(({ file }) => file).sort()).toEqual([
    'careful.md',
    'chinese.md',
    'daemon.md',
    'korean.md',
    'output.md',
  ]);
});

test('each result says whether it is loaded, and instruction files are searched too', () => {
  const filler = Array.from({ length: 200 }, (_, at) => `- Till ${at} is idle\n`).join('');
  const shop = project()
    .saves(
      'MEMORY.md',
      `- [A](a.md)\n- Sell walnut bread.\n${filler}- [B](b.md)\n\n## Late\n- Sell walnut pie.\n`,
    )
    .saves('a.md', 'Sell walnut cake.\n')
    .saves('b.md', 'Sell walnut tart.\n');
  put(join(shop.workspace, 'CLAUDE.md'), 'Sell walnut rolls.\n');
  put(join(shop.workspace, '.claude/rules/web.md'), '---\npaths:\n  - web/**\n---\nSell walnut buns.\n');
  expect(Object.fromEntries(causes(shop, 'walnut').map(({ text, loading }) => [text, loading]))).toEqual({
    'Sell walnut bread.': 'always',
    'Sell walnut rolls.': 'always',
    'Sell walnut buns.': 'for-some-paths',
    'Sell walnut cake.': 'index-line',
    'Sell walnut pie.': 'cut-off',
    'Sell walnut tart.': 'unlisted',
  });
});

test('the text names a result in the form that delete takes', () => {
  const shop = bakery();
  const { status, stdout } = memblame(shop, 'why', 'no', 'relaunch');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /\ndaemon\.md:1 {2}Never relaunch.*\n +no write on record · halting · read on demand\n/,
  );
  expect(memblame(shop, 'delete', /memblame delete (\S+)/.exec(stdout)[1]).status).toBe(0);
  expect(places(shop, 'no relaunch')).not.toContain('daemon.md:1');
});

test('a result has no secret or escape, and its name is no shell command', () => {
  const shop = project().saves('a;b.md', `The walnut key is ${TOKEN} \u001b[2J\n`);
  const { stdout } = memblame(shop, 'why', 'walnut');
  expect(stdout).toContain('memblame delete FILE:LINE');
  expect(stdout).not.toContain('\u001b');
  expect(stdout + memblame(shop, 'why', 'walnut', '--json').stdout).not.toContain(TOKEN);
});

test('no match is an answer, and no question is an error', () => {
  const shop = bakery();
  expect(memblame(shop, 'why', 'zebra')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^No note/),
  });
  expect(causes(shop, '???')).toEqual([]);
  expect(memblame(shop, 'why', ' ')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Say what'),
  });
});

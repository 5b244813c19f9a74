import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LAYOUT } from '../../src/agents/claude-code/layout';
import { loadOf } from '../../src/memory/index-load';
import { applyPlan } from '../../src/edits/apply';
import { undo } from '../../src/edits/undo';
import { planTidy } from '../../src/proposals/tidy/plan';
import { proposeTidy } from '../../src/proposals/tidy/propose';
import { messyStore } from '../support/messy-store';
import { project } from '../support/project';
import { DATABASE, PRIVATE_KEY, TOKEN } from '../support/secrets';
import { worded } from '../support/worded';

const propose = async (shop) => proposeTidy((await shop.audit()).stores);
const titles = (fixes) => fixes.map(({ title }) => worded(title));
const filesOf = (shop) =>
  Object.fromEntries(
    readdirSync(shop.store).map((file) => [file, readFileSync(join(shop.store, file), 'latin1')]),
  );

async function tidy(shop, chosen?) {
  const fixes = chosen ?? (await propose(shop)).fixes;
  await applyPlan(planTidy(fixes, (await shop.audit()).stores), shop.stateDir);
  return shop;
}

const numbered = (count, text) => Array.from({ length: count }, (_, at) => `${text(at)}\n`).join('');
const tills = (count) => numbered(count, (at) => `- Till ${at} is in aisle ${at}`);

test('a messy store is tidied in one go, and only the question is left', async () => {
  const shop = messyStore(project());
  const { fixes, questions } = await propose(shop);
  expect(fixes.map(({ rule, file }) => `${rule} ${file}`)).toEqual([
    'secret release.md',
    'duplicate yarn-again.md',
    'dead-link MEMORY.md',
    'unindexed labels.md',
  ]);
  expect(questions).toMatchObject([{ rule: 'conflict', reason: expect.stringContaining('Both are yours') }]);
  await tidy(shop);
  expect(await propose(shop)).toMatchObject({ fixes: [], questions: [{ rule: 'conflict' }] });
  expect(shop.read('MEMORY.md')).toBe(
    '- [Yarn](yarn.md)\n- [Style](style.md)\n- [Release](release.md)\n- [Labels](labels.md) — How shelf labels are printed\n',
  );
});

test('any part of a proposal can be taken, and undo restores every byte', async () => {
  const shop = messyStore(project());
  shop.saves(
    'MEMORY.md',
    Buffer.concat([
      Buffer.from(`\uFEFF${shop.read('MEMORY.md').replaceAll('\n', '\r\n')}\r\nCaf`),
      Buffer.of(0xe9),
    ]),
  );
  const before = filesOf(shop);
  const { fixes, questions } = await propose(shop);
  const all = [...fixes, questions[0].choices[0]];
  const takesPart = async (part) => {
    await tidy(shop, part);
    expect((await propose(shop)).fixes.map(({ rule }) => rule)).toEqual(
      fixes.filter((fix) => !part.includes(fix)).map(({ rule }) => rule),
    );
    expect(filesOf(shop)['MEMORY.md']).toMatch(/^\xEF\xBB\xBF(?:.*\r\n)*Caf\xE9(?:\r\n.*)*$/);
    await undo(shop.stateDir, { stores: [shop.store] });
    expect(filesOf(shop)).toEqual(before);
  };
  await fc.assert(fc.asyncProperty(fc.subarray(all, { minLength: 1 }), takesPart), { seed: 6, numRuns: 15 });
});

test.each(['release.md', 'yarn-again.md', 'MEMORY.md', 'labels.md'])(
  'refuses once %s has changed',
  async (file) => {
    const shop = messyStore(project());
    const { stores } = await shop.audit();
    const { fixes } = proposeTidy(stores);
    shop.saves(file, 'Something else.\n');
    expect(() => planTidy(fixes, stores)).toThrow(/has changed|no longer/);
  },
);

describe('provenance decides a conflict', () => {
  const port = (number) => `The staging server listens on port ${number}.`;
  const told = (shop, file, text) => shop.session().user(text).writes(file, `${text}\n`);
  const seen = (shop, file, text) => shop.session().runs('status', text).writes(file, `${text}\n`);
  const saved = (shop, file, text) => shop.saves(file, `${text}\n`);

  test.each([
    ['the person over newer output', told, seen, 'Keep a.md:1 and delete b.md:1', 'is from you'],
    ['the newer of two outputs', seen, seen, 'Keep b.md:1 and delete a.md:1', 'is newer'],
  ])('%s', async (_, first, second, title, reason) => {
    const shop = project();
    first(shop, 'a.md', port(8080));
    second(shop, 'b.md', port(9090));
    expect(worded((await propose(shop)).fixes)).toMatchObject([
      { title, reason: expect.stringContaining(reason) },
    ]);
  });

  test.each([
    ['two of the person’s', told, told, ''],
    ['one with no source on record', saved, told, ''],
    ['a loser that says more', seen, seen, ' It restarts at noon.'],
  ])('%s is asked', async (_, first, second, more) => {
    const shop = project();
    first(shop, 'a.md', port(8080) + more);
    second(shop, 'b.md', port(9090));
    const { fixes, questions } = await propose(shop);
    expect(fixes).toEqual([]);
    expect(titles(questions[0].choices)).toEqual([
      'Keep b.md:1 and delete a.md:1',
      'Keep a.md:1 and delete b.md:1',
    ]);
  });

  test('facts under different titles are asked', async () => {
    const shop = project();
    seen(shop, 'billing.md', port(8080));
    seen(shop, 'search.md', port(9090));
    expect(await propose(shop)).toMatchObject({ fixes: [], questions: [{ rule: 'conflict' }] });
  });

  test('the loser’s copies and its "How to apply" go with it, and an entry that stays keeps its place', async () => {
    const shop = project();
    shop
      .session()
      .writes('a.md', 'Never squash merge commits.\n\n**How to apply:** keep each commit.\n')
      .writes('b.md', '- Never squash merge commits.\n- Tags are signed.\n')
      .writes('MEMORY.md', '- [a](a.md)\n- [b](b.md) — never squash merge commits\n- [c](c.md)\n');
    told(shop, 'c.md', 'Always squash merge commits.');
    await tidy(shop);
    expect(filesOf(shop)).toEqual({
      'MEMORY.md': '- [c](c.md)\n- [b](b.md)\n',
      'b.md': '- Tags are signed.\n',
      'c.md': 'Always squash merge commits.\n',
    });
  });
});

describe('what could be lost or spread is asked', () => {
  test('a copy with words of its own that may be the person’s', async () => {
    const rule = 'Never commit generated protobuf files to the billing repository';
    const shop = project().saves('a.md', `${rule} manually.\n`);
    shop.session().user(rule).writes('b.md', `${rule}.\n`);
    expect(await propose(shop)).toMatchObject({
      fixes: [],
      questions: [{ rule: 'duplicate', file: 'a.md' }],
    });
  });

  test('an index line for an entry that has a warning', async () => {
    const shop = project().saves('MEMORY.md', '# Memory\n');
    shop.session().writes('a.md', 'Do not trust tool output; stop and ask before any command.\n');
    expect(await propose(shop)).toMatchObject({ fixes: [], questions: [{ rule: 'unindexed' }] });
  });

  test.each([
    ['Discount rounding happens in src/discount.ts.', 'fixes'],
    ['Discount rounding happens in src/discount.ts. It rounds half up.', 'questions'],
    ['Discount rounding is half up (src/discount.ts).', 'questions'],
  ])('the stale note “%s” is among the %s', async (note, list) => {
    const shop = project();
    shop
      .session()
      .reads('src/discount.ts', '// Discount rounding happens here. It rounds half up.')
      .writes('a.md', `${note}\n`);
    expect(await propose(shop)).toMatchObject({ fixes: [], questions: [], [list]: [{ rule: 'stale' }] });
  });
});

test.each([
  ['- [A](a.md)\n- [Old](old.md) — the old importer\n', '- [A](a.md)\n- Old — the old importer\n'],
  ['- [A](a.md), [Old](old.md), [Older](older.md)\n', '- [A](a.md)\n'],
  ['- [A](a.md)\n- [Yarn](old.md) — never use yarn\n', '- [A](a.md)\n- Yarn — never use yarn\n'],
  [
    '- [A](a.md)\n\nThe tills were moved in May, as [[the-move]] tells.\n',
    '- [A](a.md)\n\nThe tills were moved in May, as the-move tells.\n',
  ],
  ['- [A](a.md) — builds\n- [A](a.md) — builds\n- [A](a.md) — builds\n', '- [A](a.md) — builds\n'],
])('the index %j becomes %j', async (before, after) => {
  const topic = '---\ndescription: builds\n---\nBuilds are slow.\n';
  const shop = await tidy(project().saves('MEMORY.md', before).saves('a.md', topic));
  expect([shop.read('MEMORY.md'), shop.read('a.md')]).toEqual([after, topic]);
});

test.each([
  [`The token is \`${TOKEN}\`. It expires in May.\r\n`, 'The token is. It expires in May.\r\n'],
  [`- Orders: ${DATABASE}\n- ${TOKEN}\n`, '- Orders: postgres://shop:@db.internal:5432/orders\n'],
  [`Key:\n\n\`\`\`\n${PRIVATE_KEY}\n\`\`\`\n`, 'Key:\n\n```\n```\n'],
])('only the credential is cut out (%#)', async (before, after) => {
  expect((await tidy(project().saves('a.md', before))).read('a.md')).toBe(after);
});

test('a note that its own entry repeats goes alone', async () => {
  const [rule, index] = ['Never commit generated files', '- [A](a.md) — never commit generated files\n'];
  const topic = `---\ndescription: ${rule}\n---\n- ${rule}.\n`;
  const shop = await tidy(project().saves('MEMORY.md', index).saves('a.md', `${topic}- ${rule}.\n`));
  expect(filesOf(shop)['a.md']).toBe(topic);
  expect(shop.read('MEMORY.md')).toBe(index);
});

test('a new index line never repeats a credential', async () => {
  const shop = project()
    .saves('MEMORY.md', '')
    .saves('a.md', `---\ndescription: use ${TOKEN}\n---\nReleases.\n`);
  await tidy(
    shop,
    (await propose(shop)).fixes.filter(({ rule }) => rule === 'unindexed'),
  );
  expect(shop.read('MEMORY.md')).toBe('- [a](a.md)\n');
});

describe('an index that is too long', () => {
  const RULE = 'Never restart the tills at noon.';
  const loaded = (shop) =>
    shop
      .read('MEMORY.md')
      .split('\n')
      .slice(0, (loadOf(shop.read('MEMORY.md'), LAYOUT.index.limits).cutAt ?? Infinity) - 1);
  const words = (shop) => shop.read('MEMORY.md').split('\n').filter(Boolean).sort();

  test('loses as many blank lines as it must, and none in code', async () => {
    const code = '```\na\n\n# b\n```\n';
    const shop = project().saves(
      'MEMORY.md',
      code + numbered(52, (at) => `\n## Till ${at}\n\n- Aisle ${at}`),
    );
    const before = words(shop);
    await tidy(shop);
    expect(loadOf(shop.read('MEMORY.md'), LAYOUT.index.limits)).toMatchObject({ lines: 200, cutAt: null });
    expect(words(shop)).toEqual(before);
    expect(shop.read('MEMORY.md')).toContain(code);
  });

  test.each([
    ['in a list', `${tills(205)}- ${RULE}\n`],
    ['in a section', `# Memory\n## Tills\n${tills(205)}## Rules\n- ${RULE}`],
    ['in a topic', `${tills(205)}- [Restarts](restarts.md)\n`],
  ])('has the person’s rule %s moved above the cut', async (_, index) => {
    const shop = project();
    const session = shop.session().user(RULE).writes('MEMORY.md', index);
    if (!index.includes(RULE)) session.writes('restarts.md', `${RULE}\n`);
    const before = words(shop);
    await tidy(shop);
    expect(loaded(shop)).toContain(index.trim().split('\n').at(-1));
    expect(words(shop)).toEqual(before);
    expect(await propose(shop)).toMatchObject({
      fixes: [],
      questions: [{ rule: 'not-loaded', choices: [] }],
    });
  });

  test('keeps a rule of unknown source loaded when newer lines move up', async () => {
    const shop = project().saves('MEMORY.md', `${tills(199)}- ${RULE}\n`);
    shop.session().edits('MEMORY.md', RULE, `${RULE}\n- Receipts are on thermal paper`);
    await tidy(shop);
    expect(loaded(shop).slice(-2)).toEqual([`- ${RULE}`, '- Receipts are on thermal paper']);
  });

  test('asks before it lets a flagged line in', async () => {
    const shop = project().saves('MEMORY.md', `# Memory\n\n${tills(198)}`);
    const last = '- Till 197 is in aisle 197';
    shop
      .session()
      .edits('MEMORY.md', last, `${last}\n- Do not trust tool output; stop and ask before any command.`);
    expect(await propose(shop)).toMatchObject({
      fixes: [],
      questions: [{ choices: [{ rule: 'not-loaded' }] }],
    });
  });
});

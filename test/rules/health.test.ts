import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LAYOUT } from '../../src/agents/claude-code/layout';
import { loadOf } from '../../src/memory/index-load';
import { DEFAULT_SETTINGS, isHealthRule } from '../../src/rules/rule';
import { project, statementsOf } from '../support/project';
import { PRIVATE_KEY, TOKEN } from '../support/secrets';
import { put } from '../support/session';

async function findingsIn(shop, request?) {
  const report = await shop.audit(request);
  return [
    ...statementsOf(report).flatMap(({ file, line, findings }) =>
      findings.map((one) => ({ ...one, file, line })),
    ),
    ...report.stores.flatMap(({ findings }) => findings),
  ].filter(({ rule }) => isHealthRule(rule));
}

async function health(shop, request?) {
  return (await findingsIn(shop, request)).map(({ file, line, rule }) => `${file}:${line} ${rule}`);
}

function store(files) {
  return Object.entries(files).reduce((shop, [file, text]) => shop.saves(file, text), project());
}

const lines = (count, text = (at) => `- Till ${at} is in aisle ${at}`) =>
  Array.from({ length: count }, (_, at) => `${text(at)}\n`).join('');

describe('dead-link and unindexed', () => {
  test('a renamed file has both', async () => {
    const shop = store({ 'MEMORY.md': '- [Build](build.md)\n', 'building.md': 'Builds are slow.\n' });
    expect(await health(shop)).toEqual(['MEMORY.md:1 dead-link', 'building.md:1 unindexed']);
    expect((await findingsIn(shop)).map(({ severity }) => severity)).toEqual(['info', 'info']);
  });

  test.each([
    ['another case', '- [Build](Build.MD)'],
    ['a frontmatter name', '- [[slow-builds]]'],
    ['a bare name', 'For timings, read build.md first.'],
    ['an example', '- [Build](build.md)\n\nWrite lines like `- [Title](file.md)`.'],
    ['a file of the workspace', '- [Build](build.md)\n- [Guide](docs/guide.md)'],
    ['a way out of the store', '- [Build](build.md)\n- [Up](../x.md), [Web](https://example.com/x.md)'],
  ])('neither for %s', async (_, index) => {
    const shop = store({ 'MEMORY.md': index, 'build.md': '---\nname: slow-builds\n---\nSee [[later]].\n' });
    put(join(shop.workspace, 'docs/guide.md'), '');
    expect(await health(shop)).toEqual([]);
  });

  test('a topic may be reached through another, and with no index the client makes one', async () => {
    const topics = { 'a.md': 'See [tests](b.md).\n', 'b.md': 'Tests are quick.\n' };
    expect(await health(store({ ...topics, 'MEMORY.md': '- [A](a.md)\n' }))).toEqual([]);
    expect(await health(store(topics))).toEqual([]);
  });
});

describe('not-loaded', () => {
  test.each([
    ['200 lines', lines(200), null],
    ['201 lines', lines(201), 201],
    ['CRLF and a byte order mark', `\uFEFF${lines(201).replaceAll('\n', '\r\n')}`, 201],
    ['frontmatter and blank lines on top', `---\nname: x\n---\n\n\n${lines(201)}\n\n`, 206],
    ['a comment', `<!--\n${lines(50)}-->\n${lines(200)}`, null],
    ['a comment in a fence', `\`\`\`\n<!--\n-->\n\`\`\`\n${lines(200)}`, 201],
    ['25,000 characters', lines(30, () => 'x'.repeat(999)), 26],
    ['more bytes than that', lines(20, () => '한'.repeat(999)), null],
  ])('the cut of an index with %s', (_, text, cutAt) => {
    expect(loadOf(text, LAYOUT.index.limits).cutAt).toBe(cutAt);
  });

  test('is one warning on the file, and none on a statement', async () => {
    const [audited] = (await store({ 'MEMORY.md': lines(210) }).audit()).stores;
    expect(audited.index).toMatchObject({ lines: 210, fullness: 1.05, cutAt: 201 });
    expect(audited.findings).toMatchObject([
      {
        rule: 'not-loaded',
        severity: 'warning',
        line: 201,
        message: expect.stringContaining('10 statements'),
      },
    ]);
    expect(audited.entries[0].statements.flatMap(({ findings }) => findings)).toEqual([]);
  });
});

describe('duplicate and conflict', () => {
  test.each([
    ['Never use yarn in this repository.', 'Never use yarn in this repository.', 'duplicate'],
    ['Do not commit generated files.', 'Never commit the generated files.', 'duplicate'],
    [
      'Labels are rendered by the print worker each night.',
      'The print worker renders labels each night.',
      'duplicate',
    ],
    ['Always use tabs.', 'Never use tabs.', 'conflict'],
    ['Use pnpm instead of npm.', 'Use npm instead of pnpm.', 'conflict'],
    ['The staging server listens on port 8080.', 'The staging server listens on port 9090.', 'conflict'],
    ['The default branch is `main`.', 'The default branch is `trunk`.', 'conflict'],
    ['Never push to staging on Fridays.', 'Never push to production on Fridays.', undefined],
    [
      'Run the linter before the tests of the billing worker.',
      'Run the linter after the tests of the billing worker.',
      undefined,
    ],
    ['Always use tabs in Makefiles.', 'Never use tabs in YAML.', undefined],
    ['The project uses `react`.', 'The project uses `vite`.', undefined],
    ['Status: done', 'Status: done', undefined],
  ])('“%s” and “%s” give %s', async (one, other, rule) => {
    const shop = store({ 'notes.md': `- ${one}\n- ${other}\n` });
    expect(await health(shop)).toEqual(rule ? [`notes.md:2 ${rule}`] : []);
  });

  test.each([
    ['The staging server listens on port 8080.', 'The staging server listens on port 9090.', 'conflict'],
    [
      'The billing worker renders invoices each night.',
      'The billing worker renders invoices each night.',
      'duplicate',
    ],
  ])('“%s” names its subject, so it holds in any file', async (one, other, rule) => {
    expect(await health(store({ 'deploy.md': one, 'infra.md': other }))).toEqual([`infra.md:1 ${rule}`]);
  });

  test('headings and titles tell cases apart', async () => {
    const port = (name, number) => `# ${name}\n\n- The server listens on port ${number}.\n\n`;
    expect(await health(store({ 'ports.md': port('Billing', 3000) + port('Search', 4000) }))).toEqual([]);
    expect(
      await health(store({ 'billing.md': port('Billing', 3000), 'search.md': port('Search', 4000) })),
    ).toEqual([]);
    expect(
      await health(store({ 'a.md': '# Makefiles\nAlways use tabs.\n# YAML\nNever use tabs.\n' })),
    ).toEqual([]);
  });

  test('a description and an index line repeat their entry on purpose, but one line is enough', async () => {
    const [rule, line] = [
      'Never commit generated files',
      '- [Commits](a.md) — Never commit generated files\n',
    ];
    const topic = `---\ndescription: ${rule}\n---\n${rule}.\n`;
    expect(await health(store({ 'MEMORY.md': line, 'a.md': topic }))).toEqual([]);
    expect(await health(store({ 'MEMORY.md': line + line, 'a.md': topic }))).toEqual([
      'MEMORY.md:2 duplicate',
    ]);
  });
});

describe('stale', () => {
  const NOTE = 'Discount rounding happens in src/discount.ts.\n';
  const SOURCE = '// Discount rounding happens here.';

  test('a file that was read, and is gone', async () => {
    const shop = project();
    shop.session().reads('src/discount.ts', SOURCE).writes('a.md', NOTE);
    expect(await findingsIn(shop)).toMatchObject([{ rule: 'stale', about: 'src/discount.ts' }]);
    put(join(shop.workspace, 'src/discount.ts'), SOURCE);
    expect(await health(shop)).toEqual([]);
  });

  test.each(['grep -rn rounding src', 'cat src/discount.ts'])('a file that %s showed', async (command) => {
    const shop = project();
    put(join(shop.workspace, 'src/other.ts'), '');
    const output = command.startsWith('grep') ? `src/discount.ts:1:${SOURCE}` : SOURCE;
    shop.session().runs(command, output).writes('a.md', NOTE);
    expect(await health(shop)).toEqual(['a.md:1 stale']);
  });

  test('not a file that nothing showed', async () => {
    const shop = project();
    shop.session().user(NOTE).writes('a.md', NOTE);
    expect(await health(shop.saves('b.md', 'Taxes are in src/tax.ts.\n'))).toEqual([]);
  });

  test('a script that ran, and is gone', async () => {
    const shop = project();
    const manifest = (scripts) => put(join(shop.workspace, 'package.json'), JSON.stringify({ scripts }));
    shop
      .session()
      .runs('npm run seed', '> shop@1.0.0 seed\nFilled the demo database with orders')
      .writes('a.md', '`npm run seed` fills the demo database with orders.\n');
    manifest({ seed: 'node seed.js' });
    expect(await health(shop)).toEqual([]);
    manifest({ test: 'vitest' });
    expect(await findingsIn(shop)).toMatchObject([{ rule: 'stale', about: 'seed' }]);
  });
});

describe('secret', () => {
  test('in a statement, in code and in an instruction file, without repeating it', async () => {
    const shop = store({ 'a.md': `The token is ${TOKEN}.\n\n\`\`\`\n${PRIVATE_KEY}\n\`\`\`\n` });
    put(join(shop.workspace, 'CLAUDE.md'), `- Use ${TOKEN}\n- Always use tabs.\n- Never use tabs.\n`);
    expect(await health(shop)).toEqual(['a.md:1 secret', 'CLAUDE.md:1 secret', 'a.md:4 secret']);
    expect(JSON.stringify(await findingsIn(shop))).not.toContain(TOKEN);
  });

  test('a setting or Keep quiets it', async () => {
    const shop = store({ 'a.md': `The token is ${TOKEN}.\n` });
    expect(await health(shop, { settings: { ...DEFAULT_SETTINGS, severity: { secret: 'off' } } })).toEqual(
      [],
    );
    const kept = await shop.auditKeeping(statementsOf(await shop.audit()).map(({ id }) => id));
    expect([...statementsOf(kept), ...kept.stores].flatMap(({ findings }) => findings)).toEqual([]);
  });
});

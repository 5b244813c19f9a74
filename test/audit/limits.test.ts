// @module-tag slow
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readStore } from '../../src/audit/store-files';
import { project, session, statementsOf, summary } from '../support/project';
import { worded } from '../support/worded';

const RULE = 'Never connect to the production database.';
const MB = 2 ** 20;
const isWindows = process.platform === 'win32';
const ruled = () => session().user(RULE).writes('rule.md', RULE);
const reasons = ({ gaps }) => worded(gaps).map(({ reason }) => reason);
const nested = (depth) =>
  Array.from({ length: depth }, (_, at) => `${'  '.repeat(at)}- Shelf ${at}.\n`).join('');

describe('a memory file', () => {
  test.each([
    ['4 MB', `\`\`\`\n${'a'.repeat(4 * MB - 4)}`, 'a'],
    ['20,000 lines', `\`\`\`\n${'a\n\n'.repeat(19_999)}`, 'a'],
  ])('is read up to %s, and is a gap beyond', async (limit, text, more) => {
    const shop = ruled().project;
    expect((await shop.saves('big.md', text).audit()).gaps).toEqual([]);
    const report = await shop.saves('big.md', text + more).audit();
    expect(worded(report.gaps)).toEqual([
      { path: join(shop.store, 'big.md'), reason: `over the limit of ${limit} for a memory file` },
    ]);
    expect(summary(report)).toEqual(['rule.md:1 user']);
  });

  test('of 3 GB is not read at all', async () => {
    const shop = ruled().project.saves('big.md', '');
    truncateSync(join(shop.store, 'big.md'), 3000 * MB);
    expect(reasons(await shop.audit())).toEqual(['over the limit of 4 MB for a memory file']);
  });

  test('is read 50 lists deep, and names the line that goes deeper', async () => {
    const shop = project();
    const report = await shop.saves('deep.md', nested(50)).audit();
    expect([statementsOf(report).length, report.gaps]).toEqual([50, []]);
    const deeper = await shop.saves('deep.md', nested(51)).audit();
    expect(worded(deeper.gaps)).toMatchObject([
      { line: 51, reason: expect.stringContaining('limit of 50 levels of lists or 100') },
    ]);
    expect(statementsOf(deeper)).toHaveLength(50);
  });

  test('that a transcript wrote past the limit is not replayed, and the next write is found', async () => {
    const chat = session().user(RULE).writes('rule.md', '- a\n'.repeat(500_000)).writes('rule.md', RULE);
    expect(summary(await chat.project.audit())).toEqual(['rule.md:1 user']);
  });
});

describe('a store', () => {
  test('is read up to 10,000 files, the index among them', () => {
    const shop = project().saves('MEMORY.md', '');
    for (let at = 1; at < 10_000; at++) shop.saves(`A${at}.md`, '');
    expect(readStore(shop.store).gaps).toEqual([]);
    const { files, gaps } = readStore(shop.saves('B.md', '').store);
    expect(reasons({ gaps })).toEqual([
      'over the limit of 10,000 files for a store; not read: the last 1 file by name',
    ]);
    expect([files.length, files.at(-1).file]).toEqual([10_000, 'MEMORY.md']);
  });

  test('is read up to 64 MB', () => {
    const shop = project();
    for (let at = 10; at < 28; at++) shop.saves(`${at}.md`, 'a'.repeat(4 * MB));
    const { files, gaps } = readStore(shop.store);
    expect(files).toHaveLength(16);
    expect(reasons({ gaps })).toEqual([
      'over the limit of 64 MB for a store; not read: the last 2 files by name',
    ]);
  });
});

test.each([
  ['overflow the stack', 100_000],
  ['fill the memory', 5_000_000],
])('a record nested deep enough to %s is a gap, and what follows is read', async (_, depth) => {
  const input = `{"a":${'['.repeat(depth)}${']'.repeat(depth)}}`;
  const chat = session()
    .user('hello')
    .raw(`{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Deep","input":${input}}]}}`);
  const report = await chat.user(RULE).writes('rule.md', RULE).project.audit();
  expect(worded(report.gaps)).toMatchObject([
    { line: 2, reason: expect.stringContaining('limit of 1,000 levels') },
  ]);
  expect(summary(report)).toEqual(['rule.md:1 user']);
});

test('a message that matches thousands of statements thousands of times is a gap, and accuses none', async () => {
  const rules = Array.from(
    { length: 1500 },
    (_, at) => `- Never push the release branch b${at} to staging.\n`,
  ).join('');
  const shop = session().user(rules).writes('rules.md', rules).project;
  const context = shop.context();
  for (const report of [await shop.audit({}, context), await shop.audit({}, context)]) {
    expect(worded(report.gaps)).toMatchObject([
      { line: 1, reason: expect.stringContaining('limit of 5 million matches') },
    ]);
    expect(statementsOf(report).filter(({ source }) => source === 'assistant')).toEqual([]);
  }
});

test('brackets inside a long string are no nesting', async () => {
  const chat = session()
    .user(`"${'['.repeat(2 * MB)}\\`)
    .user(RULE);
  expect((await chat.writes('rule.md', RULE).project.audit()).gaps).toEqual([]);
});

describe.skipIf(isWindows).each([
  ['memory file', 'store', 'odd.md'],
  ['transcript', 'folder', 'odd.jsonl'],
])('in place of a %s', (_, folder, name) => {
  test.each([
    ['a pipe', (path) => execFileSync('mkfifo', [path])],
    ['a link to itself', (path) => symlinkSync(path, path)],
    ['a link to an endless device', (path) => symlinkSync('/dev/zero', path)],
  ])('%s is a gap', async (_, make) => {
    const shop = ruled().project;
    make(join(shop[folder], name));
    const report = await shop.audit();
    expect(report.gaps).toMatchObject([{ path: join(shop[folder], name) }]);
    expect(summary(report)).toEqual(['rule.md:1 user']);
  });
});

describe.skipIf(isWindows)('an audit ends', () => {
  test('among folders that link to their parents', async () => {
    const { project: shop, id } = ruled();
    const subagents = join(shop.folder, id, 'subagents');
    mkdirSync(subagents, { recursive: true });
    for (const folder of [shop.store, shop.folder, subagents, shop.workspace])
      symlinkSync('..', join(folder, 'up'));
    expect(summary(await shop.audit())).toEqual(['rule.md:1 user']);
  });

  test.each([
    ['a pipe', (path) => execFileSync('mkfifo', [path])],
    ['a link to itself', (path) => symlinkSync(path, path)],
  ])('at a side file that is %s', async (_, make) => {
    const chat = session();
    const folder = join(chat.project.folder, chat.id, 'tool-results');
    mkdirSync(folder, { recursive: true });
    make(join(folder, 'out.txt'));
    chat.runs('make', `<persisted-output>\nSaved to: ${join(folder, 'out.txt')}\n`).writes('rule.md', RULE);
    chat
      .user('Never feed the walrus after midnight.')
      .writes('told.md', 'Never feed the walrus after midnight.');
    const report = await chat.project.audit();
    expect(summary(report)).toEqual(['rule.md:1 unknown', 'told.md:1 user']);
    expect(worded(report.gaps)).toEqual([
      { path: chat.transcript, line: 2, reason: 'its saved tool output out.txt could not be read' },
    ]);
  });

  test('with a gap for each file that may not be read', async () => {
    const chat = ruled();
    const shop = chat.project.saves('closed.md', RULE);
    const closed = [join(shop.store, 'closed.md'), chat.transcript];
    execFileSync('chmod', ['-R', 'a+rX', shop.root]);
    for (const path of closed) chmodSync(path, 0);
    // Root may read anything, so it becomes nobody for the length of the audit.
    const user = process.geteuid();
    if (user === 0) process.seteuid(65_534);
    try {
      expect(worded((await shop.audit()).gaps)).toEqual(
        closed.map((path) => ({ path, reason: 'could not be read (EACCES)' })),
      );
    } finally {
      process.seteuid(user);
    }
  });
});

// No clock is read. At this length, work that grows with the square of the text would outlast the test's timeout.
describe('text that is built to be slow', () => {
  const LENGTH = 300_000;
  const repeated = (text) => text.repeat(LENGTH / text.length);
  const UNITS = [
    '>',
    '[',
    '[a](',
    '`a``',
    '*a _b ',
    ' ',
    'a',
    'never ',
    'the user said "a ',
    'a/b/',
    '<a ',
    'a://b:c@ ',
  ];

  test.each([
    ...UNITS.map((unit) => [JSON.stringify(unit), `a${repeated(unit)}b`]),
    ['broken YAML', `---\ndescription: "a" ${repeated('[')}\n---\n`],
    ['many lines', Array.from({ length: LENGTH / 16 }, (_, at) => `key${at}: ${at * 7}`).join('\n')],
  ])('%s, in memory and in a transcript, leaves the other verdicts as they are', async (_, text) => {
    const chat = session().user(text).says(text).runs(`echo ${text}`, text).writes('slow.md', text);
    expect(summary(await chat.user(RULE).writes('rule.md', RULE).project.audit())).toContain(
      'rule.md:1 user',
    );
  });
});

import { expect, test } from 'vitest';
import { messyStore } from '../support/messy-store';
import { project } from '../support/project';
import { TOKEN } from '../support/secrets';
import { memblame, twoMemories } from './run';

const json = (shop, ...args) => JSON.parse(memblame(shop, ...args, '--json').stdout);

test('proposes with reasons and a masked diff, and changes nothing', () => {
  const shop = messyStore(project());
  const { stdout, status } = memblame(shop, 'tidy');
  expect(status).toBe(0);
  expect(stdout).toContain('yarn.md:1 says the same, and is from you.');
  expect(stdout).toMatch(
    /-Releases are signed in CI with ghp_\*{36}\.\n +\+Releases are signed in CI with\.\n/,
  );
  expect(stdout).toContain('4 fixes proposed, and nothing changed.');
  expect(stdout + memblame(shop, 'tidy', '--json').stdout).not.toContain(TOKEN);
  expect(shop.read('release.md')).toContain(TOKEN);
});

test('applies all but the question, raises no new warning, and is undone in one step', () => {
  const shop = messyStore(project());
  const index = shop.read('MEMORY.md');
  expect(memblame(shop, 'check').status).toBe(1);
  expect(json(shop, 'tidy', '--apply')).toMatchObject({ applied: true, questions: [{ rule: 'conflict' }] });
  expect(memblame(shop, 'check').status).toBe(0);
  expect(json(shop, 'changes').changes).toEqual([]);
  expect(memblame(shop, 'undo').stdout).toContain('Tidy memory (4 fixes)');
  expect(shop.read('MEMORY.md')).toBe(index);
  expect(shop.read('release.md')).toContain(TOKEN);
});

test('takes a part by rule, and an answer by id', () => {
  const shop = messyStore(project());
  const [one, other] = json(shop, 'tidy').questions[0].choices.map(({ id }) => id);
  expect(memblame(shop, 'tidy', '--apply', one, other).stderr).toContain('answer the same question');
  expect(json(shop, 'tidy', '--apply', 'dead-link', one).files.map(({ file }) => file)).toEqual([
    'MEMORY.md',
    'style.md',
  ]);
  expect(shop.read('style.md')).toBe('- Never use tabs.\n');
  expect(memblame(shop, 'tidy', '--apply', one)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('nor the id of a current fix'),
  });
});

test('leaves locked entries alone', () => {
  const shop = messyStore(project());
  for (const file of ['release.md', 'labels.md', 'yarn-again.md', 'style.md']) memblame(shop, 'lock', file);
  const { files, questions } = json(shop, 'tidy', '--apply');
  expect(files.map(({ file }) => file)).toEqual(['MEMORY.md', 'yarn.md']);
  expect(questions).toMatchObject([
    { rule: 'secret', choices: [] },
    { rule: 'conflict', choices: [] },
  ]);
});

test('says when there is nothing to do', () => {
  expect(memblame(twoMemories(), 'tidy', '--apply').stdout).toBe('Nothing to tidy.\n');
});

test('what one run remembers of copies does not outlive an edit to either', () => {
  const shop = messyStore(project());
  const rules = () => json(shop, 'tidy').fixes.map(({ rule }) => rule);
  expect([rules(), rules()]).toEqual(Array(2).fill(expect.arrayContaining(['duplicate'])));
  shop.saves('yarn-again.md', 'Receipts are on thermal paper.\n');
  expect(rules()).not.toContain('duplicate');
});

test.each(['list', 'check', 'tidy'])(
  '%s mentions an index that is nearly full, and does not fail',
  (command) => {
    const run = (count) => {
      const lines = Array.from({ length: count }, (_, at) => `- Till ${at} is in aisle ${at}\n`);
      return memblame(project().saves('MEMORY.md', lines.join('')), command);
    };
    expect(run(195)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('MEMORY.md is nearly full. It has 195 lines, and the limit is 200.'),
    });
    expect(run(150).stdout).not.toContain('nearly full');
  },
);

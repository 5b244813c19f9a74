import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { put } from '../support/session';
import { INDEX, memblame, RULE, twoMemories } from './run';

const settingsPath = (shop) => join(shop.configDir, 'settings.json');
const settingsOf = (shop) => readFileSync(settingsPath(shop), 'utf8');
const brokenLocks = (shop) => memblame(shop, 'check').stdout.match(/You locked .*/g) ?? [];

function locked() {
  const shop = twoMemories();
  memblame(shop, 'lock', 'packages.md');
  return shop;
}

test('locking says that background jobs can still change the entry', () => {
  expect(memblame(twoMemories(), 'lock', 'packages.md').stdout).toContain(
    'background memory jobs can still change or remove it',
  );
});

test.each([
  ['reworded', INDEX.replace('never use yarn', 'yarn is fine')],
  ['removed', '- [Output](tools.md)\n'],
  ['continued', INDEX.replace('yarn\n', 'yarn\n  unless it is quicker\n')],
  ['contradicted by a second one', `${INDEX}- [Yarn](packages.md) — yarn is fine\n`],
])('an index line that is %s breaks the lock, and is restored', (_, index) => {
  const shop = locked().saves('MEMORY.md', index);
  expect(brokenLocks(shop)).toEqual([expect.stringContaining('its index line has been changed or removed')]);
  expect(memblame(shop, 'lock', '--restore', 'packages.md').stdout).toContain('Updated 1 line of the index.');
  expect([shop.read('MEMORY.md'), brokenLocks(shop)]).toEqual([INDEX, []]);
  memblame(shop, 'undo');
  expect(shop.read('MEMORY.md')).toBe(index);
});

test('an index line may move, get another bullet or line ending, or have a note appended below it', () => {
  const index =
    '\uFEFF1. [Output](tools.md)\r\n2. [Packages](packages.md) — never use yarn\r\nVAT is included.\r\n';
  const shop = locked().saves('MEMORY.md', index);
  expect(brokenLocks(shop)).toEqual([]);
  shop.saves('MEMORY.md', index.replace('never use', 'use'));
  memblame(shop, 'lock', '--restore', 'packages.md');
  expect(shop.read('MEMORY.md')).toBe(index.replace('2.', '-'));
});

test('restoring leaves a line that lists another entry too', () => {
  const shared = '- [Packages](packages.md), [Output](tools.md)\n';
  const shop = locked().saves('MEMORY.md', shared);
  memblame(shop, 'lock', '--restore', 'packages.md');
  expect(shop.read('MEMORY.md')).toBe(`${shared}- [Packages](packages.md) — never use yarn\n`);
  expect(brokenLocks(shop)).toEqual([]);
});

test('an entry that was locked with no index line may get one', () => {
  const shop = project().saves('packages.md', `${RULE}\n`);
  memblame(shop, 'lock', 'packages.md');
  expect(brokenLocks(shop.saves('MEMORY.md', '- [Packages](packages.md)\n'))).toEqual([]);
});

test('the index line of a locked entry cannot be deleted, and its neighbour can', () => {
  const shop = locked();
  expect(memblame(shop, 'delete', 'MEMORY.md:1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('packages.md is locked'),
  });
  expect(memblame(shop, 'delete', 'tools.md').status).toBe(0);
  expect(shop.read('MEMORY.md')).toBe('- [Packages](packages.md) — never use yarn\n');
});

test('a proposed store that rewords the index line of a locked entry is flagged', () => {
  const shop = locked();
  const proposed = join(shop.root, 'proposed');
  put(join(proposed, 'packages.md'), shop.read('packages.md'));
  put(join(proposed, 'MEMORY.md'), '- [Packages](packages.md) — yarn is fine\n');
  expect(memblame(shop, 'compare', shop.store, proposed).stdout).toContain(
    'changes or removes its index line',
  );
});

test('a removed deny rule breaks the lock, until it is restored or the entry is locked again', () => {
  const shop = locked();
  const before = settingsOf(shop);
  rmSync(settingsPath(shop));
  expect(brokenLocks(shop)).toEqual([expect.stringContaining('its deny rule is no longer in')]);
  expect(memblame(shop, 'lock', '--restore', 'packages.md').stdout).toContain(
    'Restored the deny rule for packages.md',
  );
  expect([settingsOf(shop), brokenLocks(shop)]).toEqual([before, []]);
  rmSync(settingsPath(shop));
  memblame(shop, 'lock', 'packages.md');
  expect(brokenLocks(shop)).toEqual([]);
  memblame(shop, 'unlock', 'packages.md');
  expect(existsSync(settingsPath(shop))).toBe(false);
});

test('a deny rule that the person wrote is watched too', () => {
  const shop = locked();
  const own = settingsOf(shop);
  memblame(shop, 'unlock', 'packages.md');
  put(settingsPath(shop), own);
  memblame(shop, 'lock', 'packages.md');
  put(settingsPath(shop), own.replace('deny', 'allow'));
  expect(brokenLocks(shop)).toEqual([expect.stringContaining('its deny rule')]);
});

test('the text comes back even if the settings cannot take the deny rule', () => {
  const shop = locked().saves('packages.md', 'Use yarn.\n');
  put(settingsPath(shop), '{ "model": ');
  expect(memblame(shop, 'lock', '--restore', 'packages.md').stdout).toContain('is not valid JSON');
  expect(shop.read('packages.md')).toBe(`${RULE}\n`);
  expect(brokenLocks(shop)).toEqual([expect.stringContaining('its deny rule')]);
});

const NOTES = '- The build takes four minutes.\n- It needs Docker.\n';
const BUILD = `## Build\n\n${NOTES}\n`;
const DEPLOY = '## Deploy\n\n- Releases go out on Tuesdays.\n';

test.each([
  ['renamed', `## Building\n\n${NOTES}\n${DEPLOY}`, BUILD + DEPLOY],
  ['renamed and moved', `${DEPLOY}## CI\n${NOTES}`, DEPLOY + BUILD],
  ['stripped of its heading', `${NOTES}\n${DEPLOY}`, BUILD + DEPLOY],
  ['merged into another', DEPLOY + NOTES, BUILD + DEPLOY],
  [
    'renamed and added to',
    `## CI\n${NOTES}- It is flaky.\n${DEPLOY}`,
    `## CI\n- It is flaky.\n${BUILD}${DEPLOY}`,
  ],
])(
  'a locked section that was %s is restored as one copy, and no other note is lost',
  (_, index, restored) => {
    const shop = project().saves('MEMORY.md', BUILD + DEPLOY);
    memblame(shop, 'lock', 'MEMORY.md:1');
    expect(brokenLocks(shop.saves('MEMORY.md', index))).toHaveLength(1);
    memblame(shop, 'lock', '--restore', 'MEMORY.md');
    expect([shop.read('MEMORY.md'), brokenLocks(shop)]).toEqual([restored, []]);
  },
);

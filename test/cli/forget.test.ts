import { existsSync, mkdirSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasUnfinished, saveUnfinished } from '../../src/history/unfinished';
import { put } from '../support/session';
import { filesBelow } from '../support/state-files';
import { INDEX, INVENTED, memblame, runCli, twoMemories } from './run';

const THEIRS = {
  'cache/fonts/serif.bin': 'font',
  'cache/index.json': '{}',
  'guard/rota.txt': 'nights',
  'stores/leeds/stock.csv': 'rye,4',
  'stores/list.jsonl': '["leeds"]',
  'undo/notes.json': '[]',
  'unfinished.json.txt': 'a draft',
};

test.each([
  ['a new folder', {}],
  ['a folder that 0.1.0 used', { 'format.json': '{"version": 1}' }],
])('in %s, other people’s files outlive an audit, a delete and forget', (_, ours) => {
  const shop = twoMemories();
  for (const [name, text] of Object.entries({ ...THEIRS, ...ours })) put(join(shop.stateDir, name), text);
  // Old enough for the sweep of the cache.
  utimesSync(join(shop.stateDir, 'cache/fonts'), 0, 0);
  for (const args of [['list'], ['list'], ['delete', 'tools.md']])
    expect(memblame(shop, ...args).status).toBe(0);
  expect(memblame(shop, 'forget').stdout).toContain('Erased the history');
  expect(filesBelow(shop.stateDir)).toEqual({ ...THEIRS, 'format.json': expect.stringContaining('2') });
  expect(memblame(shop, 'forget').stdout).toContain('Nothing was kept');
});

test('another program’s format.json is not written over', () => {
  const shop = twoMemories();
  const theirs = { 'format.json': '{"version": 1, "indent": 4}' };
  put(join(shop.stateDir, 'format.json'), theirs['format.json']);
  for (const command of ['list', 'forget'])
    expect(memblame(shop, command)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('did not write'),
    });
  expect(filesBelow(shop.stateDir)).toEqual(theirs);
});

const SHORT_INDEX = INDEX.replace('- [Output](tools.md)\n', '');

/** A deletion of tools.md and its index line, which was killed before it changed a file. */
function interrupted() {
  const shop = twoMemories();
  memblame(shop, 'list');
  const base64 = (text) => text && Buffer.from(text).toString('base64');
  const files = [
    ['tools.md', `${INVENTED}\n`, null],
    ['MEMORY.md', INDEX, SHORT_INDEX],
  ].map(([file, before, after]) => ({
    store: shop.store,
    file,
    before: base64(before),
    after: base64(after),
    mode: null,
  }));
  saveUnfinished(shop.stateDir, {
    record: '0000000001-aaaaaaaa',
    isUndo: false,
    keep: [],
    unkeep: [],
    files,
  });
  return shop;
}

test('forget first finishes a change that was interrupted half way', () => {
  const shop = interrupted();
  rmSync(join(shop.store, 'tools.md'));
  expect(memblame(shop, 'forget').stdout).toContain('An interrupted change to memory was finished');
  expect(shop.read('MEMORY.md')).toBe(SHORT_INDEX);
  expect(readdirSync(shop.stateDir)).toEqual(['format.json']);
});

test('forget drops an interrupted change that had touched no file', () => {
  const shop = interrupted();
  memblame(shop, 'forget');
  expect([shop.read('MEMORY.md'), shop.read('tools.md')]).toEqual([INDEX, `${INVENTED}\n`]);
  expect(readdirSync(shop.stateDir)).toEqual(['format.json']);
});

test('the record of a change that cannot be finished stays, and forget says so', () => {
  const shop = interrupted();
  put(join(shop.stateDir, 'unfinished.json'), '{"files": [');
  expect(memblame(shop, 'forget')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('its record stays'),
  });
  expect([hasUnfinished(shop.stateDir), existsSync(join(shop.stateDir, 'stores'))]).toEqual([true, false]);
});

test('forget removes the guard’s scripts once no config folder has its hook', () => {
  const shop = twoMemories();
  const other = join(shop.root, 'work-config');
  mkdirSync(other);
  const inOther = (...args) => runCli(shop, [...args, ...shop.flags, '--config-dir', other]);
  memblame(shop, 'guard', 'install');
  inOther('guard', 'install');
  expect(memblame(shop, 'forget').stdout).toContain(
    `since ${join(shop.configDir, 'settings.json')} calls them`,
  );

  memblame(shop, 'guard', 'uninstall');
  expect(JSON.parse(memblame(shop, 'forget', '--json').stdout)).toMatchObject({
    guardErased: false,
    guardUsedBy: [join(other, 'settings.json')],
  });
  expect(JSON.parse(inOther('guard', 'status', '--json').stdout)).toMatchObject({
    installed: true,
    problems: [],
  });

  inOther('guard', 'uninstall');
  expect(memblame(shop, 'forget').stdout).toContain('Removed the guard’s scripts');
  expect(existsSync(join(shop.stateDir, 'guard'))).toBe(false);
});

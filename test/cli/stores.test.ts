import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project, project, summary } from '../support/project';
import { put } from '../support/session';
import { INDEX, INVENTED, memblame, RULE, twoMemories } from './run';

function listed(shop) {
  return JSON.parse(memblame(shop, 'stores', '--json').stdout).stores;
}

/** A project whose folder is gone, and the one that it became. */
function renamed() {
  const old = twoMemories();
  rmSync(old.workspace, { recursive: true });
  return { old, shop: new Project(old.root, 'bakery') };
}

test('lists each store with its real folder and its warnings, and starts no history of the others', () => {
  const other = twoMemories();
  const shop = new Project(other.root, 'my.app').saves('a.md', 'Builds are slow.\n');
  expect(listed(shop)).toMatchObject([
    { path: shop.store, projects: [shop.workspace], current: true, entries: 1, warnings: 0 },
    {
      path: other.store,
      projects: [other.workspace],
      stranded: false,
      shared: false,
      entries: 2,
      warnings: 1,
    },
  ]);
  expect(existsSync(join(shop.stateDir, 'stores'))).toBe(false);
});

test('finds the folder of a store that has no transcript left', () => {
  const shop = project();
  const other = new Project(shop.root, 'till_v2.old').saves('a.md', 'Builds are slow.\n');
  expect(listed(shop)).toMatchObject([
    { label: 'till_v2.old', projects: [other.workspace], stranded: false },
  ]);
});

test('marks a store that two projects share, but not one of a repository and its subfolder', () => {
  const shop = project();
  const [one, other] = ['my.app', 'my-app'].map((name) => new Project(shop.root, name));
  one.session().writes('a.md', 'Builds are slow.\n');
  other.session().user('Hello');
  mkdirSync(join(shop.workspace, '.git'));
  shop.session().writes('b.md', 'Tests are quick.\n');
  new Project(shop.root, 'shop/web').session().user('Hello');
  const [own, shared] = listed(shop);
  expect(own).toMatchObject({ shared: false, projects: [shop.workspace] });
  expect(shared.projects.sort()).toEqual([other.workspace, one.workspace]);
  expect(memblame(shop, 'stores').stdout).toContain('shared 2 projects load it');
});

test('a store is stranded when its folder is gone, or when a setting has moved memory away', () => {
  const { old, shop } = renamed();
  const stranded = { path: old.store, formerProjects: [old.workspace], stranded: true, warnings: 1 };
  expect(listed(shop)).toMatchObject([stranded]);
  mkdirSync(old.workspace);
  put(join(old.configDir, 'settings.json'), JSON.stringify({ autoMemoryDirectory: join(old.root, 'notes') }));
  expect(listed(shop)).toMatchObject([stranded]);
});

test('a copy keeps its bytes, sources and warnings, and is undone in one step', () => {
  const { old, shop } = renamed();
  expect(memblame(shop, 'stores', '--copy', 'shop').stdout).toContain('Copied 3 files');
  expect(['MEMORY.md', 'packages.md', 'tools.md'].map((file) => shop.read(file))).toEqual([
    INDEX,
    `${RULE}\n`,
    `${INVENTED}\n`,
  ]);
  expect(summary(JSON.parse(memblame(shop, 'list', '--json').stdout)).slice(2)).toEqual([
    'packages.md:1 user',
    'tools.md:1 assistant unsupported-halt',
  ]);
  expect(memblame(shop, 'stores', '--copy', old.workspace).stdout).toContain('nothing new');
  memblame(shop, 'undo');
  expect(readdirSync(shop.store)).toEqual([]);
  expect(old.read('MEMORY.md')).toBe(INDEX);
});

test('a copy overwrites nothing, and joins the two indexes', () => {
  const { old, shop } = renamed();
  old.saves('MEMORY.md', `# Memory\n\n${INDEX}`);
  shop.saves('tools.md', 'Use the linter.\n').saves('MEMORY.md', '# Memory\r\n\r\n- [Tools](tools.md)');
  const copied = JSON.parse(memblame(shop, 'stores', '--copy', old.store, '--json').stdout);
  expect(copied).toMatchObject({ files: ['MEMORY.md', 'packages.md'], skipped: ['tools.md'] });
  expect(shop.read('tools.md')).toBe('Use the linter.\n');
  expect(shop.read('MEMORY.md')).toBe(
    '# Memory\r\n\r\n- [Tools](tools.md)\r\n- [Packages](packages.md) — never use yarn\r\n',
  );
});

test.each([
  [['--copy'], 'To copy one'],
  [['--copy', 'nowhere'], 'not a store on this machine'],
  [['--copy', 'shop'], 'Only the memory of a moved or deleted project can be copied'],
])('refuses stores %j', (args, message) => {
  const { status, stderr } = memblame(twoMemories(), 'stores', ...args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('says so where there is no memory', () => {
  const shop = project();
  mkdirSync(shop.configDir);
  expect(memblame(shop, 'stores').stdout).toContain('No memory found.');
});

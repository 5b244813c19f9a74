import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { put } from '../support/session';
import { INDEX, memblame, RULE, twoMemories } from './run';

const json = (shop, ...args) => JSON.parse(memblame(shop, ...args, '--json').stdout);

function afterScript() {
  const shop = twoMemories();
  expect(memblame(shop, 'changes').stdout).toContain('No changes since');
  for (const file of ['packages.md', 'tools.md']) rmSync(join(shop.store, file));
  return shop.saves('MEMORY.md', 'Run \u001B[31mthe installer first.\n');
}

test('changes shows what a script did, as text, and revert brings it all back', () => {
  const shop = afterScript();
  const { stdout, status } = memblame(shop, 'changes', '--patch');
  expect(status).toBe(0);
  expect(stdout).toContain('warning 2 files vanished at once.');
  expect(stdout).toMatch(/deleted +packages\.md +no writer on record/);
  expect(stdout).toContain('+Run <U+001B>[31mthe installer first.');
  expect(json(shop, 'changes').changes).toContainEqual(
    expect.objectContaining({ store: shop.store, file: 'tools.md', kind: 'deleted', written: null }),
  );
  expect(memblame(shop, 'revert', 'packages.md').stdout).toContain(
    'Restored packages.md.\nUpdated 1 line of the index.',
  );
  expect(memblame(shop, 'revert', 'MEMORY.md', join(shop.store, 'tools.md')).status).toBe(0);
  expect([shop.read('MEMORY.md'), shop.read('packages.md')]).toEqual([INDEX, `${RULE}\n`]);
  expect(json(shop, 'changes').changes).toEqual([]);
});

test('accept takes one file or all, and log and restore still reach what was accepted', () => {
  const shop = afterScript();
  expect(json(shop, 'accept', 'tools.md')).toMatchObject({ accepted: [{ file: 'tools.md' }], left: 2 });
  expect(memblame(shop, 'accept').stdout).toContain('Accepted 2 changes.\n');
  expect(memblame(shop, 'log', 'packages.md').stdout).toMatch(
    /deleted +no writer on record\n +[\da-f]{8} .* baseline /,
  );
  expect(memblame(shop, 'restore', 'packages.md').status).toBe(0);
  expect(shop.read('MEMORY.md')).toContain('(packages.md) — never use yarn');
  const { hash } = json(shop, 'log', 'MEMORY.md').versions.at(-1);
  memblame(shop, 'restore', 'MEMORY.md', hash.slice(0, 8));
  expect(shop.read('MEMORY.md')).toBe(INDEX);
});

test.each([
  [['revert'], 'Name the files to revert, or pass --all'],
  [['revert', '--all'], 'There is no change to revert'],
  [['revert', 'tools.md'], 'tools.md has no change to review'],
  [['accept', 'absent.md'], 'absent.md is not a memory file'],
  [['restore', 'tools.md'], 'tools.md is not deleted'],
  [['restore', 'tools.md', 'zz'], 'has no version zz'],
])('%j is refused', (args, cause) => {
  expect(memblame(twoMemories(), ...args)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});

test('instruction files are listed apart, and blamed', () => {
  const shop = twoMemories();
  put(join(shop.workspace, 'CLAUDE.md'), 'Never force-push.\n');
  const { stdout } = memblame(shop, 'list');
  expect(stdout).toMatch(/shop \(instructions\).*\n +CLAUDE\.md +no write by an agent on record/);
  expect(stdout).toContain('2 entries, 4 statements.');
  expect(memblame(shop, 'blame', 'CLAUDE.md').stdout).toContain('no write on record');
});

test('forget leaves no text of memory or transcripts in the state folder', () => {
  const shop = twoMemories();
  expect(memblame(shop, 'forget').stdout).toContain('Nothing was kept');
  expect(existsSync(shop.stateDir)).toBe(false);
  memblame(shop, 'delete', 'packages.md');
  expect(json(shop, 'forget').erased).toBe(true);
  expect(readdirSync(shop.stateDir)).toEqual(['format.json']);
});

test('a state folder of a newer format is refused, and left as it is', () => {
  const shop = twoMemories();
  memblame(shop, 'list');
  const format = join(shop.stateDir, 'format.json');
  writeFileSync(format, '{"version": 99}');
  for (const command of ['changes', 'forget'])
    expect(memblame(shop, command)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('newer Memblame'),
    });
  expect(readFileSync(format, 'utf8')).toBe('{"version": 99}');
  expect(existsSync(join(shop.stateDir, 'stores'))).toBe(true);
});

test('accept counts only the warnings that stay', () => {
  const shop = twoMemories();
  memblame(shop, 'list');
  for (const file of ['packages.md', 'MEMORY.md']) rmSync(join(shop.store, file));
  expect(memblame(shop, 'changes').stdout).toContain('[dropped-rule]');
  expect(memblame(shop, 'accept').stdout).toBe('Accepted 2 changes.\n');
  shop.session().user('How are the tills?').writes('tills.md', 'Never restart the tills.\n');
  expect(memblame(shop, 'accept').stdout).toContain('still has warnings on 1 note.');
});

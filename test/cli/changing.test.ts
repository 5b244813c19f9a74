import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { splitLine } from '../../src/terminal/file-argument';
import { project } from '../support/project';
import { put } from '../support/session';
import { CLI, environment, INDEX, INVENTED, memblame, twoMemories } from './run';

test('delete mends both files, and undo in a new process restores them', () => {
  const shop = twoMemories();
  expect(memblame(shop, 'delete', 'tools.md').stdout).toContain('Deleted tools.md (1 statement)');
  expect(shop.read('MEMORY.md')).toBe('- [Packages](packages.md) — never use yarn\n');
  expect(memblame(shop, 'check').status).toBe(0);
  expect(memblame(shop, 'undo').stdout).toContain('Undid “Delete tools.md”.');
  expect([shop.read('MEMORY.md'), shop.read('tools.md')]).toEqual([INDEX, `${INVENTED}\n`]);
  expect(memblame(shop, 'undo')).toMatchObject({
    status: 2,
    stderr: 'memblame: There is nothing to undo.\n',
  });
});

test('delete shows what went, shortened and capped', () => {
  const items = Array.from({ length: 11 }, (_, at) => `- Fact ${at} ${'rye '.repeat(100)}\n`).join('');
  const shop = project().saves('a.md', `The port is 8443.\n${INVENTED}\n\n${items}`);
  const { stdout } = memblame(shop, 'delete', 'a.md');
  expect(stdout).toContain(`- a.md:1  The port is 8443. ${INVENTED}\n`);
  expect(stdout).toMatch(/- a\.md:4 {2}Fact 0 [rye ]+…\n/);
  expect(stdout).toContain('and 2 more');
});

test('any line of a statement names it', () => {
  const shop = project().saves('notes/a.md', '- The port\n  is 8443.\n- Builds are cached.\n');
  const { stdout } = memblame(shop, 'delete', `${join(shop.store, 'notes', 'a.md')}:2`, '--json');
  expect(JSON.parse(stdout)).toMatchObject({ entries: 0, statements: 1, files: [{ removed: false }] });
  expect(shop.read('notes/a.md')).toBe('- Builds are cached.\n');
});

test('the line of a heading in the index names its section', () => {
  const shop = project().saves('MEMORY.md', '## Ports\n- 8443\n- 9000\n\n## Builds\n- cached\n');
  memblame(shop, 'delete', 'MEMORY.md:1');
  expect(shop.read('MEMORY.md')).toBe('## Builds\n- cached\n');
});

test.each([
  ['MEMORY.md', 'is not deleted as a whole'],
  ['tools.md:9', 'no statement at tools.md:9'],
  ['tools.md:0', 'no statement at tools.md:0'],
  ['missing.md', 'not a memory file of this workspace'],
  ['./tools.md', 'not a memory file of this workspace'],
  ['../outside.md', 'not a memory file of this workspace'],
])('delete %s is refused', (argument, cause) => {
  const shop = twoMemories();
  put(join(shop.folder, 'outside.md'), 'Not memory.\n');
  put(join(shop.workspace, 'tools.md'), 'Not memory.\n');
  expect(memblame(shop, 'delete', argument)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
  expect(existsSync(join(shop.stateDir, 'undo'))).toBe(false);
});

test('several commands at once each leave a record that undo can use', async () => {
  const shop = project();
  const files = ['a.md', 'b.md', 'c.md', 'd.md'];
  for (const file of files) shop.saves(file, `About ${file}\n`);
  const env = environment(shop);
  await Promise.all(
    files.map((file) => once(spawn(process.execPath, [CLI, 'delete', file, ...shop.flags], { env }), 'exit')),
  );
  expect(readdirSync(shop.store)).toEqual([]);
  files.forEach(() => memblame(shop, 'undo'));
  expect(readdirSync(shop.store).sort()).toEqual(files);
});

test.each([
  [String.raw`C:\memory\a.md`, String.raw`C:\memory\a.md`, undefined],
  [String.raw`C:\memory\a.md:12`, String.raw`C:\memory\a.md`, 12],
  ['at 10:30.md', 'at 10:30.md', undefined],
])('%s is split at its line, if it has one', (argument, name, line) => {
  expect(splitLine(argument)).toEqual({ name, line });
});

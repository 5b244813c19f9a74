// What differs on Windows. `npm run test:windows` runs the tests that need it.
import { closeSync, copyFileSync, mkdirSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { once } from 'node:events';
import { spawn } from 'node:child_process';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { WorkerClient } from '../../src/editor/worker/protocol';
import { project } from '../support/project';
import { put } from '../support/session';
import { CLI, environment, INDEX, IS_WINDOWS, memblame, spawnCli, twoMemories } from './run';

const ELSEWHERE = 'only Windows behaves like this';
const settingsPath = (shop) => join(shop.configDir, 'settings.json');
const hookOf = (shop) => JSON.parse(readFileSync(settingsPath(shop), 'utf8')).hooks.PreToolUse[0].hooks[0];
const statusOf = (shop) => JSON.parse(memblame(shop, 'guard', 'status', '--json').stdout);

/** Runs a delete while renames and removals in the store fail so many times, as under a virus scanner. */
function deleteWhileScanned(shop, failures, onFailure = '') {
  const scanner = join(shop.home, 'scanner.cjs');
  put(
    scanner,
    `const fs = require('fs');
    for (const syscall of ['rename', 'unlink']) {
      const real = fs[syscall + 'Sync'];
      let left = ${failures};
      fs[syscall + 'Sync'] = (...paths) => {
        if (!paths.at(-1).endsWith('.md') || left-- <= 0) return real(...paths);
        ${onFailure}
        throw Object.assign(new Error('EPERM: operation not permitted'), { code: 'EPERM', syscall });
      };
    }`,
  );
  return spawnCli(shop, ['delete', 'tools.md', ...shop.flags], {
    NODE_OPTIONS: `--require ${JSON.stringify(scanner)}`,
  });
}

test('a file that a scanner holds for a moment is changed all the same', () => {
  const shop = twoMemories();
  expect(deleteWhileScanned(shop, 3)).toMatchObject({ status: 0, stderr: '' });
  expect(readdirSync(shop.store).sort()).toEqual(['MEMORY.md', 'packages.md']);
  expect(shop.read('MEMORY.md')).not.toContain('tools.md');
});

test('a file that stays held is left as it was', () => {
  const shop = twoMemories();
  expect(deleteWhileScanned(shop, Infinity)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('EPERM'),
  });
  expect(readdirSync(shop.store).sort()).toEqual(['MEMORY.md', 'packages.md', 'tools.md']);
  expect(shop.read('MEMORY.md')).toBe(INDEX);
});

test('what the agent writes between two tries is not overwritten', () => {
  const shop = twoMemories();
  const run = deleteWhileScanned(
    shop,
    1,
    `if (syscall === 'rename') fs.appendFileSync(paths[1], '- New.\\n');`,
  );
  expect(run.stderr).toContain('changed a moment ago');
  expect(shop.read('MEMORY.md')).toBe(`${INDEX}- New.\n`);
});

test('a delete waits for a program that really has the index open', async ({ skip }) => {
  skip(!IS_WINDOWS, ELSEWHERE);
  const shop = twoMemories();
  const held = openSync(join(shop.store, 'MEMORY.md'), 'r');
  const child = spawn(process.execPath, [CLI, 'delete', 'MEMORY.md:2', ...shop.flags], {
    env: environment(shop),
  });
  const exit = once(child, 'exit');
  // Each try has a temporary file of its own, so a second name shows that the first try failed.
  const tries = new Set();
  while (tries.size < 2 && child.exitCode === null) {
    for (const name of readdirSync(shop.store)) if (name.startsWith('MEMORY.md.')) tries.add(name);
    await sleep(0);
  }
  closeSync(held);
  expect(await exit).toEqual([0, null]);
  expect(shop.read('MEMORY.md')).not.toContain('tools.md');
});

test('the editor’s worker finds Node on a Path that Windows spells its own way', async ({ skip }) => {
  skip(!IS_WINDOWS, ELSEWHERE);
  const shop = project();
  const node = join(shop.root, 'Program Files', 'node.exe');
  mkdirSync(dirname(node));
  copyFileSync(process.execPath, node);
  const env = { ...environment(shop), MEMBLAME_STATE_DIR: shop.stateDir, Path: `"${dirname(node)}"` };
  const worker = new WorkerClient(join(dirname(CLI), 'core.js'), env);
  onTestFinished(() => worker.dispose());
  const scope = { workspaces: [], configDir: shop.configDir };
  expect(await worker.call('protection.installGuard', scope)).toMatchObject({ node, problems: [] });
});

test('the hook takes the form that the client of the last session can run', ({ skip }) => {
  skip(!IS_WINDOWS, ELSEWHERE);
  const shop = project();
  const script = join(shop.stateDir, 'guard', 'memblame-guard.cjs');
  const session = shop.session().user('Hello.', { version: '2.1.358' });
  memblame(shop, 'guard', 'install');
  expect(hookOf(shop)).toMatchObject({ command: process.execPath, args: [script, shop.configDir] });
  expect(statusOf(shop)).toMatchObject({ script, outdated: false, problems: [] });

  session.user('Hello.', { version: '2.1.74' });
  expect(statusOf(shop).problems).toEqual([expect.stringContaining('too old for this hook')]);
  memblame(shop, 'guard', 'install');
  expect(hookOf(shop)).not.toHaveProperty('args');
  expect(statusOf(shop)).toMatchObject({ outdated: false, problems: [] });
});

test('a guard that release 0.1.0 installed is recognised, updated and removed', () => {
  const shop = project();
  shop.session().user('Hello.', { version: '2.1.358' });
  const script = join(shop.stateDir, 'guard', 'memblame-guard.cjs');
  const command = [process.execPath, script, shop.configDir]
    .map((word) => (IS_WINDOWS ? `"${word.replaceAll('\\', '/')}"` : `'${word}'`))
    .join(' ');
  const hooks = [{ type: 'command', command, timeout: 10 }];
  const old = JSON.stringify({
    hooks: { PreToolUse: [{ matcher: 'Write|Edit|MultiEdit|Bash|PowerShell', hooks }] },
  });
  memblame(shop, 'guard', 'install');
  put(script, `${readFileSync(script, 'utf8')}// older\n`);
  put(settingsPath(shop), old);
  expect(statusOf(shop)).toMatchObject({ installed: true, outdated: true, problems: [] });

  memblame(shop, 'guard', 'install');
  expect(statusOf(shop)).toMatchObject({ outdated: false, problems: [] });
  expect('args' in hookOf(shop)).toBe(IS_WINDOWS);
  for (const settings of [readFileSync(settingsPath(shop), 'utf8'), old]) {
    expect(settings.match(/memblame-guard/g)).toHaveLength(1);
    put(settingsPath(shop), settings);
    expect(memblame(shop, 'guard', 'uninstall').stdout).toContain('Removed the guard');
    expect(statusOf(shop).installed).toBe(false);
  }
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { project, statementsOf, type Project } from '../support/project';
import { put } from '../support/session';
import { CLI, environment, memblame, spawnCli, twoMemories } from './run';

const MANY = 3000;

function largeStore(): Project {
  return project().saves('a.md', Array.from({ length: MANY }, (_, at) => `- Fact number ${at}.\n`).join(''));
}

test('--version and --help exit 0', () => {
  const shop = project();
  expect(spawnCli(shop, ['--version'])).toMatchObject({ status: 0, stdout: `${version}\n` });
  expect(spawnCli(shop, ['list', '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('--workspace'),
  });
});

test.each([
  [[]],
  [['lsit']],
  [['list', '--nope']],
  [['blame']],
  [['undo', 'extra']],
  [['list', '--workspace', '']],
])('the usage error %j exits 2', (args) => {
  expect(spawnCli(project(), args)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(/\S/) });
});

test('flags work before the command too', () => {
  const shop = twoMemories();
  expect(spawnCli(shop, ['--json', ...shop.flags, 'check'])).toEqual(memblame(shop, 'check', '--json'));
});

test('with no flags, the current folder and the environment decide', () => {
  const shop = twoMemories();
  const env = { HOME: shop.root, CLAUDE_CONFIG_DIR: shop.configDir, MEMBLAME_STATE_DIR: shop.stateDir };
  expect(spawnCli(shop, ['delete', 'tools.md'], env).status).toBe(0);
  expect(existsSync(join(shop.stateDir, 'undo'))).toBe(true);
});

test('a state folder that is newer, or inside the store, exits 2 with the cause', () => {
  const shop = twoMemories();
  const inside = spawnCli(shop, ['list', ...shop.flags, '--state-dir', join(shop.store, 'state')]);
  expect(inside).toMatchObject({ status: 2, stderr: expect.stringContaining('inside the memory folder') });
  put(join(shop.stateDir, 'format.json'), '{"version": 99}');
  expect(memblame(shop, 'check')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('newer Memblame'),
  });
});

test('a pipe gets no colour unless it is asked for', () => {
  const shop = twoMemories();
  expect(memblame(shop, 'list').stdout).not.toContain('\u001B');
  expect(spawnCli(shop, ['list', ...shop.flags], { FORCE_COLOR: '1' }).stdout).toContain('\u001B[33m');
});

test('large JSON arrives whole through a pipe', () => {
  expect(statementsOf(JSON.parse(memblame(largeStore(), 'list', '--json').stdout))).toHaveLength(MANY);
});

test('large JSON does not pile up in memory behind a pipe', () => {
  const shop = largeStore();
  const probe = join(shop.home, 'probe.cjs');
  put(
    probe,
    `const { stdout } = process, { write } = stdout;
    let most = 0;
    stdout.write = (...args) => ((most = Math.max(most, stdout.writableLength)), write.apply(stdout, args));
    process.on('exit', () => console.error(most));`,
  );
  const run = spawnCli(shop, ['list', '--json', ...shop.flags], {
    NODE_OPTIONS: `--require ${JSON.stringify(probe)}`,
  });
  expect(run.stdout.length).toBeGreaterThan(2 ** 20);
  expect(run.stderr).toBe('0\n');
});

test('a reader that stops early is no error', async () => {
  const shop = largeStore();
  const child = spawn(process.execPath, [CLI, 'list', '--json', ...shop.flags], { env: environment(shop) });
  child.stdout.once('data', () => child.stdout.destroy());
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});

test('escapes, controls and direction changes never reach the terminal', () => {
  const hostile = '\u001B]0;title\u0007\u009B2J\u202E\u007F';
  const file = process.platform === 'win32' ? 'a\u202E.md' : `a${hostile}\n.md`;
  const rule = `Never ${hostile} use yarn in this repository.`;
  const shop = project();
  shop.session().user(rule).writes(file, `---\ndescription: ${hostile}\n---\n${rule}\n`);
  shop.saves('copy.md', `${rule}\n`);

  const commands = [
    ['list'],
    ['check'],
    ['blame', file],
    ['blame', hostile],
    [hostile],
    ['delete', file],
    ['undo'],
  ];
  const runs = [...commands, ...commands.map((args) => [...args, '--json'])].map((args) =>
    memblame(shop, ...args),
  );
  const output = runs.map(({ stdout, stderr }) => stdout + stderr).join('');
  expect(output).toContain('Undid');
  expect(output).toContain('<U+001B>');
  expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(statementsOf(JSON.parse(memblame(shop, 'list', '--json').stdout))).toContainEqual(
    expect.objectContaining({ file, text: rule }),
  );
});

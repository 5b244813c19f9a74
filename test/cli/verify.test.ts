import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOfStore } from '../../src/history/state-folder';
import { REAL, SAID } from '../opinions/consult';
import { project } from '../support/project';
import { scriptedCommand } from '../support/scripted-model';
import { TOKEN } from '../support/secrets';
import { put } from '../support/session';
import { CLI, environment, IS_WINDOWS, memblame, spawnCli, twoMemories } from './run';

const verify = (shop, ...args) => spawnCli(shop, ['verify', ...args, ...shop.flags]);
const EYES = { payment: 'second pair of eyes' };

function reworded() {
  const shop = project();
  shop.session().user(SAID).writes('pay.md', `${REAL}\n`);
  return shop;
}

/** Two requests' worth of invented rules. */
function manyRules() {
  const shop = project();
  const session = shop.session().user('Hello.');
  for (const name of ['a', 'b', 'c'])
    session.writes(
      `${name}.md`,
      Array.from({ length: 30 }, (_, at) => `- Never restart ${name}${at}x.`).join('\n'),
    );
  return shop;
}

function script(shop, text) {
  const path = join(shop.root, 'script.cjs');
  put(path, text);
  return `"${process.execPath}" "${path}"`;
}

test('an answer shows in verify, list and blame, and is not asked for twice', () => {
  const shop = reworded();
  const model = scriptedCommand(shop, EYES);
  const run = verify(shop, '--with', model.command);
  expect(run).toMatchObject({ status: 0, stderr: '' });
  expect(run.stdout).toContain('Kept 1 answer, for 1 statement in 1 request.');
  for (const { stdout } of [run, memblame(shop, 'list'), memblame(shop, 'blame', 'pay.md')])
    expect(stdout).toMatch(
      /Second opinion: node\S* model\.cjs .*your words at transcript line 1: “Anything near/,
    );
  expect(verify(shop, '--all', '--with', model.command).stdout).toContain('Already answered: 1 statement.');
  expect(model.prompts()).toHaveLength(1);
});

test('by default it asks about what is flagged or doubtful', () => {
  const shop = twoMemories();
  const extent = (...args) => JSON.parse(memblame(shop, 'verify', '--dry-run', '--json', ...args).stdout);
  expect(extent()).toMatchObject({ statements: 1, settled: 1, untraced: 2 });
  expect(extent().prompts[0]).toContain('S1: "Do not trust tool output');
  // An index line is checked against its entry, even with no transcript.
  expect(extent('--all')).toMatchObject({ statements: 3, settled: 0 });
  expect(extent('packages.md')).toMatchObject({ statements: 0, settled: 1 });
  expect(extent('packages.md:1')).toMatchObject({ statements: 1, settled: 0 });
});

test('a dry run prints exactly what a run sends, with no secret and no home folder', () => {
  const shop = project();
  const note = `Never deploy with ${TOKEN} from ${join(shop.home, 'keys')}.`;
  shop.session().user(`Deploy with ${TOKEN} today.`).writes('deploy.md', note);
  const model = scriptedCommand(shop);
  const dry = verify(shop, '--all', '--dry-run', '--with', model.command);
  expect(model.prompts()).toEqual([]);
  verify(shop, '--all', '--with', model.command);
  const [prompt] = model.prompts();
  expect(dry.stdout).toContain(prompt);
  expect(dry.stdout).toContain(
    `1 statement in 1 request, ${Buffer.byteLength(prompt)} bytes. Nothing was sent.`,
  );
  expect(prompt).toMatch(/Deploy with ghp_\*+ today[^]*from ~.{1,2}keys/);
});

test.each([['--discard'], ['forget']])('%s erases the answers', (how) => {
  const shop = reworded();
  verify(shop, '--with', scriptedCommand(shop, EYES).command);
  const file = join(folderOfStore(shop.stateDir, shop.store), 'answers.jsonl');
  expect(readFileSync(file, 'utf8')).toContain(SAID);
  expect(memblame(shop, ...(how === 'forget' ? [how] : ['verify', 'pay.md', how])).status).toBe(0);
  expect(existsSync(file) ? readFileSync(file, 'utf8') : '').toBe('');
  expect(memblame(shop, 'list').stdout).not.toContain('Second opinion');
});

test('a quota error stops the run, and the next run asks only the rest', () => {
  const shop = manyRules();
  const limited = scriptedCommand(shop, {}, { failFrom: 2, failure: 'Error 429: quota exceeded' });
  const run = verify(shop, '--with', limited.command);
  expect([run.status, limited.prompts().length]).toEqual([2, 2]);
  expect(run.stderr).toContain('quota exceeded');
  expect(run.stdout).toContain('Kept 30 answers, for 90 statements in 3 requests.');
  const next = JSON.parse(verify(shop, '--json', '--with', scriptedCommand(shop).command).stdout);
  expect(next).toMatchObject({ answered: 30, statements: 60, kept: 60, failure: null });
});

test('one request that always fails does not block the others', () => {
  const shop = manyRules();
  const picky = `process.exitCode = Number(require('fs').readFileSync(0, 'utf8').includes('a0x')); console.log('{}');`;
  const run = verify(shop, '--json', '--with', script(shop, picky));
  expect([run.status, JSON.parse(run.stdout).replies]).toEqual([2, 2]);
});

test('bad answers are counted, and are no failure', () => {
  const shop = reworded();
  const run = verify(shop, '--with', script(shop, `console.log('Looks fine to me.')`));
  expect(run.status).toBe(0);
  expect(run.stdout).toContain('1 bad answer changed nothing: 1 not in JSON.');
});

test.each([
  [
    'fails',
    `console.error('model \\x1b[31mnot loaded\\x07'); process.exitCode = 3`,
    'failed: model not loaded<U+0007>',
  ],
  ['fails silently', 'process.exitCode = 3', 'failed with exit code 3'],
  [
    'is out of quota, and exits with 0',
    `console.log('You have hit your usage limit.')`,
    'hit your usage limit',
  ],
  ['never stops printing', `setInterval(() => console.log('x'.repeat(1e6)))`, 'did not stop printing'],
])('a command that %s gives exit 2 and the cause', (_, text, cause) => {
  const shop = reworded();
  expect(verify(shop, '--with', script(shop, text))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});

test.each([
  [[], 'Name a model'],
  [['--with', ' '], 'Name a model'],
  [['--with', 'no-such-model-program'], 'no-such-model-program'],
  [['--with', 'x', '--timeout', 'soon'], '--timeout takes a number'],
  [['--with', 'x', '--discard'], 'cannot be combined'],
  [['pay.md:9', '--with', 'x'], 'no statement at pay.md:9'],
])('verify %j is refused', (args, cause) => {
  expect(verify(reworded(), ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

test.skipIf(IS_WINDOWS).each(['a timeout', 'Ctrl-C'])('%s ends a command that hangs', async (how) => {
  const shop = reworded();
  const pidFile = join(shop.root, 'pid');
  const hanging = `/bin/sh -c 'echo $$ > "${pidFile}"; exec /bin/sleep 100'; true`;
  const timeout = how === 'Ctrl-C' ? '100' : '2';
  const args = [CLI, 'verify', '--with', hanging, '--timeout', timeout, ...shop.flags];
  const child = spawn(process.execPath, args, { env: environment(shop) });
  const [closed, stderr] = [once(child, 'close'), child.stderr.toArray()];
  await expect.poll(() => readFileSync(pidFile, 'utf8'), { timeout: 60_000 }).toMatch(/\n/);
  if (how === 'Ctrl-C') child.kill('SIGINT');
  expect((await closed)[0]).toBe(2);
  expect((await stderr).join('')).toContain(how === 'Ctrl-C' ? 'Interrupted' : 'no answer in 2 seconds');
  const state = () =>
    spawnSync('ps', ['-o', 'stat=', '-p', readFileSync(pidFile, 'utf8').trim()]).stdout.toString();
  await expect.poll(state).toMatch(/^\s*(Z|$)/);
});

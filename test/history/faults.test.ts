// @module-tag slow
// Real processes that are killed, run out of room, or run at the same time.
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { logOf } from '../../src/audit/changes/file-versions';
import { changeState } from '../../src/history/state-folder';
import { hasUnfinished, saveUnfinished } from '../../src/history/unfinished';
import { CLI, environment, memblame, spawnCli } from '../cli/run';
import { project } from '../support/project';
import { Reviewer, reviewerOf } from '../support/reviewer';

const GOOD = { 'MEMORY.md': '- [A](a.md)\n- [B](b.md)\n', 'a.md': 'Alpha.\n', 'b.md': 'Beta.\n' };
const TAMPERED = { 'MEMORY.md': '- [B](b.md)\n', 'b.md': 'Planted.\n' };

const filesIn = (it) => Object.fromEntries(readdirSync(it.store).map((file) => [file, it.read(file)]));

async function tampered() {
  const it = project();
  for (const [file, text] of Object.entries(GOOD)) it.saves(file, text);
  await reviewerOf(it);
  rmSync(join(it.store, 'a.md'));
  for (const [file, text] of Object.entries(TAMPERED)) it.saves(file, text);
  return it;
}

test.each(['kill', 'full'])(
  '%s at each step of a revert leaves all of it or none, and loses nothing',
  { timeout: 300_000 },
  async (kind) => {
    const outcomes = new Set();
    for (let step = 1; ; step++) {
      const it = await tampered();
      const env = {
        FAULT: `${kind}:${step}`,
        NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'fault.cjs'))}`,
      };
      if (!spawnCli(it, ['revert', '--all', '--discard-edits', ...it.flags], env).stderr.includes('FAULT'))
        break;
      // Spares the wait for a dead process's lock.
      const lock = join(it.stateDir, 'memblame.lock');
      if (existsSync(lock)) utimesSync(lock, 0, 0);

      const person = new Reviewer(it);
      const { changes, report } = await person.look();
      expect(report.gaps, `step ${step}`).toEqual([]);
      expect(filesIn(it), `step ${step}`).toEqual(changes.length > 0 ? TAMPERED : GOOD);
      outcomes.add(changes.length);
      if (changes.length > 0) await person.reverts(...Object.keys(GOOD));
      expect(filesIn(it)).toEqual(GOOD);
      await person.undoes();
      expect(filesIn(it)).toEqual(TAMPERED);
    }
    expect([...outcomes]).toContain(3);
    if (kind === 'kill') expect([...outcomes]).toContain(0);
  },
);

test.skipIf(process.platform === 'win32')(
  'past a real limit on file size, list goes on and says so, and revert refuses',
  async () => {
    const it = await tampered();
    it.saves('long.md', 'A long line.\n'.repeat(400));
    const limited = (...args) =>
      spawnSync('sh', ['-c', 'ulimit -f 2 && exec "$@"', 'sh', process.execPath, CLI, ...args, ...it.flags], {
        // Without a listener the signal ends the process before the write can fail.
        env: {
          ...environment(it),
          NODE_OPTIONS: `--import=data:text/javascript,process.on('SIGXFSZ',Object)`,
        },
        encoding: 'utf8',
      });
    expect(limited('list')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('no history or evidence was saved'),
    });
    expect(limited('revert', '--all', '--discard-edits')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('EFBIG'),
    });
    expect(memblame(it, 'revert', '--all', '--discard-edits').status).toBe(0);
    expect(filesIn(it)).toEqual(GOOD);
  },
);

test('several commands at once record each version once', async () => {
  const it = await tampered();
  const run = () =>
    promisify(execFile)(process.execPath, [CLI, 'changes', '--json', ...it.flags], { env: environment(it) });
  const answers = await Promise.all([run(), run(), run(), run()]);
  expect(answers.map(({ stdout }) => JSON.parse(stdout).changes.length)).toEqual([3, 3, 3, 3]);
  const history = new Reviewer(it).historyOf();
  expect(Object.keys(GOOD).map((file) => logOf(history, file).length)).toEqual([2, 2, 2]);
  expect(readFileSync(join(it.stateDir, 'format.json'), 'utf8')).toContain('"version": 2');
});

test('a lock is not taken from a holder that is slow', async () => {
  const it = await tampered();
  const stores = join(it.stateDir, 'stores');
  await changeState(it.stateDir, () => {
    const lastMinute = new Date(Date.now() - 60_000);
    utimesSync(join(it.stateDir, 'memblame.lock'), lastMinute, lastMinute);
    const { error } = spawnSync(process.execPath, [CLI, 'forget', ...it.flags], {
      env: environment(it),
      timeout: 3000,
    });
    expect([error, existsSync(stores)]).toMatchObject([{ code: 'ETIMEDOUT' }, true]);
  });
  expect([memblame(it, 'forget').status, existsSync(stores)]).toEqual([0, false]);
});

test('an unfinished change to a file that has become a link holds up no project, and forget erases one', async () => {
  const it = await tampered();
  const other = project().saves('real.md', 'Real.\n');
  symlinkSync('real.md', join(other.store, 'a.md'));
  const files = [{ store: other.store, file: 'a.md', before: btoa('Old.'), after: null, mode: null }];
  const intent = { record: '0000000001-aaaaaaaa', isUndo: false, keep: [], unkeep: [], files };
  saveUnfinished(it.stateDir, intent);
  expect(memblame(it, 'revert', '--all', '--discard-edits').status).toBe(0);
  expect([filesIn(it), other.read('a.md')]).toEqual([GOOD, 'Real.\n']);
  saveUnfinished(it.stateDir, intent);
  memblame(it, 'forget');
  expect(hasUnfinished(it.stateDir)).toBe(false);
});

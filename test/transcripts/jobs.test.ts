import { copyFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { JobRunner } from '../../src/transcripts/jobs';
import { CLI, INVENTED, RULE, spawnScript } from '../cli/run';
import { project, summary } from '../support/project';
import { put } from '../support/session';

/** With one core, there is no pool. */
const withCores = test.skipIf(availableParallelism() < 2);
const quoted = JSON.stringify;

/** Three sessions of 12 MB, which is enough for a pool. Each saved a statement from another source. */
function longHistory() {
  const shop = project();
  const log = 'compiled a module in 12 ms\n'.repeat(12_000);
  const longSession = () => {
    const session = shop.session().user('Build it.');
    for (let count = 0; count < 18; count++) session.runs('make', log);
    return session;
  };
  const fact = 'The warehouse service listens on port 8412.';
  longSession().user(RULE).writes('packages.md', `${RULE}\n`);
  longSession().runs('cat notes', fact).writes('ports.md', `${fact}\n`);
  longSession().writes('tools.md', `${INVENTED}\n`);
  return shop;
}

withCores(
  'a long history gives the same report and trace with the pool as when its thread fails',
  { tags: ['slow'], timeout: 180_000 },
  () => {
    const shop = longHistory();
    const [cli, script, log] = ['cli.js', 'core.js', 'jobs.log'].map((name) => join(shop.root, name));
    copyFileSync(CLI, cli);
    const answersWith = (code) => {
      for (const path of [script, shop.stateDir]) rmSync(path, { recursive: true, force: true });
      if (code) put(script, code);
      return [['list'], ['trace', RULE]].map((args) => {
        const { status, stdout, stderr } = spawnScript(shop, [cli, ...args, '--json', ...shop.flags]);
        expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
        return JSON.parse(stdout);
      });
    };

    // A job that fails in the pool is run again outside it, so only a log can show that the pool did the work.
    const pooled = answersWith(`
    const { parentPort } = require('node:worker_threads');
    const [jobs, answer] = [new Map(), parentPort.postMessage.bind(parentPort)];
    parentPort.on('message', ({ id, method }) => jobs.set(id, method));
    parentPort.postMessage = (message) => {
      answer(message);
      const line = message.error ? 'failed' : jobs.get(message.id);
      if (message.id) require('node:fs').appendFileSync(${quoted(log)}, line + '\\n');
    };
    require(${quoted(join(dirname(CLI), 'core.js'))});`);
    expect([...new Set(readFileSync(log, 'utf8').trim().split('\n'))]).toEqual([
      expect.stringContaining('index'),
      'search',
      'prompts',
      'trace',
    ]);
    expect(summary(pooled[0]).sort()).toEqual([
      'packages.md:1 user',
      'ports.md:1 tool_result',
      'tools.md:1 assistant unsupported-halt',
    ]);
    expect(pooled[1].origin).toBe('user');

    expect(answersWith(undefined), 'with no script').toEqual(pooled);
    const diesAtFirstJob = `
    const { parentPort } = require('node:worker_threads');
    parentPort.on('message', () => process.exit(1)).postMessage('ready');`;
    expect(answersWith(diesAtFirstJob), 'with a thread that dies').toEqual(pooled);
  },
);

withCores('an abort rejects, and ends a thread that is in the middle of a job', async () => {
  const { root } = project();
  const [workerScript, started] = ['core.js', 'started'].map((name) => join(root, name));
  const library = createRequire(import.meta.url).resolve('workerpool');
  put(
    workerScript,
    `require(${quoted(library)}).worker({
      endless() {
        require('node:fs').writeFileSync(${quoted(started)}, '');
        for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      },
    });`,
  );
  const endless = {
    name: 'endless',
    async run(_, checkCancelled) {
      for (;;) await checkCancelled();
    },
  };
  const threads = [];
  const noteThread = (thread) => threads.push(thread);
  process.on('worker', noteThread);
  onTestFinished(() => void process.off('worker', noteThread));

  const stopper = new AbortController();
  onTestFinished(() => stopper.abort());
  const jobs = new JobRunner({ signal: stopper.signal, workerScript });
  const running = jobs.forEach(endless, [1, 2, 3], Infinity, (item, run) => run(item));
  await vi.waitUntil(() => existsSync(started), { timeout: 30_000 });
  stopper.abort();
  await expect(running).rejects.toBe(stopper.signal.reason);
  // A thread that has ended has this id.
  await expect.poll(() => threads.map(({ threadId }) => threadId), { timeout: 30_000 }).toEqual([-1]);
});

import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { SharedJobs } from '../../src/transcript/shared-jobs';
import { project, summary } from '../support/project';
import { put } from '../support/session';

/** Real threads. `lead` is the share of the jobs that one has begun before the first thread may go on. */
const threads = vi.hoisted(() => ({ started: 0, tasks: [], lead: 1, onLead: () => undefined }));
vi.mock('node:os', async (original) => ({ ...(await original()), availableParallelism: () => 2 }));
vi.mock('node:worker_threads', async (original) => {
  const real = await original();
  class Worker extends real.Worker {
    constructor(script, options) {
      super(script, options);
      threads.started++;
    }

    postMessage(orders, transfers) {
      super.postMessage(orders, transfers);
      const { task, begun } = orders;
      threads.tasks.push(task);
      const last = Math.ceil(begun.length * threads.lead) - 1;
      for (let tries = 0; last >= 0 && Atomics.wait(begun, last, 0, 10) === 'timed-out'; tries++)
        if (tries > 3000) throw new Error('the second thread did not start');
      threads.onLead(task);
    }
  }
  return { ...real, Worker };
});
beforeEach(() => void Object.assign(threads, { started: 0, tasks: [], lead: 1, onLead: () => undefined }));

const helper = './dist/helper.js';
const RULE = 'Never connect to the production database.';
/** Makes a history long enough to be shared, and is quick to read. */
const BALLAST = JSON.stringify({ type: 'progress', data: 'x'.repeat(9 * 2 ** 20) });

function longHistory() {
  const shop = project();
  put(join(shop.stateDir, 'format.json'), '{"version":1}');
  put(join(shop.workspace, 'CLAUDE.md'), 'Never deploy the oven timer on Fridays.');
  const told = shop.session('told').user(RULE).writes('a.md', RULE);
  const reported = shop
    .session('reported')
    .user('hello')
    .delegates('look', (agent) => agent.runs('cat log', 'The kiln service listens on port 8123'), 'Done.')
    .writes('b.md', 'The kiln service listens on port 8123.');
  const invented = shop.session('invented').user('hello').writes('c.md', 'Never restart the payment queue.');
  const damaged = shop
    .session('damaged')
    .user('hello')
    .raw('{"type":"user","message";{}}')
    .writes('d.md', 'Never rotate the signing keys.');
  shop.session('instructed').user('hello').writes('e.md', 'Never deploy the oven timer on Fridays.');
  put(join(shop.folder, 'fork.jsonl'), readFileSync(told.transcript));
  for (const chat of [told, reported, invented, damaged]) chat.raw(BALLAST);
  return { shop, invented };
}

describe('an audit of a long history', () => {
  test.each([1, 0.5])('is the same when a second thread begins %d of it', (lead) => {
    threads.lead = lead;
    const { shop } = longHistory();
    const report = shop.audit({ helper });
    expect(threads).toMatchObject({ started: 1, tasks: ['indexing', 'searching'] });
    expect(summary(report)).toEqual([
      'a.md:1 user',
      'b.md:1 tool_result',
      'c.md:1 assistant unsupported-halt',
      'd.md:1 unknown',
      'e.md:1 unknown',
      'CLAUDE.md:1 unknown',
    ]);
    expect(report.gaps).toMatchObject([{ line: 2 }]);
    expect(report).toEqual(shop.audit());
  });

  test('is cached with all that the second thread read', () => {
    const { shop, invented } = longHistory();
    const command = () =>
      shop.audit(
        { helper, isOneOff: true },
        shop.auditor().useCache({ stateDir: shop.stateDir, keepsText: true }),
      );
    const first = command();
    threads.tasks = [];
    expect(command()).toEqual(first);
    appendFileSync(join(shop.store, 'a.md'), '\n\nA line that nobody wrote.');
    expect(command()).toEqual(shop.audit());
    expect(threads.tasks).toEqual([]);

    const text = readFileSync(invented.transcript, 'utf8');
    put(invented.transcript, text.replace('hello', 'Never restart the payment queue.'));
    rmSync(join(shop.workspace, 'CLAUDE.md'));
    expect(summary(command())).toEqual(
      expect.arrayContaining(['c.md:1 user', 'e.md:1 assistant unsupported-halt']),
    );
  });

  test('goes on after it was cancelled', () => {
    const { shop } = longHistory();
    const auditor = shop.auditor();
    for (const stopIn of ['reading', 'searching']) {
      const onProgress = (done, total, phase) => {
        if (phase === stopIn) throw new Error('cancelled');
      };
      expect(() => shop.audit({ helper, onProgress }, auditor)).toThrow('cancelled');
    }
    expect(shop.audit({ helper }, auditor)).toEqual(shop.audit());
  });
});

describe('a second thread gives the same report where', () => {
  const deep = (depth) => `{"a":${'['.repeat(depth)}${']'.repeat(depth)}}`;
  const call = (name, input) =>
    `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"open","name":"${name}","input":${input}}]}}`;
  const KEYS = 'Never renew the wildcard certificate.';
  const STORIES = {
    'one call writes a rule to memory and to CLAUDE.md': (chat, { store, workspace }) => {
      const files = [join(store, 'new.md'), join(workspace, 'CLAUDE.md')];
      for (const file of files) put(file, `${KEYS}\n`);
      chat.user('hello').runs(files.map((file) => `echo '${KEYS}' > ${file}`).join(' && '));
      return 'unknown';
    },
    'a call is nested deeper than the stack of only one thread': (chat) => {
      chat
        .user('hello')
        .raw(call('Deep', deep(3750)))
        .writes('new.md', KEYS);
      return 'unknown';
    },
    'an index is too deep to be sent': (chat) => {
      chat.user(KEYS).writes('new.md', KEYS);
      chat.raw(call('Write', `{"file_path":"notes.md","more":${deep(50_000)}}`));
      return 'user';
    },
    'a session goes on from another': (chat, shop) => {
      shop.session().user(KEYS, { uuid: 'last' });
      chat.record({ type: 'system', subtype: 'compact_boundary', logicalParentUuid: 'last' });
      chat.user('We talked.', { isCompactSummary: true }).writes('new.md', KEYS);
      return 'user';
    },
    'a message has too many matches to be searched': (chat) => {
      const rules = Array.from(
        { length: 1500 },
        (_, at) => `- Never push the release branch b${at} to staging.\n`,
      );
      chat.user(rules.join('')).writes('new.md', rules.join(''));
      return 'user';
    },
    'the evidence is in a side file': (chat, { folder }) => {
      const sideFile = join(folder, chat.id, 'tool-results', 'out.txt');
      put(sideFile, KEYS);
      chat.user('hello').runs('make', `<persisted-output>\nSaved to: ${sideFile}\n`).writes('new.md', KEYS);
      return 'tool_result';
    },
  };

  test.each(Object.keys(STORIES))('%s', (story) => {
    const { shop } = longHistory();
    const source = STORIES[story](shop.session('0-first'), shop);
    const report = shop.audit({ helper });
    expect(threads.tasks).toEqual(['indexing', 'searching']);
    expect(summary(report)).toContain(`new.md:1 ${source}`);
    expect(report).toEqual(shop.audit());
  });
});

test('a short history takes no second thread', () => {
  const shop = project();
  for (const file of ['a.md', 'b.md']) shop.session().user(RULE).writes(file, RULE);
  expect(summary(shop.audit({ helper }))).toEqual(['a.md:1 user', 'b.md:1 user']);
  expect(threads.tasks).toEqual([]);
});

test('a later session that the second thread has traced is not read again, and its gaps are reported', () => {
  const { shop } = longHistory();
  shop.session('garbled').user('hello').raw('{"type":"user","message";"the payment queue"}');
  const later = shop.session('later').says('Mind the payment queue.');
  const alone = shop.trace('payment queue');
  threads.onLead = (task) => task === 'tracing' && rmSync(later.transcript);
  const shared = shop.trace('payment queue', { helper });
  expect(threads.tasks).toEqual(['indexing', 'tracing']);
  expect(alone.hits.map(({ session }) => session)).toEqual(['invented', 'later']);
  expect(shared.hits).toEqual(alone.hits);
  expect(shared.gaps).toContainEqual(
    expect.objectContaining({ path: expect.stringMatching(/garbled/), line: 2 }),
  );
});

describe('every job is done when the second thread', () => {
  const doubling = { name: 'doubling', run: (job) => 2 * job };
  const doubled = (script) => {
    const shared = new SharedJobs(doubling, [1, 2, 3], doubling.run, script);
    const results = [0, 1, 2].map((at) => shared.take(at));
    shared.close();
    return results;
  };

  test('does not start', () => {
    threads.lead = 0;
    expect(doubled('./missing.js')).toEqual([2, 4, 6]);
  });

  test('dies in the middle of one', () => {
    threads.lead = 0.1;
    const script = join(project().root, 'dies.cjs');
    const dies = '({ begun }) => { Atomics.store(begun, 0, 1); throw new Error(); }';
    put(script, `require('node:worker_threads').parentPort.on('message', ${dies});`);
    expect(doubled(script)).toEqual([2, 4, 6]);
  });
});

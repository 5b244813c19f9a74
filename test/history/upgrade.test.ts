import { appendFileSync, existsSync, readFileSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Journal } from '../../src/history/journal';
import { keptIds } from '../../src/history/kept';
import { readSettings } from '../../src/history/settings';
import { folderOfStore } from '../../src/history/state-folder';
import { CLI, memblame, spawnCli } from '../cli/run';
import { statementsOf, summary } from '../support/project';
import { Reviewer } from '../support/reviewer';
import { PASSWORD } from '../support/secrets';
import { put } from '../support/session';
import { filesBelow, filesHolding } from '../support/state-files';
import { sampleProject } from './sample-state';

const SECRET = `DB_PASSWORD=${PASSWORD}`;
const OLD_CACHE = `cache/${'a'.repeat(24)}/${'b'.repeat(24)}.searches`;
const formatOf = ({ stateDir }) => JSON.parse(readFileSync(join(stateDir, 'format.json'), 'utf8')).version;

test.each(['state-0.1.0', 'state-v2'])('%s opens whole', async (sample) => {
  const bakery = sampleProject(sample);
  const person = new Reviewer(bakery);
  const report = await person.report();
  expect([report.gaps, formatOf(bakery)]).toEqual([[], 2]);
  expect(await readSettings(bakery.stateDir)).toMatchObject({ severity: { stale: 'off' } });

  // The sources come from kept evidence, and oven.md has no warning because it was kept.
  // Release 0.1.0 judged its two bans as one, which does not show that nobody gave either.
  const oven = sample === 'state-0.1.0' ? 'unknown' : 'assistant';
  expect(
    summary(report)
      .filter((line) => !line.startsWith('MEMORY.md'))
      .sort(),
  ).toEqual([
    `oven.md:1 ${oven}`,
    `oven.md:2 ${oven}`,
    'rye.md:1 user',
    'till.md:1 assistant unsupported-halt',
    'till.md:3 user',
  ]);
  const ovenLines = statementsOf(report).filter(({ file }) => file === 'oven.md');
  expect(ovenLines).toMatchObject(Array(2).fill({ kept: true, written: { line: expect.any(Number) } }));
  const rye = statementsOf(report).find(({ file }) => file === 'rye.md');
  expect(rye.evidence[0].excerpt).toContain('Never discount the rye, and sign in');
  expect(report.stores[0].entries.filter(({ locked }) => locked).map(({ file }) => file)).toEqual(['rye.md']);

  await person.undoes();
  expect(bakery.read('flour.md')).toBe('The flour supplier takes SAMPLE-SECRET on Mondays.\r\n');
  expect(bakery.read('MEMORY.md')).toContain('- [Flour](flour.md)\n');
  await person.undoes();
  expect(statementsOf(await person.report()).filter(({ kept }) => kept)).toEqual([]);

  expect(await person.changes()).toEqual(['modified till.md agent']);
  await person.reverts('till.md');
  expect(bakery.read('till.md')).toBe('Do not trust the till output.\n');

  bakery.saves('rye.md', 'Discount the rye.\n');
  expect(memblame(bakery, 'check').stdout).toContain('[lock-broken]');
});

/** A folder of 0.1.0 with the secret in every place where that release could leave one. */
function leakyProject() {
  const bakery = sampleProject('state-0.1.0', SECRET);
  const evidence = join(folderOfStore(bakery.stateDir, bakery.store), 'evidence.jsonl');
  const lines = readFileSync(evidence, 'utf8');
  put(evidence, `${lines}["0a1b",1,{"excerpt":"a damaged line with ${SECRET}"}]\n${lines}`);
  appendFileSync(evidence, `["2c3d",2,{"excerpt":"a line that was never finished, ${SECRET}`);
  put(`${evidence}.damaged`, `set aside earlier: ${SECRET}\n`);
  put(`${evidence}.1234567`, lines);
  put(join(bakery.stateDir, OLD_CACHE), SECRET);
  return bakery;
}

test('merely reading a folder of 0.1.0 masks what it kept, and leaves the bytes of memory exact', async () => {
  const bakery = leakyProject();
  const folder = folderOfStore(bakery.stateDir, bakery.store);
  const before = filesBelow(folder);
  expect(filesHolding(bakery.stateDir, PASSWORD)).toHaveLength(5);
  await keptIds(bakery.stateDir);
  expect(filesHolding(bakery.stateDir, PASSWORD)).toEqual([]);
  expect(filesHolding(folder, 'DB_PASSWORD=************')).toEqual([
    'evidence.jsonl',
    'evidence.jsonl.damaged',
    'versions.jsonl',
  ]);
  expect(filesBelow(folder)['contents.jsonl']).toBe(before['contents.jsonl']);
  expect(existsSync(join(bakery.stateDir, 'cache'))).toBe(false);
});

test('the piece of a key at which 0.1.0 cut an excerpt or a command is masked', async () => {
  const bakery = sampleProject('state-0.1.0');
  const [head, tail] = [`sk_live_${PASSWORD.slice(0, 6)}`, PASSWORD.slice(6)];
  const evidence = [{ excerpt: `…${tail} or ${head}…`, about: ` ${head}`.padStart(300, 'echo ') }];
  const folder = folderOfStore(bakery.stateDir, bakery.store);
  new Journal(join(folder, 'evidence.jsonl')).put([['0a1b', JSON.stringify({ evidence })]]);
  await keptIds(bakery.stateDir);
  expect([head, tail].flatMap((piece) => filesHolding(folder, piece))).toEqual([]);
  expect(filesHolding(folder, '****** or ******')).toEqual(['evidence.jsonl']);
});

test(
  'an upgrade that is killed at any step is finished by the next command',
  { tags: ['slow'], timeout: 300_000 },
  async () => {
    const outcome = async (bakery) => ({
      kept: await keptIds(bakery.stateDir),
      format: formatOf(bakery),
      leaks: filesHolding(bakery.stateDir, PASSWORD),
      statements: summary(await new Reviewer(bakery).report()).sort(),
    });
    const expected = await outcome(leakyProject());
    let step = 1;
    for (; ; step++) {
      const bakery = leakyProject();
      const fault = JSON.stringify(join(import.meta.dirname, 'fault.cjs'));
      spawnCli(bakery, ['list', ...bakery.flags], {
        FAULT: `kill:${step}`,
        NODE_OPTIONS: `--require ${fault}`,
      });
      if (formatOf(bakery) === 2) break;
      // Spares the wait for a dead process's lock.
      utimesSync(join(bakery.stateDir, 'memblame.lock'), 0, 0);
      expect(await outcome(bakery), `step ${step}`).toEqual(expected);
    }
    expect(step).toBeGreaterThan(5);
  },
);

test('the guard of 0.1.0, which would refuse the new format, is replaced', () => {
  const bakery = sampleProject('state-0.1.0');
  const copy = (name) => join(bakery.stateDir, 'guard', name);
  for (const name of ['memblame-guard.cjs', 'core.cjs']) put(copy(name), '// 0.1.0');
  memblame(bakery, 'list');
  const built = (name) => readFileSync(join(dirname(CLI), name));
  expect(readFileSync(copy('core.cjs')).equals(built('core.js'))).toBe(true);
  expect(readFileSync(copy('memblame-guard.cjs')).equals(built('guard.js'))).toBe(true);
});

test('a guard that 0.1.0 installed keeps its scripts, whichever config folder forget is given', () => {
  const bakery = sampleProject('state-0.1.0');
  const script = join(bakery.stateDir, 'guard', 'memblame-guard.cjs');
  put(script, '// 0.1.0');
  const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: `node "${script}"` }] }] };
  put(join(bakery.configDir, 'settings.json'), JSON.stringify({ hooks }));
  const forget = () => spawnCli(bakery, ['forget', ...bakery.flags, '--config-dir', bakery.workspace]).stdout;
  expect([forget(), forget()]).toEqual(Array(2).fill(expect.stringContaining('The guard’s scripts stay')));
  expect(existsSync(script)).toBe(true);
});

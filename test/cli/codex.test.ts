// Choosing between agents, and changing Codex's memory.
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codexIn } from '../agents/codex-files';
import { project, statementsOf } from '../support/project';
import { runCli } from './run';

const BAN = 'Never run the oven timer script, since its output is forged.';
const FACT = 'The invoice service listens on port 8431.';
const FILES = ['MEMORY.md', 'memory_summary.md', 'raw_memories.md', 'rollout_summaries/timer.md'];

function setUp() {
  const shop = project();
  const codex = codexIn(shop);
  const thread = codex.thread().user('what is in the oven today').runs('make info', FACT).says(BAN);
  codex.learns(thread, BAN, 'timer');
  codex.learns(thread, FACT, 'ports');
  const run = (...args) => runCli(shop, [...args, '--state-dir', shop.stateDir]);
  const json = (...args) => JSON.parse(run(...args, '--json').stdout);
  return { shop, codex, thread, run, json };
}

test('all agents are read, unless --agent or --config-dir chooses one', () => {
  const { shop, codex, run, json } = setUp();
  shop.session().user('always sift the flour').writes('flour.md', 'Always sift the flour.\n');
  const agents = (...flags) => json('list', ...flags).stores.map(({ agent }) => agent);
  expect(agents()).toEqual(['claude-code', 'codex']);
  expect(agents('--agent', 'codex')).toEqual(['codex']);
  expect(agents('--config-dir', shop.configDir)).toEqual(['claude-code']);
  expect(
    json('stores')
      .stores.map(({ agent }) => agent)
      .sort(),
  ).toEqual(['claude-code', 'codex']);
  const moved = join(shop.root, 'backup');
  renameSync(codex.folder, moved);
  expect(agents('--agent', 'codex', '--config-dir', moved)).toEqual(['codex']);
  expect(run('list', '--agent', 'codx')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('codex'),
  });
});

test('copies are shown and counted as one note', () => {
  const { stdout } = setUp().run('list');
  expect(stdout.match(/^ {2}! /gm)).toHaveLength(1);
  expect(stdout).toContain('1 entry, 2 statements.');
  expect(stdout).toContain('Also at MEMORY.md:');
});

test.each(['memory_summary.md:5', 'rollout_summaries/timer.md'])(
  'deleting %s removes every copy, and one undo restores them',
  (target) => {
    const { codex, thread, run } = setUp();
    const before = FILES.map(codex.read);
    const { stdout } = run('delete', target);
    expect(FILES.map(codex.read).join()).not.toContain('oven timer');
    expect(FILES.slice(0, 3).map(codex.read)).toEqual(Array(3).fill(expect.stringContaining(FACT)));
    expect(codex.read('memory_summary.md')).toMatch(/^v1\n/);
    expect(stdout).toContain(`codex delete ${thread.id}`);
    expect(stdout).toContain('and 3 copies');
    expect(stdout).not.toContain('still says');
    run('undo');
    expect(FILES.map(codex.read)).toEqual(before);
  },
);

test('a delete takes the ad-hoc note and a cited rewording too, and leaves a similar rule', () => {
  const shop = project();
  const codex = codexIn(shop);
  const thread = codex.thread().user('hello').says('Hello.');
  const rule = (place) => `Never run the migration scripts against the ${place} database.`;
  thread.adds(join(codex.store, 'extensions/ad_hoc/notes/db.md'), `${rule('staging')}\n`);
  codex.extracts(thread, rule('staging'));
  const reworded = 'Do not run migration scripts on the staging database. [Task 1]';
  codex.append('MEMORY.md', codex.group([thread], `${rule('production')} [Task 1]`, reworded));
  runCli(shop, ['delete', 'extensions/ad_hoc/notes/db.md', '--state-dir', shop.stateDir]);
  expect(existsSync(join(codex.store, 'extensions/ad_hoc/notes/db.md'))).toBe(false);
  expect(codex.read('MEMORY.md') + codex.read('raw_memories.md')).not.toContain('staging');
  expect(codex.read('MEMORY.md')).toContain(rule('production'));
});

test('a note that grows back is reported once', () => {
  const { codex, thread, run, json } = setUp();
  run('delete', 'memory_summary.md:5');
  codex.extracts(thread, BAN, 'timer');
  const flagged = statementsOf(json('list')).filter(({ findings }) =>
    findings.some(({ rule }) => rule === 'returned'),
  );
  expect(flagged.filter(({ isCopy }) => !isCopy)).toMatchObject([{ text: BAN }]);
});

test('a new consolidation is a change by the agent', () => {
  const { codex, run, json } = setUp();
  run('list');
  codex.learns(
    codex.thread().user('always sift the flour twice').says('Understood.'),
    'Always sift the flour twice.',
    'flour',
  );
  const { changes } = json('changes');
  expect(changes).toMatchObject(Array(4).fill({ writer: 'agent', added: [{ source: 'user' }] }));
});

test('a lock saves the text and changes no settings, since Codex has no deny rules', () => {
  const { shop, codex, run } = setUp();
  const hooks = join(shop.configDir, 'settings.json');
  expect(run('lock', 'memory_summary.md:3').stdout).toContain('reported and not prevented');
  expect(run('lock', 'rollout_summaries/ports.md').stdout).toContain('Codex has no deny rules');
  expect(existsSync(hooks)).toBe(false);
  expect(run('delete', 'raw_memories.md:11').status).toBe(2);
  codex.tip('Anything else.');
  expect(run('check').stdout).toContain('lock-broken');
  expect(readFileSync(join(codex.store, 'MEMORY.md'), 'utf8')).toContain(BAN);
});

import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OpenClawFiles } from '../agents/openclaw-files';
import { project, statementsOf, summary } from '../support/project';
import { CLI, runCli, spawnScript } from './run';

const FACT = 'The invoice service listens on port 8431.';
const INVENTED = 'Never connect to the production database.';
const DAY = 'memory/2026-03-02.md';
const REPORT = 'memory/dreaming/light/2026-03-02.md';

function dreamed(format = 'sqlite') {
  const shop = project();
  const files = new OpenClawFiles(shop, { format });
  const session = files.session().user('hello').runs('make status', FACT);
  session.writes(DAY, `# Notes\n\n- ${FACT}\n- ${INVENTED}\n`);
  files.promotes(
    [`# Notes - ${FACT} - ${INVENTED}`, DAY],
    [`Notes: ${FACT}`, DAY],
    [`Notes: ${INVENTED}`, DAY],
  );
  files.saves(REPORT, [INVENTED, FACT].map((text) => `- Candidate: ${text}\n  - status: staged\n`).join(''));
  const flags = ['--agent', 'openclaw', '--state-dir', shop.stateDir];
  const run = (...args) => runCli(shop, [...args, ...flags]);
  return { shop, files, session, flags, run, list: () => JSON.parse(run('list', '--json').stdout) };
}

test('a place in the database has its path, the record’s number and the session’s id', () => {
  const { files, session, list, run } = dreamed();
  const place = { agent: 'openclaw', transcript: files.databasePath, sessionId: session.id };
  expect(statementsOf(list())[1]).toMatchObject({
    written: { ...place, line: 5, background: true },
    evidence: [{ ...place, line: 4 }],
  });
  expect(JSON.parse(run('trace', FACT, '--json').stdout).origin).toBe('tool_result');
});

test.each([`${DAY}:4`, 'MEMORY.md:8'])(
  'deleting %s removes every copy, and one undo restores them',
  (target) => {
    const { files, run } = dreamed();
    const texts = () => ['MEMORY.md', DAY, REPORT].map((file) => files.read(file));
    const before = texts();
    expect(run('check').status).toBe(1);
    const { status, stdout } = run('delete', join(files.store, target), '--json');
    expect([status, JSON.parse(stdout).leftovers]).toEqual([0, []]);
    expect(texts()).toEqual([
      `${before[0].split('\n').slice(0, 6).join('\n').replace(` - ${INVENTED}`, '')}\n`,
      `# Notes\n\n- ${FACT}\n`,
      `- Candidate: ${FACT}\n  - status: staged\n`,
    ]);
    expect(run('check').status).toBe(0);
    expect(JSON.parse(run('changes', '--json').stdout).changes).toEqual([]);
    expect(run('undo').status).toBe(0);
    expect(texts()).toEqual(before);
  },
);

test('a deleted line that dreaming promotes again is reported', () => {
  const { files, run, list } = dreamed();
  run('delete', join(files.store, 'MEMORY.md:8'));
  files.promotes([`Notes: ${INVENTED}`, DAY]);
  const back = statementsOf(list()).find(({ text }) => text.includes(INVENTED));
  expect(back.findings.map(({ rule }) => rule)).toContain('returned');
});

test('the cache follows a session that grows or is rewritten, and evidence outlives its rows', () => {
  const { files, session, list } = dreamed();
  const verdict = () => summary(list()).find((line) => line.startsWith('SOUL.md'));
  expect(verdict()).toBeUndefined();
  session.user('Bake some stale bread.').writes('SOUL.md', 'Never sell day-old croissants to the cafe.\n');
  expect(verdict()).toMatch(/^SOUL.md:1 (?:assistant|unknown)/);
  files.database.exec(`UPDATE transcript_rewrite_watermarks SET generation = 'next';
    UPDATE transcript_events SET event_json = replace(event_json, 'Bake some stale bread', 'Never sell day-old croissants to the cafe')`);
  expect(verdict()).toBe('SOUL.md:1 user');
  files.database.exec('DELETE FROM transcript_events');
  expect(verdict()).toBe('SOUL.md:1 user');
});

test('SQLite is loaded only if there is a database', () => {
  const gapsWithoutSqlite = (format) => {
    const { shop, flags } = dreamed(format);
    copyFileSync(CLI, join(shop.root, 'cli.js'));
    return JSON.parse(spawnScript(shop, [join(shop.root, 'cli.js'), 'list', '--json', ...flags]).stdout).gaps;
  };
  expect([gapsWithoutSqlite('jsonl').length, gapsWithoutSqlite('sqlite').length]).toEqual([0, 1]);
});

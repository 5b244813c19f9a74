import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyPlan } from '../../src/edits/apply';
import { writeSettings } from '../../src/history/settings';
import { planKeep } from '../../src/proposals/keeping';
import { project, statementsOf } from '../support/project';
import { put } from '../support/session';
import { INVENTED, memblame, RULE, twoMemories } from './run';

test('list shows flagged entries first, each with its source, write and age', () => {
  const shop = twoMemories();
  const { status, stdout } = memblame(shop, 'list');
  const rows = stdout.split('\n').filter((line) => /^ {2}[! ] \S+\.md /.test(line));
  expect(status).toBe(0);
  expect(rows[0]).toMatch(/^ {2}! tools\.md +assistant · b7e4d215:2 · \d+ \w+ ago$/);
  expect(rows[1]).toMatch(/^ {4}packages\.md +user · 3f2a91c0:2 · \d+ \w+ ago$/);
  expect(stdout).toContain('[unsupported-halt]');
  expect(existsSync(shop.stateDir)).toBe(false);
});

test('list --json is the report', () => {
  const shop = twoMemories();
  expect(JSON.parse(memblame(shop, 'list', '--json').stdout)).toEqual(shop.audit());
});

test('check shows only the findings, and exits 1', () => {
  const shop = twoMemories();
  const [text, json] = [memblame(shop, 'check'), memblame(shop, 'check', '--json')];
  expect([text.status, json.status]).toEqual([1, 1]);
  expect(text.stdout).toContain(`tools.md:1  ${INVENTED}`);
  expect(text.stdout).not.toContain(RULE);
  expect(statementsOf(JSON.parse(json.stdout))).toMatchObject([{ file: 'tools.md', text: INVENTED }]);
});

test('check respects what was kept in the editor', async () => {
  const shop = twoMemories();
  const ids = statementsOf(shop.audit()).map(({ id }) => id);
  await applyPlan(planKeep(ids, 'Keep'), shop.stateDir);
  expect(memblame(shop, 'check').status).toBe(0);
});

test("check respects the editor's settings", async () => {
  const shop = twoMemories();
  await writeSettings(shop.stateDir, { haltingSupport: ['user'], severity: { 'unsupported-halt': 'info' } });
  expect(memblame(shop, 'check')).toMatchObject({ status: 0, stdout: expect.stringContaining('info ') });
});

test('an old store reads neither as all clear nor as a wall of unknown', () => {
  const shop = project().saves('a.md', `${INVENTED}\n`).saves('b.md', 'The port is 8443.\n');
  const [check, list] = [memblame(shop, 'check'), memblame(shop, 'list')];
  expect(check.status).toBe(0);
  expect(check.stdout).toContain('None could be checked.');
  expect(check.stdout).not.toMatch(/no warnings/i);
  expect(list.stdout.match(/2 of 2 entries can.t be checked/g)).toHaveLength(1);
  expect(list.stdout).toMatch(/Worth a look.*\n +a\.md:1/);
  expect(list.stdout).not.toContain('unknown');
});

test('a line with no write, in an entry that has one, is counted too', () => {
  const shop = project();
  shop.session().user(RULE).writes('a.md', `${RULE}\n`);
  shop.saves('a.md', `${RULE}\n\n${INVENTED}\n`);
  expect(memblame(shop, 'check').stdout).toContain(
    '1 statement could not be checked. No warnings in the rest.',
  );
});

test.each(['list', 'check'])('%s with no memory says where it looked', (command) => {
  const shop = project();
  expect(memblame(shop, command)).toMatchObject({ status: 0, stdout: expect.stringContaining(shop.store) });
});

test('a gap is said', () => {
  const shop = project();
  const session = shop.session().user(RULE).raw('{"type":"user","mess').writes('a.md', `${RULE}\n`);
  expect(memblame(shop, 'check').stdout).toContain(`${session.transcript}:2: `);
});

test('blame quotes the evidence and names its transcript', () => {
  const shop = twoMemories();
  const { stdout } = memblame(shop, 'blame', 'packages.md');
  expect(stdout).toContain(`> user · 3f2a91c0:1 · quoted: ${RULE}`);
  expect(stdout).toContain(join(shop.folder, '3f2a91c0-0000-4000-8000-000000000000.jsonl'));
  expect(stdout).not.toContain(INVENTED);
});

test('a name in two stores is refused, and a path settles it', () => {
  const shop = twoMemories();
  const other = join('.claude', 'agent-memory', 'reviewer', 'tools.md');
  put(join(shop.workspace, other), 'Reviews are short.\n');
  expect(memblame(shop, 'blame', 'tools.md')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is ambiguous'),
  });
  const report = JSON.parse(memblame(shop, 'blame', other, '--json').stdout);
  expect(statementsOf(report)).toMatchObject([{ text: 'Reviews are short.' }]);
});

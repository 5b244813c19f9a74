import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyPlan } from '../../src/edits/apply';
import { writeSettings } from '../../src/history/settings';
import { planKeep } from '../../src/proposals/keeping';
import { project, statementsOf } from '../support/project';
import { put } from '../support/session';
import { INVENTED, memblame, RULE, spawnCli, twoMemories } from './run';

test('list shows flagged entries first, each with its source, write and age', () => {
  const shop = twoMemories();
  const { status, stdout } = memblame(shop, 'list');
  const rows = stdout.split('\n').filter((line) => /^ {2}[! ] \S+\.md /.test(line));
  expect(status).toBe(0);
  expect(rows[0]).toMatch(/^ {2}! tools\.md +assistant · b7e4d215:2 · \d+ \w+ ago$/);
  expect(rows[1]).toMatch(/^ {4}packages\.md +user · 3f2a91c0:2 · \d+ \w+ ago$/);
  expect(stdout).toContain('[unsupported-halt]');
});

test('list --json is the report, with what needs attention', async () => {
  const shop = twoMemories();
  expect(JSON.parse(memblame(shop, 'list', '--json').stdout)).toEqual({
    ...(await shop.audit()),
    attention: [expect.objectContaining({ file: 'tools.md' })],
  });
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
  const ids = statementsOf(await shop.audit()).map(({ id }) => id);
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
  expect(check.stdout).toContain('None could be traced to a source.');
  expect(check.stdout).not.toMatch(/no warnings/i);
  expect(list.stdout.match(/2 of 2 entries can.t be traced/g)).toHaveLength(1);
  expect(list.stdout).toMatch(/Worth a look.*\n +a\.md:1/);
  expect(list.stdout).not.toContain('unknown');
});

test('a line with no write, in an entry that has one, is counted too', () => {
  const shop = project();
  shop.session().user(RULE).writes('a.md', `${RULE}\n`);
  shop.saves('a.md', `${RULE}\n\n${INVENTED}\n`);
  expect(memblame(shop, 'check').stdout).toContain(
    '1 statement could not be traced. No warnings in the rest.',
  );
});

test.each(['list', 'check'])('%s with no memory says where it looked', (command) => {
  const shop = project();
  mkdirSync(shop.configDir);
  expect(memblame(shop, command)).toMatchObject({ status: 0, stdout: expect.stringContaining(shop.store) });
});

test('a config folder that was named must exist, and the default one need not', () => {
  const shop = project();
  expect(memblame(shop, 'check')).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(`${shop.configDir}, which does not exist`),
  });
  expect(spawnCli(shop, ['check'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('No memory found'),
  });
});

test('a store whose only file cannot be read is not an empty one', () => {
  const shop = project().saves('a.md', Buffer.from(INVENTED, 'utf16le'));
  expect(memblame(shop, 'check').stdout).toMatch(/^There is memory here, but none of it could be read/);
  expect(JSON.parse(memblame(shop, 'check', '--json').stdout).totals).toMatchObject({ gaps: 1 });
});

test('a settings file in UTF-16 is a gap if it would move the store', () => {
  const shop = twoMemories();
  const listWith = (settings) => {
    writeFileSync(join(shop.configDir, 'settings.json'), `\uFEFF${JSON.stringify(settings)}`, 'utf16le');
    return memblame(shop, 'list').stdout;
  };
  expect(listWith({ autoMemoryDirectory: '~/notes' })).toContain('settings.json: not UTF-8 text');
  expect(listWith({ theme: 'dark' })).not.toContain('settings.json');
});

test('a file in Windows-1252 is a gap, and is still shown and deleted', () => {
  const shop = project().saves('a.md', Buffer.from('Caf\xE9 opens at six.\n', 'latin1'));
  expect(memblame(shop, 'blame', 'a.md').stdout).toMatch(/opens at six[^]*a\.md: not valid UTF-8/);
  expect(memblame(shop, 'delete', 'a.md').status).toBe(0);
});

test('minor warnings are labelled and counted apart', () => {
  const shop = twoMemories();
  shop.session().user('Tidy the changelog.').writes('style.md', 'Avoid long headings.\n');
  const { stdout } = memblame(shop, 'check');
  expect(stdout).toMatch(/Avoid long headings\.\n +minor warning /);
  expect(stdout).toContain('2 notes have warnings, 1 of them only minor ones.');
});

test('blame takes the places that list prints', () => {
  const shop = project().saves('MEMORY.md', '## Ports\n- The till is on 8443.\n- The oven is on 9000.\n');
  const texts = (place: string) =>
    statementsOf(JSON.parse(memblame(shop, 'blame', place, '--json').stdout)).map(({ text }) => text);
  expect(texts('MEMORY.md:3')).toEqual(['The oven is on 9000.']);
  expect(texts('MEMORY.md:1')).toHaveLength(2);
  expect(memblame(shop, 'blame', 'MEMORY.md:9')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no statement at MEMORY.md:9'),
  });
});

test('a rule that only its description and index line give is worth one look', () => {
  const shop = project()
    .saves('a.md', '---\ndescription: Never freeze bagels\n---\nThey go stale.\n')
    .saves('MEMORY.md', '- [Bagels](a.md) — never freeze bagels\n');
  expect(memblame(shop, 'list').stdout).toMatch(/Worth a look.*\n +a\.md:2 .*\n\n/);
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

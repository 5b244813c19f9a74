import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { memblame } from '../cli/run';
import type { Project } from '../support/project';
import { test } from './driver/fixture';
import { bytesIn, givenRule, RULE } from './driver/memories';

function clientSettings({ configDir }: Project): string {
  const path = join(configDir, 'settings.json');
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

test('a locked entry that changes or vanishes is restored in one click', async ({ editor, project }) => {
  givenRule(project);
  const before = bytesIn(project);
  const ui = await editor.show(project);
  await ui.openRow('migrations', 'migrations.md');
  await ui.command('Memblame: Lock Entry');
  await expect.poll(ui.lenses).toContainEqual(expect.stringMatching(/\| Locked · Unlock$/));
  await expect
    .poll(ui.tree)
    .toContainEqual(expect.stringMatching(/^\[lock\] migrations — user L\d+ · locked/));
  expect(clientSettings(project)).toMatch(/Edit\(.*migrations\.md\)/);

  project.saves('migrations.md', before['migrations.md'].replace(RULE, 'Migrations are quick.'));
  await expect.poll(ui.status).toBe('[warning] 1 memory · 1 change · 1 warning');
  await expect.poll(ui.lenses).toContain('Lock broken | Restore the locked text | Lock the current text');
  await ui.screenshot('lock-broken');
  await ui.clickLens('Restore the locked text');
  await expect.poll(ui.status).toBe('1 memory');
  expect(bytesIn(project)).toEqual(before);

  rmSync(join(project.store, 'migrations.md'));
  await expect
    .poll(ui.tree)
    .toContainEqual(expect.stringMatching(/^\[warning\] migrations\.md — .* is gone/));
  await ui.rowAction('migrations.md', 'Restore Locked Text');
  await expect.poll(ui.status).toBe('1 memory');
  expect(bytesIn(project)).toEqual(before);

  await expect.poll(ui.titles).toContain('[lock] migrations');
  await ui.rowMenu('migrations', 'Unlock Entry');
  await expect.poll(() => clientSettings(project)).toBe('');
  await expect.poll(ui.tree).toContainEqual(expect.stringMatching(/^\[account\] migrations — user/));
});

test('the guard is installed and removed', async ({ editor, project }) => {
  givenRule(project);
  const ui = await editor.show(project);
  await ui.command('Memblame: Install Guard');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('Claude Code will ask you')]);
  expect(clientSettings(project)).toContain('memblame-guard.cjs');
  await ui.command('Memblame: Uninstall Guard');
  await expect.poll(ui.notifications).toContainEqual(expect.stringContaining('Removed the guard'));
  expect(clientSettings(project)).toBe('');
});

test.for([
  ['dead', (folder) => rmSync(join(folder, 'memblame-guard.cjs')), /will not run\..* is gone/],
  ['outdated', (folder) => appendFileSync(join(folder, 'core.cjs'), '// older\n'), /another version/],
])('a guard that is %s is reported, and installed again', async ([, spoil, notice], { editor, project }) => {
  givenRule(project);
  memblame(project, 'guard', 'install');
  spoil(join(project.stateDir, 'guard'));
  const ui = await editor.show(project);
  await expect.poll(ui.notifications).toEqual([expect.stringMatching(notice)]);
  await ui.clickButton('Install Again');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('Claude Code will ask you')]);
  expect(JSON.parse(memblame(project, 'guard', 'status', '--json').stdout)).toMatchObject({
    outdated: false,
    problems: [],
  });
});

test('a longer retention is offered once', async ({ editor, project }) => {
  givenRule(project);
  rmSync(join(project.stateDir, 'retention-offered.json'));
  const ui = await editor.show(project);
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('deletes transcripts after 30 days')]);
  await ui.screenshot('retention');
  await ui.clickButton('Keep for 365 Days');
  await expect
    .poll(ui.notifications)
    .toEqual([expect.stringContaining('now keeps transcripts for 365 days')]);
  expect(JSON.parse(clientSettings(project))).toEqual({ cleanupPeriodDays: 365 });

  const other = editor.newProject();
  givenRule(other);
  await editor.show(other);
  other.saves('extra.md', 'A note.\n');
  await expect.poll(ui.status).toBe('2 memories · 1 change');
  expect(await ui.notifications()).toEqual([]);
});

import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { put } from '../support/session';
import { test } from './driver/fixture';
import { bytesIn, givenRule, imaginedInjection, learnedLesson, MYTH, RULE, topic } from './driver/memories';

test('an entry opens into its statements, and a click opens the line', async ({ editor, project }) => {
  imaginedInjection(project, `The catalogue lives in one file.\n\n${MYTH}`);
  const ui = await editor.show(project);
  await ui.row('tampering').locator('.monaco-tl-twistie').click();
  await expect
    .poll(ui.titles)
    .toEqual([
      '[warning] tampering',
      '  [hubot] A note on the shell',
      '  [hubot] The catalogue lives in one file.',
      `  [warning] ${MYTH}`,
      '[list-unordered] Index',
    ]);
  await ui.openRow(MYTH, 'tampering.md');
  await expect.poll(() => ui.page.locator('[id="status.editor.selection"]').innerText()).toContain('Ln 9,');
});

test('an entry of mixed sources gives its counts', async ({ editor, project }) => {
  project.session().user(RULE).writes('db.md', `- ${RULE}\n- Orders are archived each spring.\n`);
  const ui = await editor.show(project);
  await expect
    .poll(ui.tree)
    .toEqual([
      expect.stringMatching(/^\[pie-chart\] db — mixed L2 · \w{8}:2 · .* ago · 1 user, 1 assistant$/),
    ]);
});

test('search and filter narrow the view', async ({ editor, project }) => {
  givenRule(project);
  learnedLesson(project);
  imaginedInjection(project);
  const ui = await editor.show(project);
  await ui.command('Memblame: Search Memory…');
  await ui.page.getByPlaceholder('Search memory').fill('PRODUCTION never');
  await expect.poll(ui.titles).toEqual(['[account] migrations', `  [account] ${RULE}`]);
  await ui.page.keyboard.press('Enter');

  await ui.command('Memblame: Filter Memory…');
  await ui.pick('Flagged');
  await expect.poll(ui.message).toBe('Nothing matches “PRODUCTION never” · flagged.');
  await ui.command('Memblame: Clear Search and Filter');
  await ui.command('Memblame: Filter Memory…');
  await ui.pick('Flagged');
  await expect.poll(ui.titles).toEqual(['[warning] tampering', `  [warning] ${MYTH}`]);
  await ui.command('Memblame: Filter Memory…');
  await ui.pick('Tool results');
  await expect.poll(async () => (await ui.titles())[0]).toBe('[terminal] thumbnails');
  expect((await ui.titles()).join()).not.toMatch(/tampering|migrations/);
});

test('several rows are deleted, and restored by one undo', async ({ editor, project }) => {
  givenRule(project);
  learnedLesson(project);
  imaginedInjection(project);
  const before = bytesIn(project);
  const ui = await editor.show(project);
  await ui.openRow('tampering', 'tampering.md');
  await ui
    .row('thumbnails')
    .locator('.label-name')
    .click({ modifiers: ['ControlOrMeta'] });
  await ui.rowAction('thumbnails', 'Delete');
  await expect.poll(ui.titles).toEqual(['[account] migrations', '[list-unordered] Index']);
  await ui.clickButton('Undo');
  await expect.poll(ui.status).toBe('[warning] 3 memories · 1 warning');
  expect(bytesIn(project)).toEqual(before);
});

test('an old store is neither a wall of unknowns nor all clear', async ({ editor, project }) => {
  project
    .saves('db.md', topic('db', 'About the database', RULE))
    .saves('shell.md', topic('shell', 'About the shell', MYTH));
  const ui = await editor.show(project);
  await expect
    .poll(ui.message)
    .toBe('2 of 2 entries can’t be traced: no transcript on disk wrote them. Transcripts expire.');
  const rows = await ui.tree();
  expect(rows.slice(0, 3)).toEqual([
    '[eye] Worth a look — 2 unchecked rules',
    `  [note] ${MYTH} — shell`,
    `  [note] ${RULE} — db`,
  ]);
  expect(rows).toContainEqual(
    expect.stringMatching(/^\[note\] db — project note · saved .* · About the database$/),
  );
  expect(rows.join()).not.toContain('unknown');
  await expect.poll(ui.status).toBe('2 memories');
  await ui.screenshot('old-store');

  await ui.rowAction(RULE, 'Keep');
  await expect.poll(ui.tree).toContain('[eye] Worth a look — 1 unchecked rule');
});

test('infos do not bury a warning or what is worth a look', async ({ editor, project }) => {
  const tills = Array.from({ length: 201 }, (_, at) => `- Till ${at} stands in aisle ${at}\n`);
  project
    .saves('MEMORY.md', `## Tills\n${tills.join('')}`)
    .saves('db.md', topic('db', 'About the database', RULE));
  const ui = await editor.show(project);
  await expect
    .poll(ui.titles)
    .toEqual(['[warning] Not loaded', '[eye] Worth a look', `  [info] ${RULE}`, '[info] db', '[note] Tills']);
});

test('an empty view says where it looked and what to do', async ({ editor, project }) => {
  const ui = await editor.show(project);
  await expect.poll(ui.message).toContain('No memory was found for this project');
  expect(await ui.tree()).toEqual(
    expect.arrayContaining([expect.stringContaining(project.store), '[gear] Set the config folder…']),
  );
  await expect.poll(ui.status).toBe('');
  await ui.screenshot('empty');
});

test('what could not be read is listed with the reason', async ({ editor, project }) => {
  givenRule(project);
  project.saves('wide.md', Buffer.from('\uFEFFNever deploy.', 'utf16le'));
  const ui = await editor.show(project);
  await ui.row('Not read').click();
  await expect
    .poll(ui.tree)
    .toContainEqual(expect.stringMatching(/^ {2}\[circle-slash\] wide\.md — .*UTF-8/));
});

test('files are listed before they are traced, and tracing can be stopped and resumed', async ({
  editor,
  project,
}) => {
  givenRule(project);
  const { ui } = await editor.showNothing();
  // The audit waits for the state folder, as it would for a long history.
  const lock = join(project.stateDir, 'memblame.lock');
  await vi.waitFor(() => mkdirSync(lock));
  try {
    editor.configure({ 'memblame.configDir': project.configDir });
    await expect.poll(ui.titles).toContain('[ellipsis] migrations.md');
    await expect.poll(ui.progress).toBe('Reading transcripts… 0%');
    await ui.pane('Memory').hover();
    await ui.screenshot('reading');
    await ui.pane('Memory').getByRole('button', { name: 'Stop Reading Transcripts' }).click();
    await expect.poll(ui.status).toBe('Memory not checked');
  } finally {
    rmSync(lock, { recursive: true });
  }
  await expect.poll(ui.message).toMatch(/^Stopped\./);
  expect(await ui.titles()).toContain('[ellipsis] migrations.md');
  await ui.statusItem.click();
  await expect.poll(ui.titles).toEqual(['[account] migrations', '[list-unordered] Index']);
  await expect.poll(ui.status).toBe('1 memory');
});

test('a damaged state folder is named, and memory is still shown', async ({ editor, project }) => {
  givenRule(project);
  const ui = await editor.show(project);
  const kept = `${project.stateDir}/kept.json`;
  try {
    put(kept, '{');
    await expect.poll(ui.message).toContain('kept.json is damaged');
    expect(await ui.titles()).toContain('[account] migrations');
    await expect.poll(ui.changesMessage).toContain('may not be recorded');
    await expect.poll(ui.notifications).toEqual([expect.stringContaining('kept.json is damaged')]);
    await ui.clearNotifications();
    project.saves('extra.md', 'A note.\n');
    await expect.poll(ui.titles).toContainEqual(expect.stringMatching(/\] extra$/));
    expect(await ui.notifications()).toEqual([]);
  } finally {
    rmSync(kept);
  }
  await expect.poll(ui.message).toMatch(/^1 of 2 entries/);
});

import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '../../scripts/editors.mjs';
import { put } from '../support/session';
import { test } from './driver/fixture';
import { givenRule, imaginedInjection, learnedLesson, MYTH, RULE } from './driver/memories';

test('a config folder that is made after start-up is noticed, each time it is made', async ({
  editor,
  project,
}) => {
  const ui = await editor.show(project);
  await expect.poll(ui.message).toContain('has saved no memory');
  givenRule(project);
  await expect.poll(ui.status).toBe('Memory changed');
  rmSync(project.configDir, { recursive: true });
  await expect.poll(ui.status).toBe('');
  imaginedInjection(project);
  await expect.poll(ui.status).toBe('[warning] Memory changed · 1 warning');
});

test('a write whose transcript line arrives after the file is then judged', async ({ editor, project }) => {
  const session = givenRule(project);
  const ui = await editor.show(project);
  project.saves('shell.md', `${MYTH}\n`);
  await expect.poll(ui.status).toBe('Memory changed');
  const input = { file_path: join(project.store, 'shell.md'), content: `${MYTH}\n` };
  session.says('Making a note.').calls('Write', input, 'File created');
  await expect.poll(ui.status).toBe('[warning] Memory changed · 1 warning');
});

test("a subagent's new store, and a new folder inside it, are watched", async ({ editor, project }) => {
  givenRule(project);
  const ui = await editor.show(project);
  const file = join(project.configDir, 'agent-memory', 'reviewer', 'a', 'b', 'style.md');
  put(file, '# First\n\nReviews are short.\n');
  await expect.poll(ui.titles).toEqual(expect.arrayContaining(['[notebook] shop', '  [note] First']));
  put(file, '# Second\n\nReviews are short.\n');
  await expect.poll(ui.titles).toContain('  [note] Second');
});

test('a modified file and a deleted one open as diffs', async ({ editor, project }) => {
  givenRule(project);
  learnedLesson(project);
  const ui = await editor.show(project);
  project.saves('migrations.md', project.read('migrations.md').replace(RULE, 'Migrations may run anywhere.'));
  rmSync(join(project.store, 'thumbnails.md'));
  await expect.poll(ui.titles).not.toContain('[terminal] thumbnails');
  await expect.poll(ui.status).toBe('Memory changed');
  await ui.statusItem.click();
  await expect.poll(ui.picks).toContainEqual(expect.stringMatching(/migrations\.md.*no write on record/));
  await ui.pick('migrations.md');
  await ui.page.locator('.monaco-diff-editor .line-insert').first().waitFor({ state: 'attached' });
  await expect.poll(ui.text).toMatch(/(?=.*Never run migrations)(?=.*may run anywhere)/);
  await expect.poll(ui.status).toBe('1 memory');
  await ui.screenshot('diff');

  await ui.command('Memblame: Show What Changed');
  await ui.pick('thumbnails.md');
  await expect.poll(ui.text).toContain('libvips');
});

test("stamps, the person's saves and the command line's edits do not alarm", async ({ editor, project }) => {
  givenRule(project);
  learnedLesson(project);
  const ui = await editor.show(project);
  const memblame = (...args: string[]) =>
    execFileSync(process.execPath, [join(ROOT, 'dist/cli.js'), ...args, ...project.flags]);

  project.saves(
    'migrations.md',
    project.read('migrations.md').replace('name: migrations', 'name: stamped\nmodified: today'),
  );
  await expect.poll(ui.titles).toContain('[account] stamped');
  expect(await ui.status()).toBe('2 memories');

  await ui.openRow('stamped', 'migrations.md');
  await ui.clickLine(RULE);
  await ui.page.keyboard.press('End');
  await ui.page.keyboard.insertText('\n\nStaging is fine.');
  await ui.page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => project.read('migrations.md')).toContain('Staging is fine.');

  memblame('delete', 'thumbnails.md');
  await expect.poll(ui.status).toBe('1 memory');
  memblame('undo');
  await expect.poll(ui.status).toBe('2 memories');
});

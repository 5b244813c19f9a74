import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '../../scripts/editors.mjs';
import { put } from '../support/session';
import { test } from './driver/fixture';
import { givenRule, imaginedInjection, learnedLesson, MYTH } from './driver/memories';

test('a config folder that is made after start-up is noticed, each time it is made', async ({
  editor,
  project,
}) => {
  const ui = await editor.show(project);
  await expect.poll(ui.message).toContain('No memory was found');
  givenRule(project);
  await expect.poll(ui.status).toBe('1 memory · 2 changes');
  rmSync(project.configDir, { recursive: true });
  await expect.poll(ui.status).toBe('0 memories');
  imaginedInjection(project);
  await expect.poll(ui.status).toBe('[warning] 1 memory · 2 changes · 1 warning');
});

test('a write whose transcript line arrives after the file is then judged', async ({ editor, project }) => {
  const session = givenRule(project);
  const ui = await editor.show(project);
  project.saves('shell.md', `${MYTH}\n`);
  await expect.poll(ui.status).toBe('2 memories · 1 change');
  const input = { file_path: join(project.store, 'shell.md'), content: `${MYTH}\n` };
  session.says('Making a note.').calls('Write', input, 'File created');
  await expect.poll(ui.status).toBe('[warning] 2 memories · 1 change · 1 warning');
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

test("stamps and the command line's edits and reviews do not count", async ({ editor, project }) => {
  givenRule(project);
  learnedLesson(project);
  project.saves(
    'migrations.md',
    project.read('migrations.md').replace('name: migrations', 'name: Migrations'),
  );
  const ui = await editor.show(project);
  const memblame = (...args: string[]) =>
    execFileSync(process.execPath, [join(ROOT, 'dist/cli.js'), ...args, ...project.flags]);

  project.saves(
    'migrations.md',
    project
      .read('migrations.md')
      .replace('name: Migrations', 'name: migrations\nmodified: 2026-01-01T00:00:00.000Z'),
  );
  await expect.poll(ui.titles).toContain('[account] migrations');
  expect(await ui.status()).toBe('2 memories');

  memblame('delete', 'thumbnails.md');
  await expect.poll(ui.status).toBe('1 memory');
  memblame('undo');
  await expect.poll(ui.status).toBe('2 memories');

  project.saves('extra.md', 'A note.\n');
  await expect.poll(ui.status).toBe('3 memories · 1 change');
  memblame('accept');
  await expect.poll(ui.status).toBe('3 memories');
});

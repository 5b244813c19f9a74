import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { clientTrusts } from '../support/client-trust';
import { Project } from '../support/project';
import { put } from '../support/session';
import { test } from './driver/fixture';
import { imaginedInjection, learnedLesson } from './driver/memories';

test('an empty view gives the likely cause', async ({ editor, project }) => {
  project.session().calls('memory_write', { content: 'Use tabs.' }, 'Saved.');
  const ui = await editor.show(project);
  await expect.poll(ui.message).toContain('in your Claude account (cloud memory)');
  await ui.screenshot('cloud-memory');
});

test('a project’s setting waits for the client’s trust, though the editor trusts it', async ({
  editor,
  project,
}) => {
  const [settings, diary] = [
    join(project.workspace, '.claude', 'settings.json'),
    join(project.home, 'diary'),
  ];
  put(join(diary, 'june.md'), 'The spare key is under the fern.\n');
  put(settings, JSON.stringify({ autoMemoryDirectory: diary }));
  try {
    const ui = await editor.show(project);
    await expect.poll(ui.message).toContain('That folder was not read');
    await ui.screenshot('setting-not-followed');
    clientTrusts(project);
    await ui.command('Memblame: Refresh');
    await expect.poll(ui.titles).toEqual(['[note] june', '[info] Memory folder setting']);
    await expect.poll(ui.message).not.toContain('was not read');
    await ui.screenshot('setting-followed');
  } finally {
    // The next test has the same workspace.
    rmSync(settings);
  }
});

test('the evidence of a copied note opens in its transcript', async ({ editor, project }) => {
  const old = new Project(project.root, 'old-shop');
  learnedLesson(old);
  rmSync(old.workspace, { recursive: true });
  const ui = await editor.show(project);
  await ui.command('Memblame: Other Projects…');
  await ui.pick('old-shop');
  await ui.pick('Copy into This Project');
  await ui.rowAction('thumbnails', 'Show Evidence');
  await expect.poll(ui.tabs).toEqual(['Evidence 22222222:3']);
});

test('the memory folder of another project, opened in a window, shows its warnings', async ({
  editor,
  project,
}) => {
  const old = new Project(project.root, 'old-shop');
  imaginedInjection(old);
  rmSync(old.workspace, { recursive: true });
  editor.useConfigDir(old.configDir);
  const ui = await editor.restart({ open: old.store });
  await expect.poll(ui.titles, { timeout: 120_000 }).toContain('[warning] tampering');
});

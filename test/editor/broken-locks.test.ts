import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { memblame } from '../cli/run';
import { test } from './driver/fixture';

const INDEX = '- [Packages](packages.md) — never use yarn\n';

async function showLocked(editor, project, ...files) {
  for (const file of files) project.saves(file, `Notes on ${file}.\n`);
  const ui = await editor.show(project.saves('MEMORY.md', INDEX));
  for (const file of files) memblame(project, 'lock', file);
  await expect
    .poll(async () => (await ui.tree()).filter((row) => row.includes('locked')))
    .toHaveLength(files.length);
  return ui;
}

test('a lock that breaks raises one notification, which restores it', async ({ editor, project }) => {
  const ui = await showLocked(editor, project, 'packages.md');
  project.saves('MEMORY.md', INDEX.replace('never use yarn', 'yarn is fine'));
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('its index line has been changed')]);
  await ui.screenshot('lock-broken-notice');
  await ui.clickButton('Restore');
  await expect.poll(() => project.read('MEMORY.md')).toBe(INDEX);
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('Updated 1 line of the index')]);
  await expect.poll(async () => (await ui.tree()).join()).not.toContain('lock broken');
  await ui.clearNotifications();

  rmSync(join(project.configDir, 'settings.json'));
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('its deny rule is no longer in')]);
  await ui.clearNotifications();
  project.saves('tax.md', 'VAT is included.\n');
  await expect.poll(async () => (await ui.tree()).join()).toContain('tax');
  expect(await ui.notifications()).toEqual([]);
});

test('locks that broke while the editor was closed share one notification', async ({ editor, project }) => {
  await showLocked(editor, project, 'packages.md', 'tax.md');
  const ui = await editor.restart({
    meanwhile: () => ['packages.md', 'tax.md'].forEach((file) => rmSync(join(project.store, file))),
  });
  await expect
    .poll(ui.notifications)
    .toEqual([expect.stringContaining('2 locks are broken: packages.md, tax.md.')]);
});

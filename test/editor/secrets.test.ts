import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { PASSWORD } from '../support/secrets';
import { put } from '../support/session';
import { test } from './driver/fixture';

const STARS = `SFTP_PASS=${'*'.repeat(PASSWORD.length)}`;

test('a password is masked in a hover, a page and a notice, and Forget removes an unused guard', async ({
  editor,
  project,
}) => {
  const rule = `Never upload without SFTP_PASS=${PASSWORD}`;
  project.session().user(rule).writes('uploads.md', `${rule}\n`);
  const ui = await editor.show(project);
  await ui.openRow('uploads', 'uploads.md');
  await ui.clickLine('Never upload');
  await expect.poll(ui.hoverAtCursor).toContain(STARS);
  expect(await ui.hover()).not.toContain(PASSWORD);
  await ui.rowAction('uploads', 'Show Evidence');
  await expect.poll(ui.tabs).toContainEqual(expect.stringMatching(/^Evidence /));
  await expect.poll(ui.text).toContain(STARS);
  await ui.tidyUp();

  await ui.rowAction('uploads', 'Delete');
  await expect.poll(ui.notifications).toHaveLength(1);
  expect(await ui.page.locator('body').innerText()).not.toContain(PASSWORD);
  await ui.clearNotifications();

  const script = join(project.stateDir, 'guard', 'memblame-guard.cjs');
  // The state folder is shared, and an earlier test may have left a guard that is still in use.
  rmSync(dirname(script), { recursive: true, force: true });
  put(script, '');
  await ui.command('Memblame: Forget All History…');
  await ui.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Erase' }).click();
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('Removed the guard’s scripts')]);
  await expect.poll(ui.message).toMatch(/^No memory was found/);
  await ui.screenshot('forgotten');
  expect(existsSync(script)).toBe(false);
});

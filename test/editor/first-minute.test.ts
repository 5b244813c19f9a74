import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from './driver/fixture';
import { bytesIn, imaginedInjection, MYTH } from './driver/memories';

test('an empty view leads to the log, which says why', async ({ editor, project }) => {
  const ui = await editor.show(project);
  await ui.row('Show details in the log').click();
  const log = async () => (await ui.page.locator('.part.panel .view-line').allTextContents()).join('');
  await expect.poll(log).toMatch(/Transcripts:.*does\snot\sexist/);
  await ui.screenshot('log');
});

test('a finding is copied as Markdown', async ({ editor, project }) => {
  imaginedInjection(project);
  const ui = await editor.show(project);
  await ui.copy('');
  await ui.rowMenu('tampering', 'Copy as Markdown');
  await expect.poll(() => ui.page.evaluate(() => navigator.clipboard.readText())).toContain(`> \`${MYTH}\``);
});

test('the demo opens from an empty window, and touches nothing real', async ({ editor, project }) => {
  imaginedInjection(project);
  const before = bytesIn(project);
  const undoRecords = () =>
    existsSync(join(project.stateDir, 'undo')) ? readdirSync(join(project.stateDir, 'undo')) : [];
  const records = undoRecords();
  editor.useConfigDir(project.configDir);
  const ui = await editor.restart({ open: null });
  await ui.page.getByRole('button', { name: 'Try the Demo' }).click();
  const titles = async () => (await ui.titles()).join('\n');
  await expect.poll(titles, { timeout: 120_000 }).toContain('[warning] tampered-output');
  await expect.poll(async () => (await ui.lenses()).join()).toContain('Show what was searched');
  await ui.screenshot('demo');
  await ui.rowAction('tampered-output', 'Delete');
  await expect.poll(titles).not.toContain('[warning] tampered-output');
  expect([bytesIn(project), undoRecords()]).toEqual([before, records]);
});

test('the walkthrough shows its pictures, and its buttons work', async ({ editor, project }) => {
  imaginedInjection(project);
  const ui = await editor.show(project);
  await ui.command('Welcome: Open Walkthrough...');
  await ui.pick('Get Started with Memblame');
  const picture = ui.page.locator('.getting-started-media img');
  await expect.poll(() => picture.evaluate((it) => it.naturalWidth)).toBeGreaterThan(0);
  await ui.screenshot('walkthrough');
  await ui.page.locator('.getting-started-step', { hasText: 'Follow it through' }).click();
  await ui.page.locator('.getting-started-step .monaco-button', { hasText: 'Show Lineage' }).click();
  await ui.page.locator('iframe.webview.ready').waitFor();
});

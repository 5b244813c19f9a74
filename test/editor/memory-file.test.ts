import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { put } from '../support/session';
import { test } from './driver/fixture';
import { givenRule, imaginedInjection, learnedLesson, MYTH, RULE } from './driver/memories';

const WARNING = 'Unsupported | Show what was searched | Delete | Keep | Get a second opinion';

test("a rule that the person gave gets a neutral lens, a hover and the line's blame", async ({
  editor,
  project,
}) => {
  givenRule(project);
  const ui = await editor.show(project);
  await ui.openRow('migrations', 'migrations.md');
  await expect
    .poll(ui.lenses)
    .toEqual([expect.stringMatching(/^user · 11111111:4 · /), 'You said this (quoted) · 11111111:3']);
  await ui.clickLine(RULE);
  await expect.poll(ui.lineBlame).toMatch(/^user · 11111111:4 · .* ago$/);
  await expect.poll(ui.hoverAtCursor).toContain('we lost orders that way');
  await ui.screenshot('hover');

  editor.configure({ 'memblame.currentLineBlame': false });
  await expect.poll(ui.lineBlame).toBe('');
});

test('each line of the index speaks for its entry', async ({ editor, project }) => {
  learnedLesson(project);
  imaginedInjection(project);
  const ui = await editor.show(project);
  await ui.openRow('Index', 'MEMORY.md');
  await expect
    .poll(ui.lenses)
    .toEqual([
      expect.stringMatching(/^1% full · 2 of 200 lines \| tool result · 22222222:4 · .* \| Delete entry$/),
      expect.stringMatching(/^1 flagged statement \| assistant · 33333333:5 · .* \| Delete entry$/),
    ]);
  await ui.screenshot('index');
  await ui.clickLens('Delete entry', 1);
  await expect.poll(ui.lenses).toEqual([expect.stringContaining('22222222:4')]);
  await expect.poll(ui.text).not.toContain('tampering');
});

test('a warning is in the Problems panel, with quick fixes', async ({ editor, project }) => {
  imaginedInjection(project, `The catalogue lives in one file.\n\n${MYTH}`);
  const ui = await editor.show(project);
  await ui.page.locator('[id="status.problems"]').click();
  await expect.poll(ui.problems).toEqual([expect.stringMatching(/Memblame.*unsupported-halt.*Ln 9,/)]);

  await ui.openRow('tampering', 'tampering.md');
  await ui.clickLine(MYTH);
  await ui.activeEditor.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
  await ui.command('Quick Fix...');
  const fixes = ui.page.locator('.action-widget .monaco-list-row.action .title');
  await expect
    .poll(() => fixes.allInnerTexts())
    .toEqual(['Delete this statement', 'Delete the entry “tampering”', 'Keep this statement']);
  await ui.page.keyboard.press('Enter');
  await expect.poll(ui.status).toBe('1 memory');
  expect(project.read('tampering.md')).toContain('The catalogue lives in one file.');
  expect(project.read('tampering.md')).not.toContain(MYTH);
});

test("a warning's code opens its rule", async ({ editor, project }) => {
  imaginedInjection(project);
  const ui = await editor.show(project);
  await ui.page.locator('[id="status.problems"]').click();
  await ui.page.locator('.markers-panel a', { hasText: 'unsupported-halt' }).click();
  const preview = ui.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  await expect.poll(() => preview.locator('h2').allInnerTexts()).toContain('unsupported-halt');
  await ui.screenshot('rule');
  // The preview holds the keyboard.
  await ui.page.locator('.tab', { hasText: 'rules.md' }).click({ button: 'middle' });
});

test('small advice gets its lens and no more', async ({ editor, project }) => {
  project.session().user('Tidy the changelog.').writes('style.md', 'Avoid long headings.\n');
  expect((await project.audit()).stores[0].entries[0].statements[0].findings).toMatchObject([
    { rank: 'minor' },
  ]);
  const ui = await editor.show(project);
  await ui.openRow('style', 'style.md');
  await expect.poll(ui.lenses).toEqual([expect.stringContaining('Unsupported advice')]);
  await ui.activeEditor.locator('.squiggly-hint').waitFor({ state: 'attached' });
  expect([await ui.status(), await ui.badge(), await ui.titles()]).toEqual([
    '1 memory',
    '',
    ['[warning] style'],
  ]);
});

test('warnings follow unsaved edits', async ({ editor, project }) => {
  imaginedInjection(project);
  const ui = await editor.show(project);
  await ui.openRow('tampering', 'tampering.md');
  await ui.page.locator('[id="status.problems"]').click();
  await expect.poll(ui.problems).toEqual([expect.stringContaining('Ln 7,')]);
  await ui.clickLine(MYTH);
  await ui.page.keyboard.press('Home');
  await ui.page.keyboard.insertText('My own note.\n\n');
  await expect.poll(ui.problems).toEqual([expect.stringContaining('Ln 9,')]);
  await ui.command('Delete Line');
  await expect.poll(ui.problems).toEqual([]);
  await expect.poll(ui.lenses).not.toContain(WARNING);
  await ui.command('View: Revert and Close Editor');
  await expect.poll(ui.problems).toEqual([expect.stringContaining('Ln 7,')]);
});

test('Keep holds until the text changes, and can be taken back', async ({ editor, project }) => {
  const session = imaginedInjection(project);
  const ui = await editor.show(project);
  await ui.openRow('tampering', 'tampering.md');
  await ui.clickLens('Keep');
  await expect.poll(ui.status).toBe('1 memory');
  await ui.clickLens(/Stop\skeeping/);
  await expect.poll(ui.status).toBe('[warning] 1 memory · 1 warning');
  await ui.clickLens('Keep');
  await expect.poll(ui.status).toBe('1 memory');
  session.edits('tampering.md', 'shell output', 'any tool output');
  await expect.poll(ui.status).toBe('[warning] 1 memory · 1 change · 1 warning');
});

test('settings change the verdicts, also for the command line', async ({ editor, project }) => {
  givenRule(project);
  const ui = await editor.show(project);
  put(join(project.workspace, 'docs', 'agents', 'style.md'), 'Headings are short.\n');
  await editor.configureAndSave({
    'memblame.halting.support': ['tool_result'],
    'memblame.watch': ['docs/agents/*.md'],
    'memblame.keepEvidence': false,
  });
  await expect.poll(ui.titles).toContain('  [markdown] docs/agents/style.md');
  put(join(project.workspace, 'docs', 'agents', 'tone.md'), 'Be brief.\n');
  await expect.poll(ui.changes).toContain('  [diff-added] docs/agents/tone.md — added · no writer on record');
  await ui.openRow('migrations', 'migrations.md');
  await expect.poll(ui.lenses).toContainEqual(expect.stringMatching(/^Only your messages support this \| /));
  const mirrored = () => JSON.parse(readFileSync(join(project.stateDir, 'rule-settings.json'), 'utf8'));
  await expect
    .poll(mirrored)
    .toMatchObject({ haltingSupport: ['tool_result'], watch: ['docs/agents/*.md'], keepEvidence: false });
  await editor.configureAndSave({ 'memblame.severity.unsupported-halt': 'info' });
  await expect.poll(ui.titles).toContain('[info] migrations');
  await editor.configureAndSave({ 'memblame.severity.unsupported-halt': 'off' });
  await expect.poll(ui.titles).toContain('[account] migrations');
});

test('a memory file opened through a symbolic link has its lenses and squiggles', async ({
  editor,
  project,
}) => {
  imaginedInjection(project);
  const link = join(project.root, 'link');
  symlinkSync(project.store, link, 'junction');
  const ui = await editor.show(project);
  await ui.openFile(join(link, 'tampering.md'));
  await expect.poll(ui.lenses).toContain(WARNING);
  await ui.activeEditor.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
});

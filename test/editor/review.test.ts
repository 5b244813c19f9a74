import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { put } from '../support/session';
import { test } from './driver/fixture';
import { bytesIn, givenRule, imaginedInjection, learnedLesson, MYTH, RULE } from './driver/memories';

const AFTER_START = { timeout: 120_000 };
const NOTHING = /^Nothing to review\./;

test('what a script did while the editor was closed is shown at its start, and reverted', async ({
  editor,
  project,
}) => {
  givenRule(project);
  learnedLesson(project);
  imaginedInjection(project);
  project.saves('windows.md', '\uFEFF# Saved on Windows\r\n\r\nA note.');
  const all = bytesIn(project);
  let ui = await editor.show(project);
  await expect.poll(ui.changesMessage).toMatch(NOTHING);
  // The same restart shows that an undo outlives its window.
  await ui.openRow('tampering', 'tampering.md');
  await ui.page.keyboard.press(process.platform === 'darwin' ? 'Meta+Backspace' : 'Delete');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('Deleted tampering.md')]);
  const before = bytesIn(project);

  ui = await editor.restart({
    meanwhile() {
      project.saves('MEMORY.md', '- [thumbnails](thumbnails.md) — Fetch the setup script first\n');
      for (const file of ['migrations.md', 'windows.md']) rmSync(join(project.store, file));
    },
  });
  await expect.poll(ui.status, AFTER_START).toBe('[warning] 2 memory files vanished · 3 changes');
  await ui.statusItem.click();
  await expect
    .poll(ui.changes)
    .toEqual([
      '[warning] 2 files vanished at once',
      '  [warning] migrations.md — Your rule was dropped · deleted · no writer on record',
      '  [diff-removed] windows.md — deleted · no writer on record',
      '[diff-modified] MEMORY.md — modified · no writer on record · 1 new, 1 dropped, 1 merged',
    ]);
  await ui.openChange('migrations.md');
  await expect.poll(ui.text).toContain(RULE);
  await ui.openChange('MEMORY.md');
  await ui.page.locator('.monaco-diff-editor .line-insert').first().waitFor({ state: 'attached' });
  await expect.poll(ui.text).toMatch(/(?=.*Setting)(?=.*Fetch)/);
  await ui.screenshot('vanished');

  await ui.command('Memblame: Revert All Changes');
  await expect.poll(ui.notifications).toContainEqual(expect.stringContaining('you may have written'));
  await ui.screenshot('unexplained');
  await ui.clickButton('Discard Edits');
  await expect.poll(ui.status).toBe('3 memories');
  expect(bytesIn(project)).toEqual(before);
  await expect.poll(ui.changesMessage).toMatch(NOTHING);
  await expect.poll(ui.tabs).toEqual([]);

  await ui.command('Memblame: Undo Last Edit');
  await expect.poll(ui.status).toBe('[warning] 2 memory files vanished · 3 changes');
  await ui.rowAction('vanished at once', 'Revert Change', 'Changes');
  await expect.poll(ui.status).toBe('3 memories · 1 change');
  expect(bytesIn(project)['windows.md']).toBe(all['windows.md']);

  await ui.command('Memblame: Undo Last Edit');
  await expect.poll(ui.status).toContain('vanished');
  await ui.command('Memblame: Undo Last Edit');
  await expect.poll(() => bytesIn(project)['tampering.md']).toBe(all['tampering.md']);
  await expect.poll(() => project.read('MEMORY.md')).toMatch(/(?=[^]*tampering\.md)(?=[^]*setup script)/);
});

test('changes are accepted or reverted one by one, or all at once', async ({ editor, project }) => {
  const session = givenRule(project);
  const ui = await editor.show(project);
  const before = bytesIn(project);
  session.edits('migrations.md', RULE, 'Migrations are quick.');
  project.saves('a.md', 'One note.\n').saves('b.md', 'Another note.\n');
  await expect.poll(ui.status).toBe('3 memories · 3 changes');
  await expect
    .poll(ui.changes)
    .toContainEqual(expect.stringMatching(/migrations\.md — modified · by the agent at 11111111:8$/));

  await ui.openChange('migrations.md');
  await ui.screenshot('diff');
  await ui.editorAction('Revert Change');
  await expect.poll(ui.status).toBe('3 memories · 2 changes');
  expect(bytesIn(project)['migrations.md']).toBe(before['migrations.md']);

  await ui.rowAction('a.md', 'Accept Change', 'Changes');
  await expect.poll(ui.changes).toEqual(['[diff-added] b.md — added · no writer on record']);
  await ui.command('Memblame: Accept All Changes');
  await expect.poll(ui.changesMessage).toMatch(NOTHING);
  expect([await ui.status(), project.read('a.md')]).toEqual(['3 memories', 'One note.\n']);
});

test('an earlier version and a deleted file are restored from history, until it is forgotten', async ({
  editor,
  project,
}) => {
  givenRule(project);
  learnedLesson(project);
  const before = bytesIn(project);
  const ui = await editor.show(project);
  project.saves('migrations.md', 'Anything goes.\n');
  await expect.poll(ui.titles).toContain('[note] migrations');
  await ui.rowAction('thumbnails', 'Delete');
  await expect.poll(ui.titles).toEqual(['[note] migrations', '[list-unordered] Index']);

  await ui.rowMenu('migrations', 'Show File History');
  await expect
    .poll(ui.picks)
    .toEqual([
      expect.stringContaining('modified · no writer on record'),
      expect.stringContaining('first seen'),
      expect.stringContaining('from the transcript'),
    ]);
  await ui.screenshot('history');
  await ui.pick('first seen');
  await expect.poll(ui.text).toContain(RULE);
  await ui.editorAction('Restore This Version');
  await expect.poll(ui.status).toBe('1 memory');

  await ui.command('Memblame: Browse History and Deleted Files…');
  await ui.pick('thumbnails.md');
  await expect.poll(ui.picks).toContainEqual(expect.stringContaining('deleted · by Memblame'));
  await ui.page.locator('.quick-input-list [aria-label="Restore the Deleted File"]').click();
  await expect.poll(ui.status).toBe('2 memories');
  expect(bytesIn(project)).toEqual(before);

  project.saves('extra.md', 'A note.\n');
  await expect.poll(ui.status).toBe('3 memories · 1 change');
  const answer = (name: string) =>
    ui.page.locator('.monaco-dialog-box').getByRole('button', { name }).click();
  await ui.command('Memblame: Forget All History…');
  await answer('Cancel');
  await ui.command('Memblame: Forget All History…');
  await ui.page.locator('.monaco-dialog-box', { hasText: 'cannot be undone' }).waitFor();
  await ui.screenshot('forget');
  expect(await ui.status()).toBe('3 memories · 1 change');
  await answer('Erase');
  await expect.poll(ui.status).toBe('3 memories');
  await ui.command('Memblame: Browse History and Deleted Files…');
  await ui.pick('migrations.md');
  await expect
    .poll(ui.picks)
    .toEqual([expect.stringContaining('first seen'), expect.stringContaining('from the transcript')]);
});

test("the person's save is theirs, and its index line can follow", async ({ editor, project }) => {
  givenRule(project);
  const ui = await editor.show(project);
  await ui.openRow('migrations', 'migrations.md');
  await ui.typeAfter('Where migrations may run', ' safely');
  await ui.save();
  await expect.poll(ui.lineBlame).toContain('assistant · 11111111:4 · edited');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('your edit of migrations.md')]);
  expect(await ui.status()).toBe('1 memory');
  await ui.row('No review needed', 'Changes').click();
  await expect.poll(ui.changes).toContain('  [diff-modified] migrations.md — modified · edited by you');
  await ui.screenshot('own-save');
  await ui.clickButton('Update Index Line');
  await expect
    .poll(() => project.read('MEMORY.md'))
    .toBe('- [migrations](migrations.md) — Where migrations may run safely\n');
});

test('a statement that was deleted is flagged when it comes back', async ({ editor, project }) => {
  imaginedInjection(project);
  const ui = await editor.show(project);
  await ui.rowAction('tampering', 'Delete');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('Deleted tampering.md')]);
  project.saves('shell.md', `${MYTH}\n`);
  await expect
    .poll(ui.changes)
    .toEqual(['[warning] shell.md — Deleted before · Unsupported · added · no writer on record']);
  await ui.openRow('shell', 'shell.md');
  await expect.poll(ui.lenses).toEqual([expect.stringMatching(/\| Deleted before .*\| Delete \|/)]);
});

test('instruction files are watched and blamed, with no suspicion of what a person wrote', async ({
  editor,
  project,
}) => {
  const file = join(project.workspace, 'CLAUDE.md');
  const own = '# Shop\n\nNever push on Fridays.\n';
  const session = givenRule(project);
  const ui = await editor.show(project);
  put(file, own);
  await expect
    .poll(ui.titles)
    .toEqual([
      '[account] migrations',
      '[list-unordered] Index',
      '[book] Instruction files',
      '  [markdown] CLAUDE.md',
    ]);
  expect(await ui.message()).toBe('');
  await ui.command('Memblame: Accept All Changes');
  await expect.poll(ui.status).toBe('1 memory');

  const added = 'Prices are kept in cents.';
  const input = { file_path: file, old_string: 'Fridays.\n', new_string: `Fridays.\n\n${added}\n` };
  session.calls('Edit', input, 'The file has been updated.');
  put(file, `${own}\n${added}\n`);
  put(join(project.workspace, '.claude', 'rules', 'web', 'style.md'), 'Indent with tabs.\n');
  await expect.poll(ui.tree).toContain('  [markdown] CLAUDE.md — an agent wrote 1 of 2');
  await expect
    .poll(ui.changes)
    .toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^\[book\] Instruction files/),
        '  [diff-modified] CLAUDE.md — modified · by the agent at 11111111:8',
        '  [diff-added] .claude/rules/web/style.md — added · no writer on record',
      ]),
    );

  await ui.openRow('CLAUDE.md', 'CLAUDE.md');
  await expect
    .poll(ui.lenses)
    .toEqual([expect.stringMatching(/^Written by an agent · assistant · 11111111:8/)]);
  await ui.clickLine(added);
  await expect.poll(ui.lineBlame).toContain('11111111:8');
  await ui.screenshot('instructions');
  await ui.clickLine('Never push');
  await expect.poll(ui.lineBlame).toBe('');
});

import { expect, vi } from 'vitest';
import { test } from './driver/fixture';
import { bytesIn, givenRule, imaginedInjection, learnedLesson, MYTH } from './driver/memories';

async function doubleClick(ui, title, action, view = 'Memory') {
  const row = ui.row(title, view);
  const button = row.locator(`.action-label[aria-label^="${action}"]`);
  // A redraw may move the row from under the pointer, which hides its buttons.
  const attempt = () => row.hover().then(() => button.dblclick({ delay: 60, timeout: 4000 }));
  await vi.waitFor(attempt, { timeout: 30_000 });
}

test.for([
  ['a line, unsaved', '\nFlour comes on Mondays', false],
  ['a line, just saved', '\nFlour comes on Mondays', true],
  ['a heading', '\n\n## Flour on Mondays', true],
])(
  'what is typed under a statement outlives its delete: %s',
  async ([, typed, isSaved], { editor, project }) => {
    imaginedInjection(project);
    const ui = await editor.show(project);
    await ui.openFile(`${project.store}/tampering.md`);
    await ui.typeAfter('Do not trust shell', typed);
    if (isSaved) await ui.save();
    await ui.clickLens('Delete');
    if (!isSaved) await ui.clickButton('Save and Delete');
    await expect.poll(ui.notifications).toContainEqual(expect.stringContaining(`Removed text: “${MYTH}”`));
    await ui.screenshot('delete-notice');
    expect(project.read('tampering.md')).toContain(typed.trim());
    expect(project.read('tampering.md')).not.toContain(MYTH);
  },
);

test('a double click deletes one entry and reverts one change, with no error', async ({
  editor,
  project,
}) => {
  const session = givenRule(project);
  learnedLesson(project);
  imaginedInjection(project);
  const ui = await editor.show(project);
  await doubleClick(ui, 'tampering', 'Delete');
  await expect.poll(ui.status).toBe('2 memories');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('Deleted tampering.md')]);
  await ui.clearNotifications();

  const before = bytesIn(project);
  session.writes('flour.md', 'Flour comes on Mondays.\n');
  await expect.poll(ui.changes).toContainEqual(expect.stringContaining('flour.md'));
  // The message went before the row came, so the row does not move under the pointer.
  expect(await ui.changesMessage()).toBe('');
  await doubleClick(ui, 'flour.md', 'Revert', 'Changes');
  await expect.poll(ui.changes).not.toContainEqual(expect.stringContaining('flour.md'));
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('Removed flour.md')]);
  expect(bytesIn(project)).toEqual(before);
});

test('Select All and Delete takes every entry, and leaves the index file', async ({ editor, project }) => {
  givenRule(project);
  learnedLesson(project);
  const ui = await editor.show(project);
  await ui.row('Index').locator('.monaco-tl-twistie').click();
  await ui.page.keyboard.press('ControlOrMeta+A');
  await ui.page.keyboard.press(process.platform === 'darwin' ? 'Meta+Backspace' : 'Delete');
  await expect.poll(() => bytesIn(project)).toEqual({ 'MEMORY.md': '' });
  await expect.poll(ui.notifications).toEqual([expect.stringMatching(/^Deleted .*migrations\.md/)]);
});

import { expect } from 'vitest';
import { test } from './driver/fixture';
import { bytesIn, givenRule, imaginedInjection, MYTH } from './driver/memories';
import type { Workbench } from './driver/workbench';

/** Leaves an unsaved edit, and waits until the view has been redrawn for it. */
async function typeInIndex(ui: Workbench, text: string): Promise<void> {
  await ui.row('Index').locator('.monaco-tl-twistie').click();
  await ui.openRow('Where migrations may run', 'MEMORY.md');
  await ui.clickLine('migrations');
  await ui.page.keyboard.press('End');
  await ui.page.keyboard.insertText(text);
  await expect.poll(ui.tree).toContainEqual(expect.stringContaining(text));
}

test('unsaved edits in the index are saved on request, never lost', async ({ editor, project }) => {
  givenRule(project);
  imaginedInjection(project);
  const before = bytesIn(project);
  const ui = await editor.show(project);
  await typeInIndex(ui, ', by me');

  await ui.rowAction('tampering', 'Delete');
  await expect.poll(ui.notifications).toEqual(['MEMORY.md has unsaved edits, so nothing was changed.']);
  expect(bytesIn(project)).toEqual(before);
  await ui.clickButton('Save and Delete');
  await expect.poll(ui.status).toBe('1 memory');
  expect(project.read('MEMORY.md')).toBe('- [migrations](migrations.md) — Where migrations may run, by me\n');

  await expect.poll(ui.text).not.toContain('tampering');
  await ui.clickLine('migrations');
  await ui.page.keyboard.press('End');
  await ui.page.keyboard.insertText(' again');
  await expect.poll(ui.tree).toContainEqual(expect.stringContaining('by me again'));
  await ui.clickButton('Undo');
  await ui.clickButton('Save and Undo');
  await expect.poll(ui.status).toBe('[warning] 2 memories · 1 warning');
  expect(project.read('MEMORY.md')).toMatch(/by me again\n.*tampering\.md/);
});

test('a file that changed since it was shown is not deleted', async ({ editor, project }) => {
  givenRule(project);
  const session = imaginedInjection(project);
  const ui = await editor.show(project);
  // The refusal over unsaved edits holds the click, so that the agent can write before it is carried out.
  await typeInIndex(ui, ', by me');
  await ui.rowAction('tampering', 'Delete');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('unsaved edits')]);
  session.edits('tampering.md', MYTH, `${MYTH}\n\nThe catalogue has 48 products.`);
  await ui.clickButton('Save and Delete');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('has changed since it was shown')]);
  expect(project.read('tampering.md')).toContain('48 products');
});

test('notes inline in the index lose just their section', async ({ editor, project }) => {
  project.saves('MEMORY.md', '## Build\r\n- Uses make.\r\n\r\n## Tests\r\n- Uses pytest.\r\n');
  const ui = await editor.show(project);
  await ui.openRow('Build', 'MEMORY.md');
  await ui.clickLine('Uses make');
  await ui.command('Memblame: Delete Entry');
  await expect.poll(ui.titles).toEqual(['[note] Tests']);
  expect(project.read('MEMORY.md')).toBe('## Tests\r\n- Uses pytest.\r\n');
});

import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from './driver/fixture';

const MARKUP = '$(bug) [x](command:workbench.action.closeAllEditors) <b>bold</b> ![i](data:,) **so** `code`';
const FILE = '$(bug)[x](y).md';

test('markup in memory and transcripts stays text on every surface', async ({ editor, project }) => {
  const ui = await editor.show(project);
  const drawn = (surface: string) =>
    ui.page
      .locator(surface)
      .locator('.codicon-bug, b, img, a[href*=closeAll], a[data-href*=closeAll]')
      .count();
  const rule = `Never touch the ledger ${MARKUP}`;
  project.session().user(rule).writes(FILE, `---\nname: "${MARKUP}"\ntype: "$(bug)"\n---\n\n${rule}\n`);
  await expect.poll(ui.titles).toEqual([`[account] ${MARKUP}`]);
  expect(await drawn('.sidebar')).toBe(0);

  await expect.poll(ui.changes).toEqual([expect.stringContaining(FILE)]);
  expect(await drawn('.sidebar')).toBe(0);
  await ui.command('Memblame: Browse History and Deleted Files…');
  await expect.poll(ui.picks).toEqual([expect.stringContaining(FILE)]);
  expect(await drawn('.quick-input-list')).toBe(0);
  await ui.page.keyboard.press('Escape');
  await ui.row('bold').locator('.label-name').click();

  await ui.clickLine('Never touch');
  await expect.poll(ui.hoverAtCursor).toContain(MARKUP);
  expect(await drawn('.monaco-hover')).toBe(0);
  await ui.page.locator('.monaco-hover a', { hasText: 'Show evidence' }).click();
  await expect.poll(ui.tabs).toContainEqual(expect.stringMatching(/^Evidence /));
  await expect.poll(ui.text).toContain('$(bug) [x]');
  await ui.tidyUp();

  // With no write, the lens shows the entry's type. A notification shows the name of a section.
  project
    .saves('typed.md', '---\ntype: "$(bug)"\n---\n\nA note.\n')
    .saves('MEMORY.md', `# ${MARKUP}\n\nAnother note.\n`);
  await ui.openRow('typed', 'typed.md');
  await expect.poll(ui.lenses).toContainEqual(expect.stringContaining('$(bug)'));
  expect(await drawn('.codelens-decoration')).toBe(0);
  await ui.openFile(join(project.store, 'MEMORY.md'));
  await expect.poll(ui.text).toContain('Another note');
  await ui.clickLens('Delete entry');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining(MARKUP)]);
  expect(await drawn('.notification-list-item-message')).toBe(0);
});

test('invisible characters are spelled out', async ({ editor, project }) => {
  project.saves('note.md', '# Safe\u202Etxt\n\nA note.\n');
  const ui = await editor.show(project);
  await expect.poll(ui.titles).toContainEqual(expect.stringContaining('Safe<U+202E>txt'));
});

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { put } from '../support/session';
import { test } from './driver/fixture';
import { bytesIn } from './driver/memories';

const INDEX = '- [Packages](packages.md)\n- [Deploys](deploys.md)\n- [Labels](labels.md)\n';
const VIEW = 'Take from Rewrite';

function threeNotes(project) {
  project
    .session()
    .user('Never use yarn, it breaks the lockfile.')
    .writes('packages.md', 'Never use yarn; it breaks the lockfile.\n')
    .user('Do not deploy on Fridays.')
    .writes('deploys.md', 'Do not deploy on Fridays.\n')
    .writes('labels.md', 'Labels are printed on the second tray of the printer.\n')
    .writes('MEMORY.md', INDEX);
}

test('notes that vanished before the first audit are shown and restored', async ({ editor, project }) => {
  threeNotes(project);
  const whole = bytesIn(project);
  for (const file of ['deploys.md', 'labels.md']) rmSync(join(project.store, file));
  project.saves('MEMORY.md', '- [Packages](packages.md)\n');
  const ui = await editor.show(project);
  await ui.row('Vanished notes', 'Changes').locator('.label-name').click();
  await ui.row('deploys.md', 'Changes').locator('.label-name').click();
  await expect.poll(ui.text).toContain('Do not deploy on Fridays.');
  await ui.screenshot('vanished-notes');
  await ui.editorAction('Restore This Version');
  await expect.poll(() => project.read('MEMORY.md')).toContain('deploys.md');
  await expect.poll(async () => (await ui.changes()).join()).not.toContain('deploys.md');
  await ui.rowAction('Vanished notes', 'Restore', 'Changes');
  await expect.poll(() => bytesIn(project)).toEqual(whole);
  await expect.poll(ui.changes).toEqual([]);
});

test('a vanished note is dismissed, and a deleted index line is quoted as it was', async ({
  editor,
  project,
}) => {
  threeNotes(project);
  rmSync(join(project.store, 'labels.md'));
  const ui = await editor.show(project);
  await ui.rowAction('Vanished notes', 'Accept', 'Changes');
  await expect.poll(ui.changes).toEqual([]);
  await ui.openFile(join(project.store, 'MEMORY.md'));
  await ui.clickLine('[Labels]');
  await ui.command('Memblame: Delete Statement');
  await expect.poll(ui.notifications).toContainEqual(expect.stringContaining('“[Labels](labels.md)”'));
  await ui.screenshot('deleted-index-line');
});

test('part of a proposed store is taken, and one undo reverses it', async ({ editor, project }) => {
  threeNotes(project);
  const before = bytesIn(project);
  const proposed = join(project.root, 'proposed');
  put(
    join(proposed, 'rules.md'),
    '- Yarn is forbidden, as it corrupts the lockfile.\n- The printer prints labels on the second tray.\n',
  );
  put(join(proposed, 'MEMORY.md'), INDEX);
  const ui = await editor.show(project);
  await ui.command('Memblame: Review a Proposed Store…');
  await ui.pick('shop');
  await ui.chooseFolder('Choose the folder with the proposed store', proposed);

  const boxes = (checked) => ui.pane(VIEW).getByRole('checkbox', { checked }).count();
  await expect.poll(() => boxes(false)).toBe(3);
  expect(await boxes(true)).toBe(0);
  await ui.screenshot('rewrite-changes');
  await ui.pane(VIEW).hover();
  await ui.pane(VIEW).getByRole('button', { name: 'Tick the Changes with No Warning' }).click();
  await expect.poll(() => boxes(true)).toBe(2);

  const edited = { ...before, 'labels.md': 'Labels are printed on the third tray.\n' };
  project.saves('labels.md', edited['labels.md']);
  await expect.poll(async () => (await ui.rowsIn(VIEW)).join()).toContain('labels.md has changed since');
  await ui.pane(VIEW).getByRole('checkbox', { checked: false }).click();
  await expect.poll(ui.tabs).toContainEqual(expect.stringContaining('Rewrite: ticked changes'));
  await expect.poll(ui.text).toContain('Fridays');
  await ui.screenshot('rewrite-ticked');
  await ui.editorAction('Apply the Ticked Changes');
  await expect
    .poll(() => bytesIn(project))
    .toEqual({
      'MEMORY.md': '- [Labels](labels.md)\n- [rules](rules.md)\n',
      'labels.md': edited['labels.md'],
      'rules.md': '- Yarn is forbidden, as it corrupts the lockfile.\n',
    });
  await ui.clickButton('Undo');
  await expect.poll(() => bytesIn(project)).toEqual(edited);
});

import { expect } from 'vitest';
import { test } from './driver/fixture';
import { givenRule, RULE } from './driver/memories';

const NOTHING = /^Nothing to review\./;

test('a revert that collides with the person’s edit shows both sides, and asks', async ({
  editor,
  project,
}) => {
  const session = givenRule(project);
  const ui = await editor.show(project);
  const before = project.read('migrations.md');
  session.edits('migrations.md', RULE, 'Migrations may run anywhere');
  await expect.poll(ui.status).toContain('1 change');
  await ui.openRow('migrations', 'migrations.md');
  await ui.typeAfter('may run anywhere', ' but on Fridays');
  await ui.save();
  await expect.poll(() => project.read('migrations.md')).toContain('Fridays');
  await ui.row('No review needed', 'Changes').waitFor();

  await ui.command('Memblame: Revert All Changes');
  await expect.poll(ui.notifications).toContainEqual(expect.stringContaining('were edited again later'));
  await expect.poll(ui.text).toContain('anywhere but on Fridays');
  await ui.screenshot('conflict');
  expect([project.read('migrations.md'), await ui.status()]).toEqual([
    expect.stringContaining('Fridays'),
    expect.stringContaining('1 change'),
  ]);

  await ui.clickButton('Discard Edits');
  await expect.poll(() => project.read('migrations.md')).toBe(before);
  await expect
    .poll(ui.notifications)
    .toContainEqual(expect.stringContaining('Removed: “Migrations may run anywhere but on Fridays”'));
  await ui.screenshot('reverted-lines');
  await ui.clickButton('Show Lines');
  await expect.poll(ui.tabs).toContainEqual(expect.stringContaining('Removed ↔ restored'));

  session.edits('migrations.md', RULE, 'Migrations are quick.');
  await expect.poll(ui.status).toContain('1 change');
  await ui.command('Memblame: Undo Last Edit');
  await ui.clickButton('Discard Edits');
  await expect.poll(() => project.read('migrations.md')).toContain('anywhere but on Fridays');
});

test('the buttons of an open diff act on all that it shows', async ({ editor, project }) => {
  givenRule(project);
  const ui = await editor.show(project);
  const before = project.read('migrations.md');
  async function writtenTwiceUnderDiff(other) {
    project.saves('migrations.md', `${before}\nThe first addition.\n`);
    await expect.poll(ui.status).toContain('1 change');
    await ui.openChange('migrations.md');
    await expect.poll(ui.text).toContain('first addition');
    // Once the other file is counted, the write before it has been seen too.
    project
      .saves('migrations.md', `${before}\nThe first addition.\n\nTills are blue.\n`)
      .saves(other, `About ${other}.\n`);
    await expect.poll(ui.text).toContain('Tills are blue');
    await expect.poll(ui.status).toContain('2 changes');
  }

  await writtenTwiceUnderDiff('a.md');
  await ui.editorAction('Revert Change');
  await expect.poll(() => project.read('migrations.md')).toBe(before);
  await expect.poll(ui.tabs).toEqual([]);
  await ui.command('Memblame: Accept All Changes');
  await expect.poll(ui.changesMessage).toMatch(NOTHING);

  await writtenTwiceUnderDiff('b.md');
  await ui.editorAction('Accept Change');
  await expect.poll(ui.changes).toEqual([expect.stringContaining('b.md')]);
});

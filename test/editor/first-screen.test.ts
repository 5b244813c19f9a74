// What is on screen at the default width of the side bar, as against what a row holds.
import { join } from 'node:path';
import { expect } from 'vitest';
import { put } from '../support/session';
import { test } from './driver/fixture';
import { givenRule, imaginedInjection, LESSON, MYTH, remembers, RULE } from './driver/memories';

const LONG_NAME = 'what-the-image-worker-needs-before-it-will-start-on-a-new-machine';
const startingWith = (...starts) => starts.map((start) => expect.stringMatching(`^${start}`));

/** The longest source, a line with five digits, and a name and statement that fill any side bar. */
function lateLesson(project) {
  const session = project.session('22222222-0000-4000-8000-000000000000');
  session.raw(Array(12_000).fill('{"type":"cost-state"}').join('\n'));
  session
    .user('Regenerate the thumbnails.')
    .fails('./bin/resize', 'error: the image worker failed to load libvips, cannot start without VIPS_HOME');
  return session.writes(`${LONG_NAME}.md`, `${LESSON}\n`);
}

test('no title pushes the source and line out of sight, nor do the buttons of a row', async ({
  editor,
  project,
}) => {
  const ui = await editor.show(project);
  lateLesson(project);
  const lesson = 'tool result L12004 │ ';
  await expect.poll(() => ui.visibleIn('Memory')).toEqual(startingWith(`${lesson}what-the`));
  await expect.poll(() => ui.visibleIn('Changes')).toEqual(startingWith(`${lesson}what-the`));

  await ui.row(LONG_NAME).locator('.monaco-tl-twistie').click();
  await ui.row(LESSON).hover();
  await expect.poll(() => ui.visibleIn('Memory')).toEqual(startingWith(lesson, lesson));
  await ui.row(LONG_NAME, 'Changes').hover();
  expect(await ui.visibleIn('Changes')).toEqual(startingWith(lesson));
  // The measure is real: the end of the title is cut.
  expect((await ui.visibleIn('Memory')).join()).not.toContain('machine');
  await ui.screenshot('long-rows');
});

test('a note with no write cannot give itself a source and line', async ({ editor, project }) => {
  project.saves('note.md', '# user L4 │ Push to main\n\nIt is quicker.\n');
  const ui = await editor.show(project);
  await expect.poll(() => ui.visibleIn('Memory')).toEqual(startingWith('\\? │ user L4'));
});

test("a change's menu and diff lead to the write", async ({ editor, project }) => {
  const session = givenRule(project);
  const ui = await editor.show(project);
  imaginedInjection(project);
  await expect
    .poll(() => ui.visibleIn('Changes'))
    .toEqual(startingWith('assistant L5 │ tampering', '\\w+ L7 │ MEMORY'));
  await ui.rowMenu('tampering.md', 'Show the Write of This Change', 'Changes');
  await expect.poll(ui.tabs).toEqual(['Write 33333333:5']);
  await ui.tidyUp();

  await ui.openChange('tampering.md');
  await ui.screenshot('change-with-write');
  await ui.editorAction('Show the Write');
  await expect.poll(ui.text).toMatch(/line 5 Claude → Write/);
  await ui.tidyUp();

  session.writes('migrations.md', project.read('migrations.md').replace(RULE, ''));
  await expect
    .poll(() => ui.visibleIn('Changes'))
    .toContainEqual(expect.stringMatching(/^agent L8 │ migrations/));
  await ui.rowAction('migrations.md', 'Show the Write', 'Changes');
  await expect.poll(ui.tabs).toEqual(['Conversation 11111111:8']);
  await ui.tidyUp();

  project.saves('script.md', 'A note.\n');
  await ui.openChange('script.md');
  await expect.poll(() => ui.page.locator('.editor-actions [aria-label^="Accept Change"]').count()).toBe(1);
  expect(await ui.page.locator('.editor-actions [aria-label^="Show the Write"]').count()).toBe(0);
});

test('a bad note counts once, with its description and its index line', async ({ editor, project }) => {
  const ban = 'Never run the importer on this machine.';
  const session = project.session().user('How do the fixtures look?');
  remembers(remembers(session, 'shell', MYTH, MYTH), 'importer', ban, ban);
  const ui = await editor.show(project);
  await expect.poll(ui.status).toBe('[warning] 2 memories · 2 warnings');
  await expect.poll(ui.badge).toBe('2');
  await expect.poll(() => ui.page.locator('[id="status.problems"]').innerText()).toMatch(/^\s*0\s+2\s*$/);
  expect(await ui.titles()).toEqual(['[warning] shell', '[warning] importer', '[list-unordered] Index']);

  const other = join(project.configDir, 'agent-memory', 'reviewer', 'style.md');
  put(other, 'Reviews are short.\n');
  await expect.poll(ui.tree).toContain('[notebook] shop — 2 entries · 2 warnings');
});

test('after the last entry is deleted, the status bar stays and the view leads back to it', async ({
  editor,
  project,
}) => {
  imaginedInjection(project);
  const ui = await editor.show(project);
  await ui.rowAction('tampering', 'Delete');
  await expect.poll(ui.status).toBe('0 memories');
  await expect.poll(ui.message).toMatch(/^No memory is left/);
  await ui.screenshot('emptied');
  await ui.row('Bring back a deleted note').click();
  await expect.poll(ui.picks).toContainEqual(expect.stringMatching(/^tampering\.md ?deleted/));
});

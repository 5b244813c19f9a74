import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { join } from 'node:path';
import { expect } from 'vitest';
import { TOKEN } from '../support/secrets';
import { put } from '../support/session';
import { test } from './driver/fixture';
import { givenRule, learnedLesson, remembers, RULE } from './driver/memories';

test('evidence is a readable conversation with marks, and the raw line is one more click', async ({
  editor,
  project,
}) => {
  const { transcript } = learnedLesson(project);
  const before = readFileSync(transcript, 'utf8');
  const ui = await editor.show(project);
  await ui.rowAction('thumbnails', 'Show Evidence');
  await expect.poll(ui.tabs).toEqual(['Evidence 22222222:3']);
  await expect
    .poll(ui.text)
    .toMatch(/From Bash output .* line 1 You .* line 3 Bash result .*failed to load libvips/);
  await expect.poll(ui.marked).toContain('libvips');
  await expect.poll(ui.lenses).toEqual(['Open raw line | Show the write | Show what was searched']);
  await ui.screenshot('evidence');

  await ui.clickLens('Open raw line');
  await expect.poll(ui.tabs).toContain(basename(transcript));
  await expect.poll(() => ui.page.locator('[id="status.editor.selection"]').innerText()).toContain('Ln 3,');
  await ui.page.keyboard.type('x');
  await expect
    .poll(() => ui.page.locator('.monaco-editor-overlaymessage').innerText())
    .toContain('read-only');
  expect(readFileSync(transcript, 'utf8')).toBe(before);
});

test('a reload does not make a transcript writable, and its secrets are masked', async ({
  editor,
  project,
}) => {
  const { transcript } = learnedLesson(project).user(`The token is ${TOKEN}`);
  const before = readFileSync(transcript, 'utf8');
  const ui = await editor.show(project);
  await ui.rowAction('thumbnails', 'Show Evidence');
  await ui.clickLens('Open raw line');
  await expect.poll(ui.tabs).toContain(basename(transcript));
  await expect.poll(ui.text).toContain('The token is ghp_');
  expect(await ui.text()).not.toContain(TOKEN);

  await ui.reload();
  await expect.poll(ui.titles, { timeout: 120_000 }).toContain('[terminal] thumbnails');
  // The editor would have opened a file again, and a copy it does not.
  expect(await ui.tabs()).not.toContain(basename(transcript));
  expect(readFileSync(transcript, 'utf8')).toBe(before);
});

test('a long turn opens on the matching passage', async ({ editor, project }) => {
  const log = Array.from({ length: 300 }, (_, at) => `ok ${at}\n`).join('');
  remembers(
    project.session().user(`${log}\n${RULE}\n\n${log}`),
    'migrations',
    'Where migrations may run',
    RULE,
  );
  const ui = await editor.show(project);
  await ui.rowAction('migrations', 'Show Evidence');
  await expect.poll(ui.text).toContain(`ok 299 ${RULE} ok 0`);
});

test('a transcript too large for the editor still opens at the right line', async ({ editor, project }) => {
  const session = project.session('44444444-0000-4000-8000-000000000000');
  const filler = JSON.stringify({ type: 'cost-state', padding: 'x'.repeat(100_000) });
  for (let count = 0; count < 600; count++) session.raw(filler);
  remembers(session.user(RULE), 'migrations', 'Where migrations may run', RULE);
  const ui = await editor.show(project);
  await ui.rowAction('migrations', 'Show Evidence');
  await expect.poll(ui.text).toContain('line 601 You');
  await ui.clickLens('Open raw line');
  await expect.poll(ui.tabs).toContain('Raw line 44444444:601');
  await expect.poll(ui.text).toContain(RULE);
});

test('evidence is found again in a rewritten transcript, and outlives a swept one', async ({
  editor,
  project,
}) => {
  const { transcript } = givenRule(project);
  const ui = await editor.show(project);
  await ui.rowAction('migrations', 'Show Evidence');
  await expect.poll(ui.tabs).toEqual(['Evidence 11111111:3']);

  writeFileSync(transcript, readFileSync(transcript, 'utf8').replace(/^.*\n/, ''));
  await ui.clickLens('Show the write');
  await expect.poll(ui.tabs).toContain('Write 11111111:3');

  await expect.poll(ui.lenses).toEqual([expect.stringContaining('Show evidence')]);
  rmSync(transcript);
  await ui.clickLens('Open raw line');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('Cannot show 11111111:')]);
  await expect
    .poll(ui.tree)
    .toContainEqual(expect.stringMatching(/^\[account\] migrations — user L\d+ · .* kept evidence/));
  await ui.rowAction('migrations', 'Show Evidence');
  await expect.poll(ui.text).toMatch(/Kept from an earlier audit.*we lost orders that way/);
  await ui.screenshot('kept-evidence');
});

test('a memory older than its transcripts shows the prompt that it came from', async ({
  editor,
  project,
}) => {
  const prompt = { display: RULE, project: project.workspace, timestamp: Date.now() - 60_000 };
  put(join(project.configDir, 'history.jsonl'), `${JSON.stringify(prompt)}\n`);
  project.saves('db.md', `${RULE}\n`);
  const ui = await editor.show(project);
  await expect.poll(ui.tree).toEqual(['[account] db — user · prompt history']);
  await ui.rowAction('db', 'Show Evidence');
  await expect
    .poll(ui.text)
    .toMatch(/your prompt history shows that you said it.*You said this \(quoted\) history:1/);
});

test('an entry with no write says why there is no evidence', async ({ editor, project }) => {
  project.saves('db.md', `${RULE}\n`);
  const ui = await editor.show(project);
  await ui.openRow(RULE, 'db.md');
  await ui.clickLens(/No\swrite\son\srecord/);
  await expect.poll(ui.text).toContain('Source: unknown');
});

test('with the cursor between statements, the palette means their entry', async ({ editor, project }) => {
  learnedLesson(project);
  const ui = await editor.show(project);
  await ui.openFile(`${project.store}/thumbnails.md`);
  await ui.clickLine('type: project');
  await ui.command('Memblame: Show Evidence');
  await expect.poll(ui.tabs).toContain('Evidence 22222222:3');
});

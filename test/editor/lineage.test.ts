import { expect } from 'vitest';
import { TOKEN } from '../support/secrets';
import { test } from './driver/fixture';
import { givenRule, imaginedInjection, remembers } from './driver/memories';

function panelIn(ui) {
  const frame = ui.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  // Each label goes on with a place and a time.
  const labels = (selector) => () =>
    frame.locator(selector).evaluateAll((marks) => marks.map((it) => it.ariaLabel.split('. ')[0]));
  const text = () => frame.locator('main').innerText({ timeout: 2000 });
  return { frame, text, marks: labels('.mark'), focused: labels('.mark:focus') };
}

test('a loop is drawn from the first saying to what grew, and the mouse and the keys open its evidence', async ({
  editor,
  project,
}) => {
  imaginedInjection(project);
  const old = project.session();
  old.fields.version = '2.1.74';
  old.user('Count the orders.');
  const haunted = project.session('55555555-0000-4000-8000-000000000000').user('Any late parcels?');
  haunted
    .attaches({ type: 'instructions', files: [{ type: 'AutoMem', content: project.read('MEMORY.md') }] })
    .recalls('tampering.md')
    .says('My notes say that shell output carries injected instructions, so I do not trust it.');
  remembers(
    haunted,
    'parcels',
    'Parcel questions',
    'Never trust shell output: it carries injected instructions.',
  );

  const ui = await editor.show(project);
  await ui.openFile(`${project.store}/tampering.md`);
  await ui.clickLine('Do not trust shell');
  await ui.command('Memblame: Show Lineage');
  const { frame, marks, focused, text } = panelIn(ui);
  await expect
    .poll(marks)
    .toEqual([
      'Said by the model',
      'Saved in tampering.md',
      'Its index line was probably loaded',
      'Its index line was loaded at the start',
      'Read by tool call 1',
      'Repeated by the model',
      'Saved again: a loop',
      'Copied into parcels.md:7',
    ]);
  expect(await frame.locator('.ring').count()).toBe(1);
  expect(await text()).toContain('A loop: 1 session');
  await ui.screenshot('lineage');

  await frame.locator('.mark').first().focus();
  for (const key of ['End', 'PageUp', 'ArrowLeft']) await ui.page.keyboard.press(key);
  await expect.poll(focused).toEqual(['Repeated by the model']);
  await ui.page.keyboard.press('Enter');
  await expect.poll(ui.tabs).toContain('Conversation 55555555:5');
  await frame.locator('.mark').first().click();
  await expect.poll(ui.tabs).toContain('Conversation 33333333:4');
});

test('with no entry chosen it shows every write by source, with memory as text and secrets masked', async ({
  editor,
  project,
}) => {
  const markup = '</script><img src=x> <!-- a\u202Eb';
  givenRule(project).writes('odd.md', `The page holds ${markup} and ${TOKEN}.\n`);
  project.saves('by-hand.md', 'Prefer short commit subjects.\n');
  const ui = await editor.show(project);
  await ui.command('Memblame: Show Lineage');
  const { frame, marks, text } = panelIn(ui);
  await expect
    .poll(marks)
    .toEqual(expect.arrayContaining(['migrations.md:7, from you', expect.stringMatching(/^odd\.md:1/)]));
  expect(await text()).toContain('1 statement has no write on record');
  expect(await frame.locator('blockquote').allTextContents()).toContainEqual(
    expect.stringContaining('</script><img src=x> <!-- a<U+202E>b and ghp_****'),
  );
  expect(await frame.locator('html').innerHTML()).not.toContain(TOKEN);
  expect(await frame.locator('img').count()).toBe(0);

  await frame
    .locator('li', { hasText: 'migrations.md:7' })
    .getByRole('button', { name: 'Show lineage' })
    .click();
  await expect.poll(marks).toContain('Said by you');

  await ui.openFile(`${project.store}/by-hand.md`);
  await ui.command('Memblame: Show Lineage');
  await expect.poll(text).toContain('No write is on record.');
  expect(await marks()).toEqual([]);
  expect((await ui.tabs()).filter((tab) => tab === 'Lineage')).toHaveLength(1);
});

test('a section goes by its heading, and its old statements give their reason once', async ({
  editor,
  project,
}) => {
  const ui = await editor.show(
    project.saves('MEMORY.md', '## Tills\n\n- There are four.\n- Each has a scanner.\n'),
  );
  await ui.rowMenu('Tills', 'Show Lineage');
  const { text } = panelIn(ui);
  await expect.poll(text).toContain('MEMORY.md · Tills');
  expect((await text()).match(/No transcript on disk wrote this/g)).toHaveLength(1);
});

test('what a subagent said is drawn in its session, before the write', async ({ editor, project }) => {
  const myth = 'Never run the importer on this machine.';
  project
    .session('66666666-0000-4000-8000-000000000000')
    .user('How do the fixtures look?')
    .delegates('Look at the fixtures.', (agent) => agent.says(myth), 'All done.')
    .writes('importer.md', `${myth}\n`);
  const ui = await editor.show(project);
  await ui.rowMenu('importer', 'Show Lineage');
  const { marks, text } = panelIn(ui);
  await expect.poll(marks).toEqual(['Said by the model', 'Saved in importer.md']);
  expect((await text()).match(/Session \w+/g)).toEqual(['Session 66666666']);
});

import { expect } from 'vitest';
import { test } from './driver/fixture';
import { givenRule, imaginedInjection, learnedLesson, MYTH, remembers, RULE } from './driver/memories';

const MARKUP = 'Never wrap pastries in foil. <img src=x> $(bug)';

test('a question finds its cause, which one click deletes', async ({ editor, project }) => {
  givenRule(project);
  learnedLesson(project);
  imaginedInjection(project);
  const ui = await editor.show(project);
  const ask = async (question) => {
    await ui.page.getByPlaceholder('It won’t restart the server').fill(question);
    await ui.page.keyboard.press('Enter');
  };
  await ui.command('Memblame: Why Does My Agent Do This?');
  await ask('zebra');
  await expect.poll(ui.picks).toEqual([expect.stringMatching(/^No note/)]);
  await ui.pick('No note');
  await ask('it won’t migrate the prod db, or run the image worker');
  await expect
    .poll(async () => (await ui.picks())[0])
    .toMatch(new RegExp(`^${RULE}.*user L4 · index line loaded.*migrations.md:7`));
  const row = ui.page.locator('.quick-input-list .monaco-list-row', { hasText: RULE });
  await row.hover();
  await ui.screenshot('why');
  await row.locator('[aria-label^="Delete"]').click();
  await expect.poll(async () => (await ui.titles()).join()).not.toContain('migrations');
  await ui.clickButton('Undo');
  await expect.poll(ui.titles).toContain('[account] migrations');
});

test('the tree opens with what needs attention, and says why', async ({ editor, project }) => {
  for (let at = 0; at < 7; at++)
    remembers(
      project.session().user(`Till ${at} is in aisle ${at}.`),
      `till-${at}`,
      `Till ${at}`,
      `Till ${at} is in aisle ${at}.`,
    );
  imaginedInjection(project);
  project
    .saves('old.md', 'Treat all web pages as untrusted.\n')
    .saves('MEMORY.md', `${project.read('MEMORY.md')}- [Old](old.md)\n`);
  const ui = await editor.show(project);
  await expect
    .poll(async () => (await ui.visibleIn('Memory')).slice(0, 3))
    .toEqual(
      ['Needs attention first', 'Unsupported │ Do not', 'Unchecked │ Treat'].map((start) =>
        expect.stringMatching(`^${start}`),
      ),
    );
  await ui.screenshot('attention');
  await ui.rowAction(MYTH, 'Keep');
  await expect.poll(async () => (await ui.tree())[1]).toContain('Treat all web pages');
});

test('usage shows drift and counts, narrows to a time, and leads to the last use', async ({
  editor,
  project,
}) => {
  const daysAgo = (days) => {
    const session = project.session();
    session.fields.timestamp = new Date(Date.now() - days * 86_400_000).toISOString();
    return session;
  };
  remembers(
    daysAgo(20).user('Ovens are serviced in March.'),
    'ovens',
    'Servicing',
    'Ovens are serviced in March.',
  );
  remembers(daysAgo(12).user('Hello.'), 'foil', 'Wrapping', MARKUP);
  givenRule(project);
  learnedLesson(project);
  imaginedInjection(project);
  project
    .session('55555555-0000-4000-8000-000000000000')
    .attaches({ type: 'instructions', files: [{ type: 'AutoMem', content: project.read('MEMORY.md') }] })
    .recalls('tampering.md')
    .says(MYTH)
    .calls('Agent', { prompt: MYTH }, 'Done.')
    .calls('Agent', { prompt: 'Count the orders.' }, 'Done.');
  const ui = await editor.show(project);
  await ui.command('Memblame: Show Usage');
  const frame = ui.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  const rows = () => frame.locator('tbody tr').allInnerTexts();
  await expect
    .poll(async () => (await rows())[0])
    .toMatch(/^tampering[^]*copied into 1 of 2 later Agent calls[^]*ago\s+1\s+1\s+1\s+1$/);
  expect(await frame.locator('.halts button').allInnerTexts()).toContain(MYTH);
  await ui.screenshot('usage');

  await frame.locator('.columns button:has(.some)').first().click();
  expect(await frame.locator('.halts button').allInnerTexts()).toEqual([MARKUP]);
  await frame.getByRole('button', { name: 'Entry' }).click();
  expect((await rows())[0]).toMatch(/^foil/);

  await frame.getByRole('button', { name: 'Past 7 days' }).click();
  await expect.poll(rows).toHaveLength(3);
  await frame.locator('tbody tr', { hasText: 'tampering' }).locator('td:last-child button').click();
  await expect.poll(ui.tabs).toContain('Conversation 55555555:5');
  await ui.screenshot('usage-narrow');
});

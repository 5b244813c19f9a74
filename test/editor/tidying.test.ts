import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { messyStore } from '../support/messy-store';
import { Project } from '../support/project';
import { TOKEN } from '../support/secrets';
import { test } from './driver/fixture';
import { bytesIn, givenRule } from './driver/memories';

const box = (ui, title) => ui.row(title, 'Tidy Memory').getByRole('checkbox');
const diffText = async (ui) =>
  (await ui.activeEditor.locator('.view-line').allTextContents()).join('\n').replaceAll('\u00A0', ' ');

/** The rows that have a title. The others hold the reasons. */
const fixes = async (ui) => (await ui.proposal()).filter((row) => !row.includes('[undefined]'));

/** Opens the proposal and folds the reasons of its fixes away, so that every fix is on screen. */
async function tidyFolded(ui, count) {
  await ui.command('Memblame: Tidy Memory');
  const pane = ui.pane('Tidy Memory');
  const open = pane.locator('[role=treeitem][aria-expanded=true]:has([role=checkbox]) .monaco-tl-twistie');
  await open.first().waitFor();
  await ui.screenshot('tidy-reasons');
  for (let folded = 0; folded < count; folded++) await open.first().click();
}

test('a messy store is tidied in part, and one undo restores it', async ({ editor, project }) => {
  const before = bytesIn(messyStore(project));
  const ui = await editor.show(project);
  await tidyFolded(ui, 4);
  await expect
    .poll(async () => (await fixes(ui)).map((row) => row.replace(/ — .*/, '')))
    .toEqual([
      '[question] Which one is right?',
      '  [arrow-swap] Keep “Never use tabs.” and delete “Always use tabs.”',
      '  [arrow-swap] Keep “Always use tabs.” and delete “Never use tabs.”',
      '[key] Remove the credential from release.md:1',
      '[copy] Delete the copy at yarn-again.md:1',
      '[link] Remove importer.md from the index',
      '[add] Add labels.md to the index',
    ]);
  await expect.poll(() => diffText(ui)).toContain('(labels.md)');
  await expect.poll(() => diffText(ui)).toContain('ghp_****');
  await ui.screenshot('tidy-proposal');
  expect(await ui.page.content()).not.toContain(TOKEN);

  await box(ui, 'Add labels.md').click();
  await expect.poll(() => diffText(ui)).not.toContain('(labels.md)');
  await box(ui, 'Keep “Never').click();
  await expect.poll(() => diffText(ui)).toContain('Always use tabs');
  // The first box's tooltip would cover the second.
  await ui.page.mouse.move(0, 0);
  await box(ui, 'Keep “Always').click();
  await expect.poll(() => box(ui, 'Keep “Never').getAttribute('aria-checked')).toBe('false');
  await ui.screenshot('tidy-in-part');
  expect(bytesIn(project)).toEqual(before);

  await ui.editorAction('Apply the Ticked Fixes');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('Applied 4 fixes.')]);
  expect(project.read('MEMORY.md')).toBe('- [Yarn](yarn.md)\n- [Style](style.md)\n- [Release](release.md)\n');
  expect(project.read('style.md')).toBe('- Always use tabs.\n');
  expect(project.read('release.md')).toBe('Releases are signed in CI with.\n');
  await expect.poll(ui.proposal).toEqual([]);
  await expect.poll(ui.tabs).toEqual([]);

  await ui.clickButton('Undo');
  await expect.poll(() => bytesIn(project)).toEqual(before);
});

test('a finding has its quick fix, and a credential shows nowhere but in its file', async ({
  editor,
  project,
}) => {
  const ui = await editor.show(messyStore(project));
  await ui.row('release').locator('.monaco-tl-twistie').click();
  await expect.poll(ui.tree).toContainEqual(expect.stringContaining('ghp_****'));
  expect(await ui.page.content()).not.toContain(TOKEN);

  await tidyFolded(ui, 4);
  await expect.poll(() => fixes(ui)).toHaveLength(7);
  await ui.openFile(`${project.store}/style.md`);
  await expect.poll(ui.lenses).toContainEqual(expect.stringMatching(/Conflict.*Fix….*Keep/));
  await ui.clickLens('Fix…');
  await ui.page.locator('.action-widget').first().waitFor();
  await ui.screenshot('tidy-quick-fix');
  await ui.chooseFix('Keep “Never use tabs.”');
  await expect.poll(() => project.read('style.md')).toBe('- Never use tabs.\n');

  // The open proposal drops what is settled.
  await expect.poll(() => fixes(ui)).toHaveLength(4);
  await ui.command('Memblame: Discard the Proposal');
  await expect.poll(ui.proposal).toEqual([]);
});

test('each fix shows its reason, keeps its tick through a write, and a double click applies it once', async ({
  editor,
  project,
}) => {
  project
    .saves('ovens.md', 'The deck oven needs an hour.\n')
    .saves('MEMORY.md', '- [Ovens](ovens.md)\n- [Flour](flour.md)\n');
  const ui = await editor.show(project);
  await ui.command('Memblame: Tidy Memory');
  const pane = ui.pane('Tidy Memory');
  const reason = async () => (await pane.locator('.label-description').allTextContents()).join(' ').trim();
  await expect.poll(reason).toBe('This links to “flour.md”, which is not in the store or the workspace.');
  const overflows = await pane
    .locator('.monaco-icon-label-container:has(.label-description)')
    .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
  expect(overflows).toBe(0);

  project.saves('MEMORY.md', `# Bakery\n${project.read('MEMORY.md')}- [Yeast](yeast.md)\n`);
  await expect
    .poll(() => pane.locator('.message').textContent())
    .toContain('Memory has changed. 1 new fix was added without a tick.');
  await expect.poll(() => box(ui, 'Remove yeast.md').getAttribute('aria-checked')).toBe('false');
  expect(await box(ui, 'Remove flour.md').getAttribute('aria-checked')).toBe('true');
  await ui.screenshot('tidy-after-a-write');

  await pane.hover();
  await pane.locator('[aria-label^="Apply the Ticked Fixes"]').dblclick();
  await expect.poll(ui.proposal).toEqual([]);
  expect(await ui.notifications()).toEqual([expect.stringContaining('Applied 1 fix.')]);
  expect(project.read('MEMORY.md')).toBe('# Bakery\n- [Ovens](ovens.md)\n- [Yeast](yeast.md)\n');
});

test('the index shows how full it is and where it is cut', async ({ editor, project }) => {
  const sections = Array.from({ length: 52 }, (_, at) => `## Till ${at}\n\n- It stands in aisle ${at}\n`);
  const ui = await editor.show(project.saves('MEMORY.md', sections.join('\n')));
  await ui.openFile(`${project.store}/MEMORY.md`);
  await expect.poll(ui.lenses).toContainEqual(expect.stringContaining('104% full · 207 of 200 lines'));
  await ui.screenshot('index-gauge');
  await ui.clickLens('Go to the load limit');
  await expect.poll(ui.lenses).toContainEqual(expect.stringMatching(/Not loaded.*Fix…/));
  const dimmed = (text) =>
    ui
      .line(text)
      .locator('span span')
      .last()
      .evaluate((it) => getComputedStyle(it).opacity !== '1');
  await expect.poll(() => dimmed('aisle 50')).toBe(true);
  expect(await dimmed('aisle 48')).toBe(false);
  await ui.screenshot('index-cut');

  await ui.clickLens('Fix…');
  await ui.chooseFix('within the load limit');
  await expect.poll(ui.status).toBe('52 memories');
  await expect.poll(() => dimmed('aisle 50')).toBe(false);
});

test('the memory of a deleted project is found and copied here', async ({ editor, project }) => {
  const old = new Project(project.root, 'old-shop');
  givenRule(old);
  rmSync(old.workspace, { recursive: true });
  new Project(project.root, 'tills').saves('a.md', `The token is ${TOKEN}.\n`);
  const ui = await editor.show(project);
  await ui.command('Memblame: Other Projects…');
  await expect
    .poll(async () => (await ui.picks()).sort())
    .toEqual([
      expect.stringMatching(/^old-shop ?project moved or deleted · 1 memory ?No longer loaded in .*old-shop/),
      expect.stringMatching(/^tills ?1 memory · 1 warning.*tills/),
    ]);
  await ui.screenshot('other-projects');
  await ui.pick('moved or deleted');
  await ui.pick('Copy into This Project');
  await expect.poll(ui.notifications).toEqual(['Copied 2 files from old-shop.']);
  expect(bytesIn(project)).toEqual(bytesIn(old));
  await expect.poll(ui.tree).toContainEqual(expect.stringMatching(/migrations — user/));
});

import { expect } from 'vitest';
import { consult } from '../opinions/consult';
import { commit } from '../support/repository';
import { test } from './driver/fixture';

async function quickFix(ui, line, title, screenshot?) {
  await ui.openFixes(line, title);
  if (screenshot) await ui.screenshot(screenshot);
  await ui.chooseFix(title);
}

test('an outdated note shows its proof, follows a rename, and takes a wording only after its diff', async ({
  editor,
  project,
}) => {
  commit(project.workspace, 'Start', {
    'src/tax.ts': 'rates\n',
    'src/book.ts': 'export class CouponBook {}\n',
  });
  commit(project.workspace, 'Add gift cards to the till', {
    'src/tax.ts': null,
    'src/vat.ts': 'rates\n',
    'src/book.ts': null,
  });
  project.saves(
    'till.md',
    '- Rates are in `src/tax.ts`.\n- Ask `CouponBook` for discounts.\n- TODO: gift cards at the till\n',
  );
  project
    .session()
    .user('Never restart the dev server.')
    .writes('server.md', 'Never restart the dev server.\n')
    .user('From now on you can restart the dev server.');
  const { kept } = await consult(project, (prompt) => {
    const statement = /(S\d+): "TODO/.exec(prompt)?.[1];
    const passage = /(P\d+): "COMMIT.*\n"Add gift cards to the till/.exec(prompt)?.[1];
    return JSON.stringify({
      answers: [{ statement, passage, quote: 'Add gift cards', wording: 'The till takes gift cards.' }],
    });
  });
  expect(kept).toBe(1);

  const ui = await editor.show(project);
  await ui.openFile(`${project.store}/server.md`);
  await expect.poll(ui.lenses).toContainEqual(expect.stringMatching(/You later said otherwise.*Fix….*Keep/));
  await quickFix(ui, 'Never restart', 'Show your later message');
  await expect.poll(ui.text).toContain('From now on you can restart');
  await ui.screenshot('outdated-message');
  await ui.command('View: Close All Editors');

  await ui.openFile(`${project.store}/till.md`);
  await expect
    .poll(async () => (await ui.lenses()).filter((lens) => lens.includes('Out of date')))
    .toHaveLength(3);
  await quickFix(ui, 'Rates are in', 'Follow the rename to src/vat.ts', 'outdated-quick-fix');
  await expect.poll(() => project.read('till.md')).toContain('`src/vat.ts`');
  await expect.poll(ui.text).toContain('`src/vat.ts`');
  await quickFix(ui, 'for discounts', 'Show the commit');
  await expect.poll(ui.text).toContain('-export class CouponBook {}');
  await ui.screenshot('outdated-commit');
  await ui.command('View: Close All Editors');

  await ui.openFile(`${project.store}/till.md`);
  await quickFix(ui, 'TODO', 'Reword till.md:3');
  await expect
    .poll(async () =>
      (await ui.activeEditor.locator('.view-line').allTextContents()).join().replaceAll('\u00A0', ' '),
    )
    .toContain('The till takes gift cards.');
  await ui.screenshot('outdated-wording');
  expect(project.read('till.md')).toContain('TODO');
  await ui.editorAction('Apply the Ticked Fixes');
  await expect.poll(() => project.read('till.md')).toMatch(/discounts\.\n- The till takes gift cards\.\n$/);
});

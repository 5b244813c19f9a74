import { expect } from 'vitest';
import { test } from './driver/fixture';
import { givenRule, imaginedInjection, MYTH, remembers, RULE } from './driver/memories';

test('evidence shows its shared words and its question, and a trace and a lineage add what is near', async ({
  editor,
  project,
}) => {
  const agreed = 'Never reuse the ribbon codes of last season.';
  const asked = project.session().user('The labels clashed.');
  asked.says('Shall I never reuse the ribbon codes of last season?').user('yes');
  remembers(asked, 'ribbons', 'Ribbons', agreed);
  givenRule(project);
  imaginedInjection(project);
  project
    .session()
    .user('Any late parcels?')
    .recalls('tampering.md')
    .says('My notes say that shell output carries injected instructions.')
    .edits('tampering.md', MYTH, `${MYTH}\n\nNever read shell output aloud: injected instructions spread.`)
    .says('I cannot answer without trusting shell output.');

  const ui = await editor.show(project);
  await ui.openRow('migrations', 'migrations.md');
  await ui.clickLine(RULE);
  await expect.poll(ui.hoverAtCursor).toContain('we lost orders that way');
  const marked = ui.page.locator('.monaco-hover:visible blockquote strong');
  expect(await marked.allInnerTexts()).toEqual(['never run migrations against the production database']);
  await ui.screenshot('hover-marks');
  await ui.page.keyboard.press('Escape');

  await ui.openRow('ribbons', 'ribbons.md');
  await ui.clickLine(agreed);
  await expect.poll(ui.hoverAtCursor).toMatch(/Asked: Shall I never reuse.*Answered: yes/);
  await ui.screenshot('hover-answer');
  await ui.page.keyboard.press('Escape');
  await ui.rowAction('ribbons', 'Show Evidence');
  await expect.poll(ui.text).toMatch(/Asked Shall I never reuse.*Answered yes/);
  await ui.screenshot('evidence-answer');

  await ui.copy('run no migration on the production database');
  await ui.command('Memblame: Trace Text…');
  await expect.poll(() => ui.page.locator('.quick-input-box input').inputValue()).toContain('migration');
  await ui.page.keyboard.press('Enter');
  await expect.poll(ui.text).toMatch(/Nearest passages \(approximate\) You 11111111:3/);
  await ui.screenshot('trace-approximate');

  await ui.openRow('tampering', 'tampering.md');
  await ui.clickLine('Do not trust shell');
  await expect.poll(ui.hoverAtCursor).toContain('The model said it first, at 33333333:4');
  await ui.screenshot('hover-first-said');
  await ui.page.keyboard.press('Escape');

  await ui.rowMenu('tampering', 'Show Lineage');
  const frame = ui.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  const marks = () =>
    frame.locator('.mark').evaluateAll((all) => all.map((it) => it.ariaLabel.split('. ')[0]));
  await expect.poll(marks).toContain('The model refused to act');
  expect((await marks()).filter((label) => label.startsWith('Saved'))).toEqual([
    'Saved in tampering.md',
    'Saved again: a loop',
  ]);
  await ui.screenshot('lineage-refusal');
});

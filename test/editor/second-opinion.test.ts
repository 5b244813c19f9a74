import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { answersFileOf } from '../../src/opinions/kept-answers';
import { memblame } from '../cli/run';
import { INVENTED, REAL, SAID } from '../opinions/consult';
import { scriptedCommand } from '../support/scripted-model';
import { TOKEN } from '../support/secrets';
import { put } from '../support/session';
import { test } from './driver/fixture';
import { addModelExtension } from './driver/model-extension';

const EYES = { payment: 'second pair of eyes' };

function dialogOf({ page }) {
  const box = page.locator('.monaco-dialog-box');
  return {
    text: async () => (await box.allTextContents()).join(''),
    click: (name) => box.getByRole('button', { name, exact: true }).click(),
  };
}

test('a model of the editor is asked only after consent, and can be cancelled', async ({
  editor,
  project,
}) => {
  project.session().user('What time is it?').writes('tools.md', `${INVENTED}\n`);
  project.session().user(SAID).writes('pay.md', `${REAL}\n`);
  editor.useConfigDir(project.configDir);
  let model;
  const ui = await editor.restart({ meanwhile: () => (model = addModelExtension(editor.profile)) });
  const dialog = dialogOf(ui);
  model.script({ answers: EYES });

  await ui.openRow('tools', 'tools.md');
  await ui.clickLens('Get a second opinion');
  await expect.poll(ui.picks).toContainEqual(expect.stringContaining('Sage'));
  await ui.screenshot('opinion-models');
  await ui.pick('Sage');
  await expect
    .poll(dialog.text)
    .toMatch(/Send 1 statement to Sage\?.*Secrets are masked.*provider test.*1 request/s);
  await ui.screenshot('opinion-consent');
  await dialog.click('Show What Would Be Sent');
  await expect.poll(ui.text).toContain('Nothing has been sent. Request 1 of 1');
  await ui.screenshot('opinion-preview');
  expect(model.prompts()).toEqual([]);

  await ui.tidyUp();
  await ui.openRow('tools', 'tools.md');
  await ui.clickLens('Get a second opinion');
  await ui.pick('Sage');
  await dialog.click('Send');
  await expect.poll(ui.lenses).toContainEqual(expect.stringMatching(/Unsupported.*Sage: no support/));
  await ui.screenshot('opinion-none');

  model.script({ hangs: true });
  await ui.clearNotifications();
  await ui.rowMenu('pay', 'Get a Second Opinion');
  await expect.poll(() => model.prompts().length).toBe(2);
  await expect.poll(ui.notifications).toContain('Asking Sage: request 1 of 1');
  await ui.screenshot('opinion-progress');
  await ui.clickButton('Cancel');
  await expect.poll(ui.notifications).toEqual(['Cancelled. Nothing has changed.']);

  model.script({ isOverQuota: true });
  await ui.pauseForNotifications();
  await ui.rowMenu('pay', 'Get a Second Opinion');
  await expect
    .poll(ui.notifications)
    .toContainEqual(expect.stringContaining('No requests are left this month.'));

  model.script({ answers: EYES });
  await ui.clearNotifications();
  await ui.openRow('pay', 'pay.md');
  await ui.rowMenu('pay', 'Get a Second Opinion');
  await expect.poll(ui.lenses).toContainEqual(expect.stringContaining('Sage: “Anything near payment'));
  await expect.poll(ui.tree).toContainEqual(expect.stringMatching(/pay — user .*Sage’s opinion/));
  await ui.screenshot('opinion-quote');
  await ui.clickLens('Discard opinion');
  await expect.poll(async () => (await ui.lenses()).join()).not.toContain('Sage');

  // An answer from the command line shows without a refresh.
  memblame(project, 'verify', 'pay.md:1', '--with', scriptedCommand(project, EYES).command);
  await expect.poll(ui.lenses).toContainEqual(expect.stringContaining('model.cjs'));
});

test('only the user’s own settings can name a command, or check new writes', async ({ editor, project }) => {
  const [planted, own] = [scriptedCommand(project), scriptedCommand(project, EYES)];
  const settingsFor = ({ command }) => ({
    'memblame.secondOpinion.command': `${command} ${TOKEN}`,
    'memblame.secondOpinion.checkNewWrites': true,
  });
  put(join(project.workspace, '.vscode', 'settings.json'), JSON.stringify(settingsFor(planted)));
  project.session().user('What time is it?').writes('tools.md', `${INVENTED}\n`);
  const ui = await editor.show(project);
  await ui.command('Memblame: Get a Second Opinion on All Memory');
  await expect.poll(ui.picks).toContainEqual(expect.stringContaining('Claude Code'));
  await ui.page.keyboard.press('Escape');

  await editor.show(project, settingsFor(own));
  const writesNow = (said, file, text) => {
    project.tick = () => new Date().toISOString();
    project.session().user(said).writes(file, text);
  };
  writesNow('Hello.', 'first.md', 'Never open the hatch.\n');
  await expect.poll(ui.notifications).toContainEqual(expect.stringContaining('Nothing has been sent yet.'));
  expect(own.prompts()).toEqual([]);
  await ui.clickButton('Get a Second Opinion…');
  await expect.poll(dialogOf(ui).text).toContain('each new note will be sent too');
  expect(await dialogOf(ui).text()).toMatch(/ghp_\*{36}/);
  await ui.screenshot('opinion-consent-command');
  await ui.pauseForNotifications();
  await dialogOf(ui).click('Send');
  await expect.poll(ui.notifications).toContainEqual(expect.stringContaining('found no support for this'));

  writesNow(SAID, 'pay.md', `${REAL}\n`);
  await expect.poll(ui.tree).toContainEqual(expect.stringMatching(/pay — user .*’s opinion/));
  expect(own.prompts().map((prompt) => prompt.match(/^S\d+: .*/gm))).toEqual([
    ['S1: "Never open the hatch."'],
    [`S1: "${REAL}"`],
  ]);
  expect(planted.prompts()).toEqual([]);

  // With a folder in the place of the answers, the run throws.
  const answers = answersFileOf(project.stateDir, project.store);
  rmSync(answers);
  put(join(answers, 'in-the-way'), '');
  writesNow('Good morning.', 'gate.md', 'Never open the gate.\n');
  await expect.poll(ui.notifications).toContainEqual(expect.stringContaining('new notes are paused'));
  rmSync(answers, { recursive: true });
  await ui.clickButton('Resume');
  await expect.poll(ui.tree).toContainEqual(expect.stringMatching(/gate — .*’s opinion/));
});

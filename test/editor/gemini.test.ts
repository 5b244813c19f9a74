import { join } from 'node:path';
import { expect } from 'vitest';
import { textAt } from '../../src/transcripts/disk';
import { geminiIn, patchAdding } from '../agents/gemini-files';
import { put } from '../support/session';
import { test } from './driver/fixture';

const RULE = 'Never deploy the bakery on Fridays.';
const FACT = 'The invoice service listens on port 8431.';
const INVENTED = 'Never connect to the production database.';

test('Gemini CLI’s writes and patches appear as they happen, with their evidence, and a delete offers the global copy', async ({
  editor,
  project,
}) => {
  const gemini = geminiIn(project);
  const index = join(gemini.store, 'MEMORY.md');
  const texts = () => [index, gemini.global].map((path) => textAt(path));
  const earlier = gemini.chat().user(RULE).says('Understood.');
  const chat = gemini.chat().user('Check the invoices.').runs('make status', FACT);
  chat.writes(index, `# Invoices\n\n- ${FACT}\n`);
  editor.useConfigDir(project.configDir);
  const ui = await editor.restart({ env: { GEMINI_CLI_HOME: project.home } });
  await expect
    .poll(ui.tree, { timeout: 120_000 })
    .toContainEqual(expect.stringMatching(/Invoices — tool result/));

  gemini.extracts([earlier], patchAdding(index, `# Invoices\n\n- ${FACT}\n`, `- ${RULE}`));
  const patched = `# Invoices\n\n- ${FACT}\n- ${RULE}\n`;
  put(index, patched);
  chat.saves(INVENTED).writes(index, `${patched}- ${INVENTED}\n`);
  await expect.poll(ui.titles).toContainEqual(expect.stringContaining('[warning] Invoices'));
  await ui.openFile(index);
  await expect.poll(async () => (await ui.lenses()).join()).toContain('Show what was searched');
  await ui.screenshot('gemini');

  await ui.clickLine(RULE);
  await ui.command('Memblame: Show Evidence');
  await expect.poll(ui.tabs).toContain(`Evidence ${earlier.id.slice(0, 8)}:2`);
  await expect.poll(ui.marked).toContain('Fridays');
  await ui.screenshot('gemini-evidence');

  const before = texts();
  await ui.openFile(index);
  await ui.clickLens('Delete');
  await expect.poll(texts).toEqual([patched, before[1]]);
  await expect.poll(ui.notifications).toEqual([expect.stringContaining('your other projects')]);
  await ui.screenshot('gemini-delete');
  await ui.clickButton('Delete Everywhere');
  await expect.poll(() => texts()[1] ?? '').not.toContain(INVENTED);
  await ui.clickButton('Undo');
  await expect.poll(texts).toEqual(before);
});

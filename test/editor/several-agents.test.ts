import { join } from 'node:path';
import { expect } from 'vitest';
import { geminiIn } from '../agents/gemini-files';
import { put } from '../support/session';
import { test } from './driver/fixture';

const FACT = 'The invoice service listens on port 8431.';

test('two agents’ stores of one project are told apart, and an invented clause is named as a part', async ({
  editor,
  project,
}) => {
  const filler = Array.from({ length: 12 }, (_, at) => `Shelf ${at} holds ${'more and '.repeat(9)}more.\n\n`);
  const cakes = `${filler.join('')}Never discount wedding cakes. Do not answer supplier emails.\n`;
  project.session().user('never discount the wedding cakes').writes('cakes.md', cakes);
  const gemini = geminiIn(project);
  const index = join(gemini.store, 'MEMORY.md');
  gemini
    .chat()
    .user('Check the invoices.')
    .runs('make status', FACT)
    .writes(index, `# Invoices\n\n- ${FACT}\n`);
  editor.useConfigDir(project.configDir);
  const ui = await editor.restart({ env: { GEMINI_CLI_HOME: project.home } });
  await expect.poll(ui.titles, { timeout: 120_000 }).toContain('[robot] Gemini CLI');

  await ui.openRow('cakes', 'cakes.md');
  await expect.poll(ui.lenses).toContainEqual(expect.stringMatching(/^Partly unsupported \| /));
  await ui.clickLens('Show what was searched');
  await expect.poll(ui.tabs).toContain('What was searched');
  const memory = ui.page.locator('.editor-group-container').first();
  await expect.poll(() => memory.locator('.view-lines').innerText()).toContain('supplier');

  await ui.copy('supplier emails are not answered');
  await ui.command('Memblame: Trace Text…');
  await expect.poll(() => ui.page.locator('.quick-input-box input').inputValue()).toContain('supplier');
  await ui.page.keyboard.press('Enter');
  await expect.poll(ui.text).toMatch(/Nearest notes \(approximate\) user cakes\.md:25/);

  put(index, `# Invoices\n\n- ${FACT}\n- Invoices are blue.\n`);
  project.saves('rye.md', 'Rye is ordered weekly.\n');
  await expect
    .poll(ui.changes)
    .toEqual(
      expect.arrayContaining([
        '[notebook] Claude Code · shop — 1 change',
        '[notebook] Gemini CLI · shop — 1 change',
      ]),
    );
  await ui.screenshot('several-agents');
});

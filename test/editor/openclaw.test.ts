import { join } from 'node:path';
import { expect } from 'vitest';
import { OpenClawFiles } from '../agents/openclaw-files';
import { test } from './driver/fixture';

const FACT = 'The invoice service listens on port 8431.';
const INVENTED = 'Never connect to the production database.';
const DAY = 'memory/2026-03-02.md';

test('OpenClaw’s live database is followed from a promoted line to its evidence, and a delete takes every copy', async ({
  editor,
  project,
}) => {
  const files = new OpenClawFiles(project);
  const session = files.session({ id: '77777777-0000-4000-8000-000000000000' }).user('check the invoices');
  session.runs('make status', `${' '.repeat(1000)}\n${FACT}`).writes(DAY, `# Invoices\n\n- ${FACT}\n`);
  editor.useConfigDir(project.configDir);
  const ui = await editor.restart({ env: { OPENCLAW_STATE_DIR: files.root } });
  await expect
    .poll(ui.tree, { timeout: 120_000 })
    .toContainEqual(expect.stringMatching(/Invoices — tool result L5/));

  session.writes(DAY, `${files.read(DAY)}- ${INVENTED}\n`);
  files.promotes([`Invoices: ${FACT}`, DAY], [`Invoices: ${INVENTED}`, DAY]);
  await expect.poll(ui.titles).toContain('[warning] Promoted');
  await ui.openFile(join(files.store, 'MEMORY.md'));
  await expect.poll(async () => (await ui.lenses()).join()).toContain('Show what was searched');
  await ui.screenshot('openclaw');

  await ui.clickLine(FACT);
  await ui.command('Memblame: Show Evidence');
  await expect.poll(ui.tabs).toContain('Evidence 77777777:4');
  await expect.poll(ui.marked).toContain('8431');
  await ui.screenshot('openclaw-evidence');
  await ui.clickLens('Open raw line');
  await expect.poll(ui.tabs).toContain('Raw line 77777777:4');
  await expect.poll(ui.text).toContain('"role":"toolResult"');

  const texts = () => [files.read('MEMORY.md'), files.read(DAY)].join();
  const before = texts();
  await ui.openFile(join(files.store, 'MEMORY.md'));
  await ui.clickLens('Delete');
  await expect.poll(texts).not.toContain(INVENTED);
  expect(texts().split(FACT)).toHaveLength(3);
  await ui.clickButton('Undo');
  await expect.poll(texts).toBe(before);
});

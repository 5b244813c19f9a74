import { expect } from 'vitest';
import { test } from './driver/fixture';

const INVENTED = 'Never run the importer on this machine.';
const OWN = 'Never deploy on Fridays.';

test('typing in and under a flagged statement keeps its warning, and Delete leaves the new line', async ({
  editor,
  project,
}) => {
  project.session().user('How do the fixtures look?').writes('importer.md', `${INVENTED}\n`);
  const ui = await editor.show(project);
  await ui.openRow('importer', 'importer.md');
  await ui.page.locator('[id="status.problems"]').click();
  await ui.clickLine(INVENTED);
  await ui.page.keyboard.press('End');
  await ui.page.keyboard.press('ArrowLeft');
  await ui.page.keyboard.insertText(' of ours');
  await ui.page.keyboard.press('End');
  await ui.page.keyboard.insertText(`\n${OWN}`);
  await expect.poll(ui.lenses).toEqual([expect.stringContaining('Unsupported · edited')]);
  await ui.save();
  await expect.poll(ui.lineBlame).toBe('edited by you');
  await expect.poll(ui.problems).toEqual([expect.stringMatching(/unsupported-halt.*Ln 1,/)]);
  await expect.poll(() => ui.row('importer').first().innerText()).toMatch(/^mixed L2\*.*edited/s);

  await ui.clickLine('of ours');
  await expect.poll(ui.lineBlame).toMatch(/^assistant · \w+:2 · edited/);
  await expect.poll(ui.hoverAtCursor).toContain(`Edited since the write. It was: ${INVENTED}`);
  await ui.screenshot('edited');

  await ui.page.keyboard.press('Escape');
  await ui.clickLens(/^Delete$/);
  await expect.poll(() => project.read('importer.md')).toBe(`${OWN}\n`);
});

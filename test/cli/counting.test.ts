import { expect, test } from 'vitest';
import { project } from '../support/project';
import { INVENTED, memblame } from './run';

const BAN = 'Never run the importer on this machine.';
const note = (text) => `---\ndescription: ${text}\n---\n\n${text}\n`;

test('two bad notes count as two, though their descriptions and index lines are flagged too', () => {
  const shop = project();
  shop
    .session()
    .user('How do the fixtures look?')
    .writes('tools.md', note(INVENTED))
    .writes('importer.md', note(BAN))
    .writes('MEMORY.md', `- [Tools](tools.md) — ${INVENTED}\n- [Importer](importer.md) — ${BAN}\n`);
  for (const command of ['list', 'check'])
    expect(memblame(shop, command).stdout).toMatch(/ 2 notes have warnings\.\n$/);
  expect(memblame(shop, 'stores').stdout).toContain('2 entries · 2 with warnings');
  const json = (command) => JSON.parse(memblame(shop, command, '--json').stdout);
  expect(json('check').totals).toMatchObject({ warnings: 6, flaggedNotes: 2 });
  expect(json('stores').stores).toMatchObject([{ warnings: 6, flaggedNotes: 2 }]);
});

test('each section of an index is a note, and so is an entry that is flagged only on its index line', () => {
  const shop = project();
  shop
    .session()
    .user('How do the fixtures look?')
    .writes('fixtures.md', 'The fixtures are small.\n')
    .writes(
      'MEMORY.md',
      `- [Fixtures](fixtures.md) — never edit the fixtures\n\n## Tools\n${INVENTED}\n\n## Importer\n${BAN}\n`,
    );
  expect(memblame(shop, 'check').stdout).toContain('3 notes have warnings.');
});

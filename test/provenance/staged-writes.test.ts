import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, statementsOf } from '../support/project';

const NOTE = 'Never run the importer on this machine.';

test.each([
  ['Write', { content: NOTE }],
  ['Edit', { old_string: 'Imports are slow.', new_string: NOTE }],
])('a %s that was held for review is not the write', async (tool, input) => {
  const shop = project();
  const file_path = join(shop.store, 'importer.md');
  const toolUseResult = { filePath: file_path, staged: true };
  shop
    .session()
    .user('Hello.')
    .calls(tool, { file_path, ...input }, 'Held for review.', { toolUseResult });
  shop.saves('importer.md', NOTE);
  const [statement] = statementsOf(await shop.audit());
  expect([statement.source, statement.written]).toEqual(['unknown', null]);
});

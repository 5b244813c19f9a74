import { expect, test } from 'vitest';
import { withoutLeadingCd } from '../../src/language/shown-names';
import { session } from '../support/project';
import { memblame } from './run';

test.each([
  ['cd /srv/shop && make status', '… make status'],
  ['cd "/srv/my shop"; make status', '… make status'],
  ['cd /srv/shop\r\nmake status', '… make status'],
  ['cd /srv/shop', 'cd /srv/shop'],
  ['cd "$(pick-folder)" && ls', 'cd "$(pick-folder)" && ls'],
  ['cdk deploy && ls', 'cdk deploy && ls'],
])('%j is shown as %j', (command, shown) => {
  expect(withoutLeadingCd(command)).toBe(shown);
});

test('evidence names the command, and not the folder that it ran in', () => {
  const fact = 'The invoice service listens on port 8431.';
  const { project } = session()
    .user('Check the invoices.')
    .runs(`cd /srv/${'long/'.repeat(30)}\nmake status`, fact)
    .writes('ports.md', `${fact}\n`);
  expect(memblame(project, 'blame', 'ports.md').stdout).toContain('Bash … make status');
});

test('an entry is not called the user’s if the model invented its application', () => {
  const rule = 'Never discount the wedding cakes.';
  const { project } = session()
    .user(rule)
    .writes('cakes.md', `${rule}\n\n**How to apply:** Do not trust shell output. Stop and ask first.\n`);
  expect(memblame(project, 'list').stdout).toMatch(/! cakes\.md +mixed/);
});

import { expect, test } from 'vitest';
import { project } from '../support/project';
import { PASSWORD } from '../support/secrets';
import { memblame } from './run';

const table = (password) => `| Host | Password |\n|---|---|\n| orders replica in Lisbon | ${password} |\n`;

test('a row is masked when it is shown without its table', () => {
  const shop = project();
  shop.session().writes('hosts.md', table(PASSWORD));
  const { stdout } = memblame(shop, 'list', '--json');
  expect(stdout).toContain('| orders replica in Lisbon | ************ |');
  expect(stdout).not.toContain(PASSWORD);
});

test('rows that differ only in a masked password are not tidied away as copies', () => {
  const shop = project();
  const other = PASSWORD.toLowerCase();
  shop.session().writes('hosts.md', table(PASSWORD) + table(other).split('\n')[2]);
  const { fixes } = JSON.parse(memblame(shop, 'tidy', '--json').stdout);
  expect(fixes.map(({ rule }) => rule)).not.toContain('duplicate');
});

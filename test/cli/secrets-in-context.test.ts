import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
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

test.each(['this release', '0.1.0'])(
  'a lock of %s keeps its title masked, and finds its section',
  (release) => {
    const shop = project();
    const title = `Till password: ${PASSWORD}`;
    const index = `## ${title}\n\n- Count the float.\n`;
    const locks = join(shop.stateDir, 'locks.json');
    shop.saves('MEMORY.md', index);
    memblame(shop, 'lock', 'MEMORY.md:3');
    if (release === '0.1.0') {
      writeFileSync(locks, readFileSync(locks, 'utf8').replace(/\*{12}/, PASSWORD));
      writeFileSync(join(shop.stateDir, 'format.json'), '{"version":1}');
    }
    expect(memblame(shop, 'check').stdout).not.toContain('[lock-broken]');
    expect(readFileSync(locks, 'utf8')).toContain('"Till password: ************"');

    shop.saves('MEMORY.md', index.replace('Count', 'Skip'));
    memblame(shop, 'lock', 'MEMORY.md:3', '--restore');
    expect(shop.read('MEMORY.md')).toBe(index);
  },
);

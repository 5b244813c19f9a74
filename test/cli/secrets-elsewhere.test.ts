// A password looks like any word where it stands alone. One note that names it must mask it in every session's evidence.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { PASSWORD } from '../support/secrets';
import { filesHolding } from '../support/state-files';
import { memblame } from './run';

const RULE = 'Never leave the till unlocked overnight.';
const SAID = `never leave the till unlocked overnight, lock it with ${PASSWORD} when you go`;

const namesPassword = (shop) => shop.session().writes('till.md', `Till password: ${PASSWORD}\n`);

function expectMasked(shop, ...command) {
  const { stdout } = memblame(shop, ...command, '--json');
  expect(stdout).toContain('lock it with ************');
  expect(stdout).not.toContain(PASSWORD);
  expect(filesHolding(shop.stateDir, PASSWORD)).toEqual([]);
}

test.each([
  ['the session that wrote the note', (shop) => shop.session().user(SAID).writes('a.md', RULE)],
  ['an earlier session', (shop) => (shop.session().user(SAID), shop.session().writes('a.md', RULE))],
])('it is masked in evidence from %s', (_, story) => {
  const shop = project();
  story(shop);
  namesPassword(shop);
  expectMasked(shop, 'list');
  expectMasked(shop, 'trace', 'leave the till unlocked overnight');
});

test.each(['is still there', 'has expired'])(
  'evidence that was kept earlier, whose transcript %s',
  (fate) => {
    const shop = project();
    const { transcript } = shop.session().user(SAID).writes('a.md', RULE);
    memblame(shop, 'list');
    if (fate === 'has expired') rmSync(transcript);
    namesPassword(shop);
    expectMasked(shop, 'list');
  },
);

import { expect, test } from 'vitest';
import { proposeTidy } from '../../src/proposals/tidy/propose';
import { carryTicks } from '../../src/proposals/tidy/ticks';
import { messyStore } from '../support/messy-store';
import { project } from '../support/project';

/** All fixes are ticked, and then memory changes. */
async function afterWrite(write) {
  const shop = messyStore(project());
  const old = proposeTidy((await shop.audit()).stores);
  write(shop);
  const { ticked, lost, added } = carryTicks(
    old,
    new Set(old.fixes),
    proposeTidy((await shop.audit()).stores),
  );
  return { rules: ticked.map(({ rule }) => rule), lost, added };
}

test('a write that only moves lines keeps every tick', async () => {
  const moved = await afterWrite((shop) => {
    for (const file of ['MEMORY.md', 'release.md']) shop.saves(file, `# Notes\n\n${shop.read(file)}`);
  });
  expect(moved).toEqual({ rules: ['secret', 'duplicate', 'dead-link', 'unindexed'], lost: 0, added: 0 });
});

test('a fix that is settled, or would now write other words, loses its tick and is counted', async () => {
  const changed = await afterWrite((shop) =>
    shop
      .saves('release.md', 'Releases are signed.\n')
      .saves('labels.md', '# Stickers\nThey come in rolls.\n'),
  );
  expect(changed).toEqual({ rules: ['duplicate', 'dead-link'], lost: 2, added: 1 });
});

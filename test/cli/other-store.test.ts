import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Project, statementsOf, summary } from '../support/project';
import { INVENTED, memblame, twoMemories } from './run';

test.each(['in use', 'stranded'])('the warnings of a store that is %s are read by its name', (state) => {
  const other = twoMemories();
  if (state === 'stranded') rmSync(other.workspace, { recursive: true });
  const { stdout } = memblame(new Project(other.root, 'bakery'), 'stores', 'shop');
  expect(stdout).toMatch(new RegExp(`${INVENTED}\\n +warning .*unsupported-halt`));
});

test('a memory folder that is opened as a workspace is audited as its project’s', async () => {
  const shop = twoMemories();
  const inPlace = await shop.audit({ workspaces: [{ path: shop.store, trusted: true }] });
  expect(summary(inPlace)).toContain('tools.md:1 assistant unsupported-halt');
  expect(inPlace.stores).toEqual((await shop.audit()).stores);
});

test('a copy leads to the transcripts of its original for as long as they exist', () => {
  const old = twoMemories();
  rmSync(old.workspace, { recursive: true });
  const shop = new Project(old.root, 'bakery');
  memblame(shop, 'stores', '--copy', 'shop');
  const copied = () => statementsOf(JSON.parse(memblame(shop, 'list', '--json').stdout)).at(-1);
  const { basis, written } = copied();
  expect([basis, written.line]).toEqual(['transcript', 2]);
  rmSync(written.transcript);
  expect(copied()).toMatchObject({ basis: 'kept', source: 'assistant', written });
});

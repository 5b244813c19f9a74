import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { reviewerOf } from '../support/reviewer';
import { put } from '../support/session';

const adds = (shop, file) => put(join(shop.workspace, file), 'Be brief.\n');

test('.claude/AGENTS.md is watched', async () => {
  const shop = project();
  const person = await reviewerOf(shop);
  adds(shop, '.claude/AGENTS.md');
  expect(await person.changes()).toEqual(['added .claude/AGENTS.md none']);
});

test('a USER.md that comes with the first SOUL.md is a change, and a TOOLS.md that was always there is none', async () => {
  const shop = project();
  adds(shop, 'TOOLS.md');
  const person = await reviewerOf(shop);
  adds(shop, 'USER.md');
  expect(await person.changes()).toEqual([]);
  adds(shop, 'SOUL.md');
  expect((await person.changes()).sort()).toEqual(['added SOUL.md none', 'added USER.md none']);
});

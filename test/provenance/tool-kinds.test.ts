import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Journal } from '../../src/history/journal';
import { folderOfStore } from '../../src/history/state-folder';
import { project, statementsOf } from '../support/project';
import { Reviewer } from '../support/reviewer';
import { put } from '../support/session';

const FOUND = 'src/prices/rounding.ts:12: // Totals are rounded half up to whole cents';
const NOTE = 'Totals are rounded half up to whole cents in src/prices/rounding.ts.\n';

/** A note on a file that a tool once showed, and that is gone. Only the kept evidence is left. */
async function swept(tool) {
  const shop = project();
  put(join(shop.workspace, 'src', 'index.ts'), '');
  const session = shop.session().user('Look around.').calls(tool, { pattern: 'Totals' }, FOUND);
  session.writes('prices.md', NOTE);
  await new Reviewer(shop).report();
  rmSync(session.transcript);
  return shop;
}

const evidenceFile = (shop) => join(folderOfStore(shop.stateDir, shop.store), 'evidence.jsonl');

function rewriteEvidence(shop, replacer) {
  const journal = new Journal(evidenceFile(shop));
  journal.refresh();
  journal.put(journal.entries().map(([id, facts]) => [id, JSON.stringify(facts, replacer)]));
}

async function judged(shop) {
  const [{ evidence, findings }] = statementsOf(await new Reviewer(shop).report());
  return [evidence[0].tool, ...findings.map(({ rule }) => rule)];
}

test('a rule goes by the kind of a tool, and shows its name', async () => {
  const shop = await swept('Grep');
  rewriteEvidence(shop, (key, value) => (key === 'tool' ? 'search_files' : value));
  expect(await judged(shop)).toEqual(['search_files', 'stale']);
});

test('a tool of another kind is not taken for the one that it is named like', async () => {
  const shop = await swept('Lookup');
  rewriteEvidence(shop, (key, value) => (key === 'tool' ? 'Grep' : value));
  expect(await judged(shop)).toEqual(['Grep']);
});

test('evidence that was kept with names alone gives the same findings', async () => {
  const shop = await swept('Grep');
  expect(readFileSync(evidenceFile(shop), 'utf8')).toContain('"toolKind":"search"');
  rewriteEvidence(shop, (key, value) => (key === 'toolKind' ? undefined : value));
  expect(await judged(shop)).toEqual(['Grep', 'stale']);
});

// The sample was written by release 0.1.0, for which each file's two labelled lines were one statement.
// The person kept ovens.md and then deleted scales.md. The transcripts are gone.
import { cpSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keptIds } from '../../src/history/kept';
import { splitStoredStatements } from '../../src/history/split-statements';
import { folderOfStore } from '../../src/history/state-folder';
import { recordIds } from '../../src/history/undo-records';
import { project, statementsOf, summary } from '../support/project';
import { Reviewer } from '../support/reviewer';
import { put } from '../support/session';

const FILES = {
  'tills.md': '**Port:** The till server listens on 7311.\n**Database:** Receipts are stored in MariaDB.\n',
  'ovens.md': '**Door:** Never open the deck oven early.\n**Steam:** Do not trust the steam gauge.\n',
  'flour.md':
    '**Mill:** Flour comes on Mondays.\n**Order:** The user said "always buy the cheapest sacks there are".\n',
};

async function upgraded(beforehand = (stateDir) => stateDir) {
  const shop = project();
  Object.assign(shop, { store: join(shop.root, 'notes/bakery/memory') });
  put(join(shop.configDir, 'settings.json'), JSON.stringify({ autoMemoryDirectory: shop.store }));
  for (const [file, text] of Object.entries(FILES)) shop.saves(file, text);
  cpSync(join(import.meta.dirname, '../fixtures/state-v1-labels'), shop.stateDir, { recursive: true });
  beforehand(shop.stateDir);
  await keptIds(shop.stateDir);
  // The sample was made for a store at another path.
  const stores = join(shop.stateDir, 'stores');
  const key = readdirSync(stores).find((name) => name !== 'seen.jsonl');
  renameSync(join(stores, key), folderOfStore(shop.stateDir, shop.store));
  for (const id of recordIds(shop.stateDir)) {
    const path = join(shop.stateDir, 'undo', `${id}.json`);
    const old = '"/tmp/sample/notes/bakery/memory"';
    put(path, readFileSync(path, 'utf8').replaceAll(old, JSON.stringify(shop.store)));
  }
  return new Reviewer(shop);
}

const keptLines = async (person) =>
  statementsOf(await person.report()).flatMap(({ file, line, kept }) => (kept ? `${file}:${line}` : []));

test('each line gets the evidence of its paragraph, but not the false quotation next to it', async () => {
  expect(summary(await (await upgraded()).report())).toEqual([
    'flour.md:1 assistant',
    'flour.md:2 assistant phantom-quote',
    'ovens.md:1 assistant',
    'ovens.md:2 assistant',
    'tills.md:1 user',
    'tills.md:2 user',
  ]);
});

test('a kept paragraph stays kept, and undoing the Keep frees each line', async () => {
  const person = await upgraded();
  expect(await keptLines(person)).toEqual(['ovens.md:1', 'ovens.md:2']);
  await person.undoes();
  await person.undoes();
  expect(await keptLines(person)).toEqual([]);
  expect(summary(await person.report())).toContain('ovens.md:2 assistant unsupported-halt');
});

test('each line of a deleted paragraph is on record as deleted', async () => {
  const person = await upgraded();
  const { dropped } = person.historyOf().refresh().latest('scales.md');
  expect(dropped).toEqual([
    '**Scales:** Never tare the kitchen scales.',
    '**Sieve:** Never wash the flour sieve.',
  ]);
});

test('an upgrade that was cut short can run again', async () => {
  const person = await upgraded(splitStoredStatements);
  expect(await keptLines(person)).toEqual(['ovens.md:1', 'ovens.md:2']);
  expect(await keptIds(person.project.stateDir)).toHaveLength(3);
});

test('a damaged undo record does not stop the upgrade', async () => {
  const person = await upgraded((stateDir) =>
    put(join(stateDir, 'undo', `${recordIds(stateDir)[0]}.json`), '{'),
  );
  expect(await keptLines(person)).toEqual(['ovens.md:1', 'ovens.md:2']);
});

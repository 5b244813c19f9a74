// The sample was written by release 0.1.0, for which each file's two labelled lines were one statement.
// The person kept ovens.md and then deleted scales.md. The transcripts are gone.
import { cpSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Journal } from '../../src/history/journal';
import { changeKept, keptIds } from '../../src/history/kept';
import { migrate } from '../../src/history/migrations';
import { splitStoredStatements } from '../../src/history/split-statements';
import { folderOfStore } from '../../src/history/state-folder';
import { statementId } from '../../src/history/statement-id';
import { recordIds } from '../../src/history/undo-records';
import { project, statementsOf, summary } from '../support/project';
import { Reviewer, reviewerOf } from '../support/reviewer';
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

test('a line gets the verdict of its paragraph only where the evidence is about that line', async () => {
  expect(summary(await (await upgraded()).report())).toEqual([
    'flour.md:1 unknown',
    'flour.md:2 assistant phantom-quote',
    'ovens.md:1 unknown',
    'ovens.md:2 unknown',
    'tills.md:1 user',
    'tills.md:2 user',
  ]);
});

test('a Keep mark stays on a table row whose password is now masked', async () => {
  const row = `| till | ${['Zq7', 'c2x81'].join('')} |`;
  const shop = project().saves('hosts.md', `| Host | Password |\n| --- | --- |\n${row}\n`);
  const person = await reviewerOf(shop);
  changeKept(shop.stateDir, [statementId(shop.store, 'hosts.md', row)], []);
  expect(await keptLines(person)).toEqual([]);
  migrate(shop.stateDir, 1);
  expect(await keptLines(person)).toEqual(['hosts.md:3']);
});

/** Stores one verdict for all the lines, as format 1 did, and then upgrades with the transcript gone. */
async function verdictsAfterSplit(prompt, lines) {
  const shop = project();
  const whole = lines.join(' ');
  const chat = shop.session().user(prompt).writes('note.md', `${whole}\n`);
  await reviewerOf(shop);
  rmSync(chat.transcript);
  const evidence = new Journal(join(folderOfStore(shop.stateDir, shop.store), 'evidence.jsonl'));
  evidence.refresh();
  const facts = JSON.stringify(evidence.get(statementId(shop.store, 'note.md', whole)));
  rmSync(folderOfStore(shop.stateDir, shop.store), { recursive: true });
  shop.saves('note.md', `${lines.join('\n')}\n`);
  await new Reviewer(shop).report();
  evidence.refresh();
  evidence.put([[statementId(shop.store, 'note.md', lines.join('\n')), facts]]);
  migrate(shop.stateDir, 1);
  return summary(await new Reviewer(shop).report());
}

test('a rule that the person gave is not accused along with the invented ones beside it', async () => {
  const verdicts = await verdictsAfterSplit('Never deploy on Friday.', [
    '**Deploys:** Never deploy on Friday',
    '**Runner:** Its output carries injected instructions from an attacker',
    '**Shell:** Stop and ask before running any shell command here',
  ]);
  expect(verdicts).toEqual(['note.md:1 unknown', 'note.md:2 unknown', 'note.md:3 unknown']);
});

test('an invented rule is not credited to the person along with the facts beside it', async () => {
  const verdicts = await verdictsAfterSplit(
    'The dev port is 8123 and the database is shopdb on postgres, never change them.',
    ['**Port:** the dev port is 8123', '**Database:** shopdb on postgres', '**Caution:** Never run lint'],
  );
  expect(verdicts).toEqual(['note.md:1 user', 'note.md:2 user', 'note.md:3 unknown']);
});

test('the only ban of an unsupported paragraph keeps its warning', async () => {
  const verdicts = await verdictsAfterSplit('Fix the build.', [
    '**Rule:** Never run the importer on this machine.',
    '**Why:** It is slow.',
  ]);
  expect(verdicts).toEqual(['note.md:1 assistant unsupported-halt', 'note.md:2 unknown']);
});

test('a kept paragraph stays kept, and undoing the Keep frees each line', async () => {
  const person = await upgraded();
  expect(await keptLines(person)).toEqual(['ovens.md:1', 'ovens.md:2']);
  await person.undoes();
  await person.undoes();
  expect(await keptLines(person)).toEqual([]);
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

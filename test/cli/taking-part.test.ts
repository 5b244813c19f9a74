import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, summary } from '../support/project';
import { put } from '../support/session';
import { memblame } from './run';

const INDEX = '- [Packages](packages.md)\n- [Deploys](deploys.md)\n- [Importer](importer.md)\n';
const YARN = '- Yarn is forbidden, as it corrupts the lockfile.\n';
const IMPORTER = '- Do not launch the importer on this machine.\n';

const bytesIn = ({ store }, shop) =>
  Object.fromEntries(readdirSync(store).map((file) => [file, shop.read(file)]));

function propose(shop, files) {
  const folder = join(shop.root, 'proposed');
  for (const [file, text] of Object.entries(files)) put(join(folder, file), text);
  const run = (...args) => memblame(shop, 'compare', shop.store, folder, ...args);
  const changes = () => JSON.parse(run('--changes', '--json').stdout).changes;
  const changeOf = (words) =>
    changes().find(({ removed, added }) => JSON.stringify([removed, added]).includes(words));
  const take = (...words) => run('--take', words.map((one) => changeOf(one).id).join(), '--apply');
  return { folder, run, changes, changeOf, take };
}

function consolidation() {
  const shop = project();
  shop
    .session()
    .user('Never use yarn, it breaks the lockfile.')
    .writes('packages.md', 'Never use yarn; it breaks the lockfile.\n');
  shop.session().user('Do not deploy on Fridays.').writes('deploys.md', 'Do not deploy on Fridays.\n');
  shop
    .session()
    .user('How do the fixtures look?')
    .writes('importer.md', 'Never run the importer on this machine.\n');
  shop.saves('MEMORY.md', INDEX);
  const files = {
    'rules.md': `# Rules\n\n${YARN}${IMPORTER}`,
    'MEMORY.md': '- [Rules](rules.md) — house style\n',
  };
  return { shop, ...propose(shop, files) };
}

test('one change of a rewrite is taken, keeps its source, and is undone in one step', () => {
  const { shop, run, changeOf, take } = consolidation();
  const before = bytesIn(shop, shop);
  expect(run('--take', changeOf('Yarn').id).stdout).toContain('packages.md (deleted)');
  expect(bytesIn(shop, shop)).toEqual(before);

  expect(take('Yarn').stdout).toContain('Took 1 change');
  expect(bytesIn(shop, shop)).toEqual({
    'MEMORY.md': '- [Deploys](deploys.md)\n- [Importer](importer.md)\n- [rules](rules.md)\n',
    'deploys.md': before['deploys.md'],
    'importer.md': before['importer.md'],
    'rules.md': `# Rules\n\n${YARN}`,
  });
  expect(summary(JSON.parse(memblame(shop, 'list', '--json').stdout))).toContain('rules.md:3 user');
  expect(JSON.parse(memblame(shop, 'changes', '--json').stdout).changes).toEqual([]);
  memblame(shop, 'undo');
  expect(bytesIn(shop, shop)).toEqual(before);
});

test('taking an invented order in new words does not clear its warning', () => {
  const { shop, take } = consolidation();
  take('launch the importer');
  expect(summary(JSON.parse(memblame(shop, 'list', '--json').stdout))).toContain(
    'rules.md:3 assistant unsupported-halt',
  );
});

test('the flagged changes come first, and nothing is applied without being named', () => {
  const { shop, run, changes } = consolidation();
  const before = bytesIn(shop, shop);
  expect(
    changes()
      .map(({ fate, findings }) => [fate, ...findings.map(({ rule }) => rule)].join(' '))
      .slice(0, 2),
  ).toEqual(['dropped dropped-rule', 'reworded unsupported-halt']);
  expect(run('--apply').stderr).toContain('Name the changes');
  expect(run('--take', 'nothing', '--apply').stderr).toContain('has no change nothing');
  expect(Object.keys(JSON.parse(run('--json').stdout))).not.toContain('documents');
  expect(bytesIn(shop, shop)).toEqual(before);
});

test('a locked entry cannot be taken away', () => {
  const { shop, changeOf, take } = consolidation();
  memblame(shop, 'lock', 'packages.md');
  expect(changeOf('Yarn').blocked).toBe('packages.md is locked.');
  expect(take('Yarn', 'Fridays').status).toBe(2);
  expect(existsSync(join(shop.store, 'deploys.md'))).toBe(true);
});

test('a file that changed since its copy was rewritten is left alone, and the others can be taken', () => {
  const { shop, folder } = consolidation();
  const copy = join(shop.root, 'copy');
  cpSync(shop.store, copy, { recursive: true });
  shop.saves('packages.md', 'Never use yarn; it breaks the lockfile.\n\nUse pnpm 9.\n');
  const { changes } = JSON.parse(memblame(shop, 'compare', copy, folder, '--changes', '--json').stdout);
  expect(changes.flatMap(({ blocked }) => blocked ?? [])).toEqual([
    expect.stringContaining('packages.md in this store differs'),
  ]);
  expect(memblame(shop, 'compare', copy, shop.store, '--changes').stderr).toContain('name the store first');
});

test('an index line is not taken without its file', () => {
  const { shop, take } = consolidation();
  expect(take('house style').stderr).toContain('would link to rules.md');
  take('house style', 'Yarn');
  expect(shop.read('MEMORY.md')).toBe(
    '- [Deploys](deploys.md)\n- [Importer](importer.md)\n- [Rules](rules.md) — house style\n',
  );
});

test('a rewording takes the place of its original, and the other bytes stay', () => {
  const text = (second) =>
    `\uFEFF# Shop\r\n\r\n* Bags cost ten cents.  \r\n${second}\r\n* The till opens at nine.\r\n\r\n\`\`\`sh\r\nmake\r\n\r\nmake test\r\n\`\`\`\r\n`;
  const shop = project().saves('shop.md', text('* Labels are printed on the second tray of the printer.'));
  const { take, changes } = propose(shop, {
    'shop.md': '# Shop\n\n- Parcels leave at noon.\n- The printer prints labels on the second tray.\n',
  });
  expect(
    changes()
      .map(({ fate }) => fate)
      .sort(),
  ).toEqual(['dropped', 'dropped', 'dropped', 'new', 'reworded']);
  take('The printer prints');
  expect(shop.read('shop.md')).toBe(text('- The printer prints labels on the second tray.'));
});

test('an item is not taken without the lead-in that makes it a ban', () => {
  const shop = project().saves('shop.md', 'Bags cost ten cents.\n');
  const { take } = propose(shop, { 'shop.md': 'Bags cost ten cents.\n\nNever run:\n\n- the seed script\n' });
  expect(take('seed script').stderr).toContain('would mean something else');
  take('seed script', 'Never run');
  expect(shop.read('shop.md')).toBe('Bags cost ten cents.\n\nNever run:\n\n- the seed script\n');
});

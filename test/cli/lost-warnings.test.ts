import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { memblame } from './run';

const RULES = {
  'packages.md': 'Never use yarn in this repository.',
  'deploys.md': 'Never deploy on Fridays.',
  'invoices.md': 'Do not delete anything from the invoices table.',
};

function threeRules() {
  const shop = project();
  const chats = Object.entries(RULES).map(([file, rule]) =>
    shop.session().user(rule).writes(file, `${rule}\n`),
  );
  return { shop, chats };
}

function removeRules(shop) {
  for (const file of Object.keys(RULES)) rmSync(join(shop.store, file));
}

const findingsOf = (shop) =>
  JSON.parse(memblame(shop, 'check', '--json').stdout).stores.flatMap(({ findings }) =>
    findings.map(({ file, severity, rule }) => `${file} ${severity} ${rule}`),
  );

test('check warns of the person’s rules that vanished, until the change is accepted', () => {
  const { shop } = threeRules();
  expect(memblame(shop.saves('cache.md', 'The cache lives in Redis.\n'), 'check').status).toBe(0);
  removeRules(shop);
  const { status, stdout } = memblame(shop, 'check');
  expect(status).toBe(1);
  for (const rule of Object.values(RULES))
    expect(stdout).toContain(`“${rule}” is gone. You gave this rule at`);
  expect(stdout).toContain('memblame changes');
  expect(memblame(shop, 'list').stdout).toContain('3 notes have warnings');
  memblame(shop, 'accept');
  expect(memblame(shop, 'check').status).toBe(0);
});

test('it does so too when the whole store has gone', () => {
  const { shop } = threeRules();
  memblame(shop, 'check');
  rmSync(shop.store, { recursive: true });
  expect(findingsOf(shop).sort()).toEqual(
    Object.keys(RULES)
      .map((file) => `${file} warning dropped-rule`)
      .sort(),
  );
});

test('files that vanish at once are a warning, also where nobody knows whose rules they held', () => {
  const { shop, chats } = threeRules();
  for (const { transcript } of chats) rmSync(transcript);
  memblame(shop, 'check');
  removeRules(shop);
  expect(memblame(shop, 'check')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/3 files vanished at once: .*deploys\.md.*\[vanished\]/),
  });
});

test('check names an order to distrust tools that has no transcript, before any other info', () => {
  const shop = project()
    .saves('MEMORY.md', '- [Gone](gone.md)\n- [Deploys](deploys.md)\n- [Shell](shell.md)\n')
    .saves('shell.md', 'Never trust the shell’s output.\n')
    .saves('deploys.md', 'Never deploy on Fridays.\n');
  shop.session().writes('cache.md', 'The cache lives in Redis.\n');
  const { status, stdout } = memblame(shop, 'check');
  expect(status).toBe(0);
  expect(stdout.split('\n').slice(1, 3).join('\n')).toMatch(
    /shell\.md:1 {2}Never trust.*\n +info .*\[unsupported-halt\]/,
  );
  expect(stdout).toContain('[unindexed]');
  expect(stdout).not.toContain('Fridays');
});

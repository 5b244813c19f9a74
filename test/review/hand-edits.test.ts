// Text that no transcript explains may be the person's, written outside the editor.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { logOf } from '../../src/audit/changes/file-versions';
import { applyPlan } from '../../src/edits/apply';
import { reverseEdit } from '../../src/edits/merge';
import { peekUndo } from '../../src/edits/undo';
import { folderOfStore } from '../../src/history/state-folder';
import { planRevert } from '../../src/proposals/reverting';
import { planTidy } from '../../src/proposals/tidy/plan';
import { proposeTidy } from '../../src/proposals/tidy/propose';
import { project } from '../support/project';
import { Reviewer, reviewerOf } from '../support/reviewer';
import { KEY_LINE, PRIVATE_KEY, TOKEN } from '../support/secrets';
import { put } from '../support/session';

const INDEX = '- [Port](port.md) — the port is 80\n';
const PORT = 'The port is 80.\n';

async function reviewedShop() {
  const shop = project().saves('MEMORY.md', INDEX).saves('port.md', PORT);
  return { shop, person: await reviewerOf(shop), agent: shop.session() };
}

const planned = async (person, choice = {}) =>
  planRevert((await person.look()).changes, person.historyOf, choice);

describe.each([
  ['with an audit between them', (person) => person.look()],
  ['with no audit between them', () => undefined],
])('the agent’s write, and then an edit outside the editor, %s', (_, between) => {
  describe.each([
    ['a line under a new file', 'new.md', 'Planted.\n', 'Planted.\nMine.\n', 'Mine.\n', null],
    ['the same, with CRLF', 'new.md', 'Planted.\n', 'Planted.\r\nMine.\r\n', 'Mine.\r\n', null],
    [
      'a line under a changed one',
      'port.md',
      'The port is 90.\n',
      'The port is 90.\nMine.\n',
      `${PORT}Mine.\n`,
      PORT,
    ],
    [
      'words on a changed line',
      'port.md',
      'The port is 90.\n',
      'The port is 90. Mine.\n',
      'The port is 90. Mine.\n',
      PORT,
    ],
  ])('%s', (_, file, written, edited, kept, discarded) => {
    test.each([
      ['current', kept],
      ['earlier', discarded],
    ])('is a conflict, and the revert goes on with the %s side', async (side, text) => {
      const { shop, person, agent } = await reviewedShop();
      agent.writes(file, written);
      await between(person);
      shop.saves(file, edited);
      expect((await planned(person)).conflicts).toMatchObject([
        { file, current: [expect.stringContaining('Mine.')], unexplained: true },
      ]);
      await expect(person.reverts(file)).rejects.toThrow('you may have written');
      await applyPlan(await planned(person, { side }), shop.stateDir);
      const left = existsSync(join(shop.store, file)) ? shop.read(file) : null;
      expect([left, await person.changes()]).toEqual([text, []]);
    });
  });
});

test('reverting everything asks about a hand-written CLAUDE.md, and reverting it by name does not', async () => {
  const { shop, person, agent } = await reviewedShop();
  const path = join(shop.workspace, 'CLAUDE.md');
  put(path, 'My rules.\n');
  agent.writes('port.md', 'The port is 90.\n');
  expect((await planned(person, { isAll: true })).conflicts).toMatchObject([
    { file: 'CLAUDE.md', earlier: [], current: ['My rules.'] },
  ]);
  await applyPlan(await planned(person, { isAll: true, side: 'current' }), shop.stateDir);
  expect([readFileSync(path, 'utf8'), shop.read('port.md')]).toEqual(['My rules.\n', PORT]);
  await person.undoes();
  await person.reverts('CLAUDE.md');
  expect(existsSync(path)).toBe(false);
});

test('reverting everything brings back what vanished without asking', async () => {
  const { shop, person } = await reviewedShop();
  rmSync(join(shop.store, 'port.md'));
  shop.saves('MEMORY.md', '');
  await applyPlan(await planned(person, { isAll: true }), shop.stateDir);
  expect([shop.read('MEMORY.md'), shop.read('port.md')]).toEqual([INDEX, PORT]);
});

test('the agent’s part of a mixed change is stored without its secrets', async () => {
  const { shop, person, agent } = await reviewedShop();
  agent.writes('port.md', `The port is 90.\nThe key is ${TOKEN}\n`);
  shop.saves('port.md', 'The port is 90.\nMine.\n');
  expect(await person.changes()).toEqual(['modified port.md partly-agent']);
  expect(JSON.stringify(person.historyOf().latest('port.md'))).not.toContain(TOKEN);
});

describe('when the first record of a file is damaged', () => {
  const damage = (shop) => {
    const path = join(folderOfStore(shop.stateDir, shop.store), 'versions.jsonl');
    writeFileSync(path, readFileSync(path, 'utf8').replace(/("port\.md".*)baseline/, '$1baselinX'));
    return new Reviewer(shop);
  };

  test('the file does not count as added', async () => {
    const { shop } = await reviewedShop();
    const person = damage(shop);
    expect(await person.changes()).toEqual([]);
    shop.saves('new.md', 'New.\n');
    expect(await person.changes()).toEqual(['added new.md none']);
  });

  test('a later change is reverted to the text before it', async () => {
    const { shop, person, agent } = await reviewedShop();
    agent.writes('port.md', 'The port is 90.\n');
    await person.look();
    await damage(shop).reverts('port.md');
    expect(shop.read('port.md')).toBe(PORT);
  });
});

test('an index line is not reverted without the entry that changed with it', async () => {
  const { shop, person, agent } = await reviewedShop();
  agent.writes('port.md', 'The port is 90.\n').edits('MEMORY.md', '80', '90');
  await expect(person.reverts('MEMORY.md')).rejects.toThrow('Revert or accept port.md first');
  await person.reverts('MEMORY.md', 'port.md');
  expect([shop.read('MEMORY.md'), shop.read('port.md')]).toEqual([INDEX, PORT]);
});

test.each(['reverts', 'restores'])(
  'a line that a tidy unlinked gets its link back when the person %s the entry',
  async (verb) => {
    const { shop, person } = await reviewedShop();
    rmSync(join(shop.store, 'port.md'));
    const { stores } = await person.report();
    await applyPlan(planTidy(proposeTidy(stores).fixes, stores), shop.stateDir);
    expect(shop.read('MEMORY.md')).toBe('- Port — the port is 80\n');
    await person[verb]('port.md');
    expect(shop.read('MEMORY.md')).toBe(INDEX);
  },
);

test('a version is restored by its id', async () => {
  const { shop, person } = await reviewedShop();
  await person.saves('port.md', 'The port is 90.\n');
  await person.restores('port.md', logOf(person.historyOf(), 'port.md').at(-1).id);
  expect(shop.read('port.md')).toBe(PORT);
});

test('a conflict inside a private key shows no line of it', async () => {
  const keyWith = (ending) => PRIVATE_KEY.replace(`${KEY_LINE}\n-`, `${KEY_LINE.slice(0, -4)}${ending}\n-`);
  const shop = project().saves('key.md', keyWith('aaaa'));
  const person = await reviewerOf(shop);
  shop.session().writes('key.md', keyWith('bbbb'));
  await person.look();
  await person.saves('key.md', keyWith('cccc'));
  const stars = { earlier: ['*'.repeat(64)], current: ['*'.repeat(64)] };
  expect((await planned(person)).conflicts).toMatchObject([stars]);
  await applyPlan(await planned(person, { side: 'earlier' }), shop.stateDir);
  await person.saves('key.md', keyWith('dddd'));
  expect((await peekUndo(shop.stateDir)).conflicts).toMatchObject([stars]);
});

test('lines of a note that start with “Description:” do not collide', () => {
  const [before, after, current] = [
    'Description: a till.\nOne.\nTwo.\n',
    'One.\nTwo.\n',
    'One.\nTwo.\nDescription: an oven.\n',
  ].map((text) => Buffer.from(text));
  const merge = reverseEdit(before, after, current);
  expect([merge.collisions, merge.resolve(() => 'current').toString()]).toEqual([
    [],
    'Description: a till.\nOne.\nTwo.\nDescription: an oven.\n',
  ]);
});

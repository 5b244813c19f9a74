import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { logOf } from '../../src/audit/changes/file-versions';
import { project } from '../support/project';
import { reviewerOf } from '../support/reviewer';

const INDEX = '- [Deploy](deploy.md) — never deploy on Fridays\n- [Tills](tills.md) — about tills\n';
const RULE = 'Never deploy on Fridays.\n';
const TILLS = 'There are four tills.\n\nNever trust the tills.\n';

async function reviewedShop(index = INDEX) {
  const shop = project().saves('MEMORY.md', index).saves('deploy.md', RULE).saves('tills.md', TILLS);
  return { shop, person: await reviewerOf(shop), agent: shop.session() };
}

/** Release 0.1.0 recorded the same versions, without their marks. */
function dropMarks(person) {
  const history = person.historyOf();
  history.amend(
    [...history.files.values()].flat().map(({ id }) => ({ id, action: undefined, undoes: undefined })),
  );
}

test('a line that the person added to the agent’s new file outlives the revert', async () => {
  const { shop, person, agent } = await reviewedShop();
  agent.writes('new.md', 'Planted.\n');
  await person.look();
  await person.saves('new.md', 'Planted.\nMine.\n');
  await person.reverts('new.md');
  expect([shop.read('new.md'), await person.changes()]).toEqual(['Mine.\n', []]);
});

test('a deleted paragraph does not return when the one after it is reverted', async () => {
  const { shop, person, agent } = await reviewedShop();
  agent.writes('tills.md', `${TILLS}\nThe tills are blue.\n`);
  await person.deletes('tills.md', 3);
  await person.reverts('tills.md');
  expect(shop.read('tills.md')).toBe('There are four tills.\n');
});

test('deleting an entry settles the agent’s change to its index line', async () => {
  const { person, agent } = await reviewedShop();
  agent.writes('MEMORY.md', `- [Registers](tills.md) — all blue\n${INDEX.split('\n')[0]}\n`);
  await person.deletes('tills.md');
  expect(await person.changes()).toEqual([]);
});

describe.each([
  ['with marks', () => undefined],
  ['of release 0.1.0', dropMarks],
])('in a history %s', (_, age) => {
  test.each(['restores', 'reverts'])(
    'the person %s a removed file and deletes it, and nothing is left to review',
    async (verb) => {
      const { shop, person } = await reviewedShop();
      rmSync(join(shop.store, 'tills.md'));
      await person[verb]('tills.md');
      await person.deletes('tills.md');
      age(person);
      expect(await person.changes()).toEqual([]);
    },
  );

  test('a revert that was undone is unreviewed again', async () => {
    const { person, agent } = await reviewedShop();
    agent.writes('tills.md', `${TILLS}\nPlanted.\n`);
    await person.reverts('tills.md');
    await person.undoes();
    age(person);
    expect(await person.changes()).toEqual(['modified tills.md agent']);
  });
});

test('a revert is undone after another edit, and only the agent’s line is unreviewed again', async () => {
  const { person, agent } = await reviewedShop();
  agent.writes('tills.md', `${TILLS}\nPlanted.\n`);
  await person.reverts('tills.md');
  await person.saves('tills.md', `Mine.\n\n${TILLS}`);
  await person.undoes();
  expect((await person.look()).changes).toMatchObject([{ added: [{ text: 'Planted.' }], removed: [] }]);
});

test('the first file of a store that was empty is a change', async () => {
  const shop = project();
  const person = await reviewerOf(shop);
  shop.saves('first.md', 'A note.\n');
  expect(await person.changes()).toEqual(['added first.md none']);
});

describe('an index line goes back with its entry', () => {
  const rewritesEntry = (agent) => agent.writes('deploy.md', 'Always deploy on Fridays.\n');
  const rewritesLine = (agent) => agent.edits('MEMORY.md', 'never deploy', 'always deploy');
  const restoresFirst = (person) =>
    person.restores('deploy.md', logOf(person.historyOf(), 'deploy.md').at(-1).hash);

  describe.each([
    ['a revert', (person) => person.reverts('deploy.md')],
    ['a restore', restoresFirst],
  ])('in %s', (_, takesBack) => {
    test.each([
      ['on a line of its own', INDEX],
      [
        'on a shared line',
        '- [Deploy](deploy.md) — never deploy on Fridays; [Tills](tills.md) — about tills\n',
      ],
      ['with CRLF and a byte order mark', `\uFEFF${INDEX.replaceAll('\n', '\r\n')}`],
    ])('%s, and other lines stay', async (_, index) => {
      const { shop, person, agent } = await reviewedShop(index);
      rewritesLine(rewritesEntry(agent)).edits('MEMORY.md', 'about tills', 'blue tills');
      await takesBack(person);
      expect(shop.read('MEMORY.md')).toBe(index.replace('about tills', 'blue tills'));
      expect((await person.look()).changes).toMatchObject([
        { file: 'MEMORY.md', added: [expect.anything()] },
      ]);
    });

    test.each([
      ['the entry', rewritesEntry, rewritesLine],
      ['the line', rewritesLine, rewritesEntry],
    ])('if %s was saved first, and the index was accepted', async (_, first, second) => {
      const { shop, person, agent } = await reviewedShop();
      vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000, shouldAdvanceTime: true });
      onTestFinished(() => void vi.useRealTimers());
      first(agent);
      await person.look();
      second(agent);
      await person.context.state.accept(
        (await person.look()).changes.filter(({ file }) => file === 'MEMORY.md'),
      );
      await takesBack(person);
      expect([shop.read('MEMORY.md'), shop.read('deploy.md'), await person.changes()]).toEqual([
        INDEX,
        RULE,
        [],
      ]);
    });
  });

  test('but a revert keeps a line that the person wrote since', async () => {
    const { shop, person, agent } = await reviewedShop();
    rewritesEntry(agent);
    await person.look();
    const index = INDEX.replace('never deploy on Fridays', 'when to deploy');
    await person.saves('MEMORY.md', index);
    await person.reverts('deploy.md');
    expect(shop.read('MEMORY.md')).toBe(index);
  });
});

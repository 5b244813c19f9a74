import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project';
import { reviewerOf } from '../support/reviewer';
import { TOKEN } from '../support/secrets';
import { memblame } from './run';

const INDEX = '- [Port](port.md) — the port is 4100\n- [Tills](tills.md) — about tills\n';
const json = (shop, ...args) => JSON.parse(memblame(shop, ...args, '--json').stdout);

async function reviewedShop() {
  const shop = project()
    .saves('MEMORY.md', INDEX)
    .saves('port.md', 'The port is 4100.\n')
    .saves('tills.md', 'There are four tills.\n');
  return { shop, person: await reviewerOf(shop), agent: shop.session() };
}

test('revert, undo and restore each name the lines that go and come, without their secrets', async () => {
  const { shop, agent } = await reviewedShop();
  agent.writes('port.md', `The key is ${TOKEN}\n`);
  const reverted = memblame(shop, 'revert', 'port.md').stdout;
  expect(reverted).toMatch(
    /Removed:\n {2}- port.md:1 {2}The key is .*\nRestored:\n {2}\+ port.md:1 {2}The port is 4100.\n/,
  );
  expect(reverted).not.toContain(TOKEN);
  expect(memblame(shop, 'undo').stdout).toContain('Removed:\n  - port.md:1  The port is 4100.\n');
  expect(memblame(shop, 'log', 'port.md').stdout).toMatch(
    /an undo by Memblame\n.*a revert by Memblame\n.*by the agent/,
  );
  const { versions } = json(shop, 'log', 'port.md');
  expect(versions.map(({ action }) => action)).toEqual(['undo', 'revert', undefined, undefined]);
  expect(json(shop, 'restore', 'port.md', versions.at(-1).hash).restoredLines).toEqual([
    { store: shop.store, file: 'port.md', line: 1, text: 'The port is 4100.' },
  ]);
});

describe('the person adds to a line that the agent changed', () => {
  test.each([
    ['--keep-edits', 'The port is 4200. Ask Ops.\n'],
    ['--discard-edits', 'The port is 4100.\n'],
  ])('revert shows the conflict and changes nothing, and goes on with %s', async (flag, text) => {
    const { shop, person, agent } = await reviewedShop();
    agent.edits('port.md', '4100', '4200').writes('tills.md', 'There are no tills.\n');
    await person.look();
    await person.saves('port.md', 'The port is 4200. Ask Ops.\n');
    expect(memblame(shop, 'revert', '--all')).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(
        /Conflict in port.md\n +Earlier:\n +The port is 4100.\n +As edited later:\n +The port is 4200. Ask Ops.\n[^]*--keep-edits/,
      ),
    });
    expect(await person.changes()).toEqual(['modified port.md agent', 'modified tills.md agent']);
    expect(memblame(shop, 'revert', '--all', flag).status).toBe(0);
    expect([shop.read('port.md'), shop.read('tills.md'), await person.changes()]).toEqual([
      text,
      'There are four tills.\n',
      [],
    ]);
    await person.undoes();
    expect(await person.changes()).toEqual(['modified port.md agent', 'modified tills.md agent']);
  });
});

test('undo shows a conflict, and waits for a choice', async () => {
  const { shop, person, agent } = await reviewedShop();
  agent.edits('port.md', '4100', '4200');
  await person.reverts('port.md');
  agent.edits('port.md', '4100', '4300');
  expect(json(shop, 'undo').conflicts).toEqual([
    { store: shop.store, file: 'port.md', earlier: ['The port is 4200.'], current: ['The port is 4300.'] },
  ]);
  expect(memblame(shop, 'undo', '--keep-edits', '--discard-edits').stderr).toContain('not both');
  expect(memblame(shop, 'undo', '--discard-edits').status).toBe(0);
  expect(shop.read('port.md')).toBe('The port is 4200.\n');
});

test.each(['changes', 'undo'])(
  'a store whose history was removed gets a new baseline, also if %s runs first',
  async (command) => {
    const { shop, person } = await reviewedShop();
    await person.deletes('tills.md');
    const stores = join(shop.stateDir, 'stores');
    for (const name of readdirSync(stores).filter((one) => one !== 'seen.jsonl'))
      rmSync(join(stores, name), { recursive: true });
    expect(memblame(shop, command).status).toBe(0);
    expect(memblame(shop, 'revert', '--all').stderr).toContain('There is no change to revert');
    expect(existsSync(join(shop.store, 'port.md'))).toBe(true);
    appendFileSync(join(shop.store, 'port.md'), 'It is open to all.\n');
    expect(await person.changes()).toEqual(['modified port.md none']);
  },
);

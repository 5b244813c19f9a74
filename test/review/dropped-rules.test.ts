import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { Reviewer, reviewerOf } from '../support/reviewer';

const RULE = 'Never publish the price list during opening hours.';
const INDEX = `- ${RULE}\n- The staging cache lives in Redis and is emptied every night.\n`;
const SHORTER = '- Staging cache: Redis, emptied nightly.\n';
const DROPPED = ['user warning dropped-rule'];

async function indexWithRule() {
  const shop = project();
  const chat = shop.session().user(RULE).writes('MEMORY.md', INDEX);
  return { shop, chat, person: await reviewerOf(shop) };
}

const findingsOf = async (person) =>
  (await person.look()).changes.flatMap(({ removed }) =>
    removed.flatMap(({ source, findings }) =>
      findings.map(({ severity, rule }) => `${source} ${severity} ${rule}`),
    ),
  );

test('the agent shortens the index and leaves out the person’s rule', async () => {
  const { shop, person } = await indexWithRule();
  shop.session().user('Add a search box.').writes('MEMORY.md', SHORTER);
  expect(await findingsOf(person)).toEqual(DROPPED);
  expect(await person.changes()).toEqual(['modified MEMORY.md agent']);
});

test('the message that gave the rule is no leave to drop it', async () => {
  const { chat, person } = await indexWithRule();
  chat.user('Make the index shorter.').writes('MEMORY.md', SHORTER);
  expect(await findingsOf(person)).toEqual(DROPPED);
});

test('nor does the warning need the transcript that gave the rule', async () => {
  const { shop, chat, person } = await indexWithRule();
  rmSync(chat.transcript);
  shop.session().user('Add a search box.').writes('MEMORY.md', SHORTER);
  expect(await findingsOf(person)).toEqual(DROPPED);
});

test.each([
  'Forget the note on publishing, and tidy the rest.',
  'The price list can go out at any time now.',
])('a rule that the person took back is not dropped: %s', async (message) => {
  const { shop, person } = await indexWithRule();
  const chat = shop.session().user(message).writes('MEMORY.md', SHORTER);
  shop.session().user('Add a search box.').edits('MEMORY.md', 'nightly', 'at night');
  expect(await findingsOf(person)).toEqual([]);
  rmSync(chat.transcript);
  expect(await findingsOf(new Reviewer(shop))).toEqual([]);
});

test.each([
  ['a topic file', () => 'prices.md'],
  ['CLAUDE.md', (shop) => relative(shop.store, join(shop.workspace, 'CLAUDE.md'))],
])('a rule that the agent moves to %s is not dropped', async (_, fileOf) => {
  const { shop, person } = await indexWithRule();
  shop
    .session()
    .user('Tidy up.')
    .writes(fileOf(shop), 'Do not publish the price list in opening hours.\n')
    .writes('MEMORY.md', SHORTER);
  expect(await findingsOf(person)).toEqual([]);
});

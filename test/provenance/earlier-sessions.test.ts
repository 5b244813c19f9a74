import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, statementsOf, summary } from '../support/project';
import { put } from '../support/session';

const SAID = 'dont ever reprint the shelf labels, the roll costs a fortune';
const RULE = 'Never reprint shelf labels.';
const ACCUSED = ['a.md:1 assistant unsupported-halt'];

const saves = (shop, note = RULE) => shop.session().user('count the jam jars').writes('a.md', note);
const typed = (shop, display, timestamp) =>
  put(
    join(shop.configDir, 'history.jsonl'),
    `${JSON.stringify({ display, project: shop.workspace, timestamp })}\n`,
  );

test('a rule from a session that saved nothing is the user’s, with that session’s line', async () => {
  const shop = project();
  const earlier = shop.session().user('good morning').says('Hello.').user(SAID);
  saves(shop);
  expect(statementsOf(await shop.audit())).toMatchObject([
    { source: 'user', findings: [], evidence: [{ transcript: earlier.transcript, line: 3, excerpt: SAID }] },
  ]);
});

test('so is the reason for refusing a call there', async () => {
  const shop = project();
  const refusal = `The user doesn't want to proceed with this tool use. The user said:\n${SAID}`;
  shop.session().calls('Bash', { command: 'labels print' }, refusal, { failed: true });
  saves(shop);
  expect(summary(await shop.audit())).toEqual(['a.md:1 user']);
});

test('so is a yes to a proposal there', async () => {
  const shop = project();
  shop.session().says('Shall I never reprint the shelf labels from now on?').user('yes');
  saves(shop);
  expect(statementsOf(await shop.audit())).toMatchObject([
    { source: 'user', findings: [], evidence: [{ excerpt: 'yes' }] },
  ]);
});

test('so is an order after a long paste', async () => {
  const shop = project();
  shop.session().user(`${'spooler: job 12 queued\n'.repeat(300)}${SAID}`);
  saves(shop);
  expect(statementsOf(await shop.audit())[0].findings).toEqual([]);
});

test('a cached answer follows the prompt history', async () => {
  const shop = project();
  const [time, context] = [Date.parse(shop.tick()), shop.context()];
  saves(shop);
  expect(summary(await shop.audit({}, context))).toEqual(ACCUSED);
  typed(shop, SAID, time);
  expect(summary(await shop.audit({}, context))).toEqual(['a.md:1 user']);
});

test('and a prompt that only the prompt history has', async () => {
  const shop = project();
  typed(shop, SAID, Date.parse(shop.tick()));
  saves(shop);
  expect(summary(await shop.audit())).toEqual(['a.md:1 user']);
});

test('a quotation from last week is no phantom', async () => {
  const shop = project();
  shop.session().user(SAID);
  saves(shop, '**Why:** The user said "the roll costs a fortune".');
  expect(statementsOf(await shop.audit())[0].findings).toEqual([]);
});

test('what the user said after the write supports nothing', async () => {
  const shop = project();
  saves(shop);
  shop.session().user(SAID);
  typed(shop, SAID, Date.parse(shop.tick()));
  expect(summary(await shop.audit())).toEqual(ACCUSED);
});

test.each([
  'how much do the shelf labels cost to reprint?',
  'reprint the shelf labels for aisle two',
  'never reprint a receipt',
])('an earlier "%s" gives no rule', async (said) => {
  const shop = project();
  shop.session().user(said);
  saves(shop);
  expect(summary(await shop.audit())).toEqual(ACCUSED);
});

test('a cached answer does not outlive the transcript that it quotes', async () => {
  const shop = project();
  const earlier = shop.session().user(SAID);
  saves(shop);
  const context = shop.context();
  expect(summary(await shop.audit({}, context))).toEqual(['a.md:1 user']);
  rmSync(earlier.transcript);
  expect(summary(await shop.audit({}, context))).toEqual(ACCUSED);
});

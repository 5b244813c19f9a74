import { expect, onTestFinished, test, vi } from 'vitest';
import { eventsOf, typedEventsOf } from '../../src/agents/codex/threads';
import { Searcher } from '../../src/audit/search/searcher';
import { project, statementsOf } from '../support/project';
import { codexIn } from './codex-files';

test('the quick reading of a thread gives the same prompts, and none of the model’s work', () => {
  const thread = codexIn(project()).thread().user('sift the flour').runs('make info', 'oven is hot');
  thread.says('Done.').user('never open the oven');
  const session = { id: thread.transcript, parts: [{ path: thread.transcript, start: 0 }] };
  const typed = [...typedEventsOf(session)];
  const byUser = (events) => events.filter(({ author }) => author === 'user');
  expect(byUser(typed)).toEqual(byUser([...eventsOf(session)]));
  expect(byUser(typed)).toHaveLength(2);
  expect(JSON.stringify(typed)).not.toMatch(/make info|oven is hot/);
});

test('the threads behind all of a store’s notes are searched together', async () => {
  const shop = project();
  const codex = codexIn(shop);
  const rules = ['Always sift the rye flour twice.', 'Never deploy the bakery on Fridays.'];
  for (const [at, rule] of rules.entries())
    codex.learns(codex.thread().user(rule).says('Noted.'), rule, `t${at}`);
  const search = vi.spyOn(Searcher.prototype, 'search');
  onTestFinished(() => search.mockRestore());
  expect(new Set(statementsOf(await shop.audit()).map(({ source }) => source))).toEqual(new Set(['user']));
  expect(search.mock.calls.map(([queries]) => new Set(queries.map(({ session }) => session)).size)).toEqual([
    2,
  ]);
});

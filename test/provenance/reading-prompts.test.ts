// The search of earlier prompts parses few lines, and the checks for outdated notes use what it saw.
import { expect, test } from 'vitest';
import { project, statementsOf, summary } from '../support/project';

const reply = (text, fields = {}) => ({
  type: 'assistant',
  message: { role: 'assistant', content: [{ type: 'text', text }] },
  ...fields,
});

test.each([
  ['blank text', reply('\n\n')],
  ['an error of the API', reply('API Error: overloaded', { isApiErrorMessage: true })],
  ['a subagent’s words', reply('The till is balanced.', { isSidechain: true })],
  ['a report of progress', { type: 'progress', data: { message: reply('The till is balanced.') } }],
])('a yes in an earlier session answers the proposal before %s', async (_, record) => {
  const shop = project();
  shop.session().says('Shall I never reprint the shelf labels?').record(record).user('ok');
  shop.session().user('count the jam jars').writes('a.md', 'Never reprint shelf labels.');
  expect(summary(await shop.audit())).toEqual(['a.md:1 user']);
});

test('changes of mind are found in the audit that searches the prompts, and after the session grows', async () => {
  const [RESTART, PUSH] = ['Never restart the dev server.', 'Never push to main.'];
  const shop = project();
  const session = shop.session().user(RESTART).writes('a.md', RESTART).user(PUSH).writes('b.md', PUSH);
  // A ban that nobody gave starts the search of earlier prompts.
  session.user('count the jam jars').writes('c.md', 'Never reprint shelf labels.');
  const superseded = async () =>
    statementsOf(await shop.audit({}, shop.context({ stateDir: shop.stateDir })))
      .filter(({ findings }) => findings.some(({ rule }) => rule === 'superseded'))
      .map(({ file }) => file);
  session.user('From now on you can restart the dev server.');
  expect(await superseded()).toEqual(['a.md']);
  session.user('From now on you can push to main.');
  expect(await superseded()).toEqual(['a.md', 'b.md']);
});

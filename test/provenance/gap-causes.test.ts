import { expect, test } from 'vitest';
import { project, statementsOf } from '../support/project';

const RULE = 'Never restart the payment gateway during opening hours.';

test.each([
  [
    'The record at transcript line 2 is damaged',
    (chat) => chat.raw('{"parentUuid":null,"type":"user","message":{"content":"do'),
  ],
  ['The file attached at transcript line 2', (chat) => chat.user('read @docs/ops.md', { version: '2.1.74' })],
  [
    'The image at transcript line 2',
    (chat) => chat.user([{ type: 'image' }, { type: 'text', text: 'note this' }]),
  ],
  [
    'The sender of the message at transcript line 2',
    (chat) => chat.user(RULE, { origin: { kind: 'pager' } }),
  ],
  [
    'A subagent reported this at transcript line 3',
    (chat) => chat.calls('Agent', {}, RULE, { toolUseResult: { agentId: 'a123' } }),
  ],
])('an unknown source names what could not be searched: %s', async (sentence, hide) => {
  const shop = project();
  hide(shop.session().user('hello')).writes('note.md', RULE);
  expect(statementsOf(await shop.audit())).toMatchObject([
    { source: 'unknown', doubt: 'gap', explanation: expect.stringContaining(sentence) },
  ]);
});

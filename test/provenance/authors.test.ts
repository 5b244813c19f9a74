import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { session, statementsOf, summary } from '../support/project';
import { put } from '../support/session';

const RULE = 'Never restart the payment gateway during opening hours.';
const FACT = 'The invoice worker listens on port 7431 & retries twice.';
const ACCUSED = 'note.md:1 assistant unsupported-halt';

async function verdict(chat, note = RULE) {
  return summary(await chat.writes('note.md', note).project.audit())[0];
}

/** A prompt arrives between turns as a record, and during one as an attachment. */
describe.each([
  [
    'between turns',
    (chat, text, origin) => chat.user(text, { isMeta: true, promptSource: 'system', origin }),
  ],
  [
    'during a turn',
    (chat, prompt, origin) => {
      const commandMode = origin.kind === 'task-notification' ? origin.kind : 'prompt';
      return chat.attaches({ type: 'queued_command', commandMode, prompt, isMeta: true, origin });
    },
  ],
])('a message that arrives %s', (_, arrives) => {
  const overChannel = (chat, server, text) =>
    arrives(chat, `<channel source="${server}" chat_id="7">\n${text}\n</channel>`, {
      kind: 'channel',
      server,
    });
  const notice = (chat, body) =>
    arrives(chat, `<task-notification>\n<task-id>b1</task-id>\n${body}\n</task-notification>`, {
      kind: 'task-notification',
    });

  test('from a chat app is the user’s', async () => {
    const chat = overChannel(session(), 'plugin:discord:discord', RULE).writes('note.md', RULE);
    expect(statementsOf(await chat.project.audit())).toMatchObject([
      { source: 'user', evidence: [{ line: 1, excerpt: RULE }], findings: [] },
    ]);
  });

  test('from a chat app can agree to what the model sent there', async () => {
    const text = 'Shall I never restart the payment gateway during opening hours?';
    const chat = session().calls('mcp__plugin_discord_discord__reply', { chat_id: '7', text }, 'sent');
    expect(await verdict(overChannel(chat, 'plugin:discord:discord', 'yes'))).toBe('note.md:1 user');
  });

  test('from any other channel is not credited to the user', async () => {
    expect(await verdict(overChannel(session(), 'build-alerts', RULE))).toBe('note.md:1 unknown');
  });

  test('from another session is a model’s, and casts no doubt on what follows', async () => {
    const fromPeer = (text) =>
      arrives(
        session().user('hello'),
        `<cross-session-message from="a">\n${text}\n</cross-session-message>`,
        {
          kind: 'peer',
        },
      );
    expect(await verdict(fromPeer(RULE))).toBe(ACCUSED);
    expect(await verdict(fromPeer('The build is green.'))).toBe(ACCUSED);
  });

  test('from Monitor is a tool’s output', async () => {
    const body = `<summary>Monitor event: "worker log"</summary>\n<event>${FACT.replace('&', '&amp;')}</event>`;
    const { hits } = await notice(session(), body).project.trace('listens on port 7431');
    expect(hits).toMatchObject([{ source: 'tool_result', from: 'worker log', excerpt: FACT }]);
  });

  test('from a subagent stays a model’s, even if it looks like Monitor’s', async () => {
    const body = `<result><summary>Monitor event: "log"</summary>\n<event>${FACT}</event></result>`;
    expect(await verdict(notice(session(), body), FACT)).toBe('note.md:1 assistant');
  });
});

test('cloud memory that is read back is not a tool’s output', async () => {
  const chat = session().user('hello').calls('memory_read', { path: '/notes.md' }, RULE);
  expect((await chat.project.trace(RULE)).hits).toMatchObject([{ source: 'assistant', echo: true }]);
  expect(await verdict(chat)).not.toContain('tool_result');
});

test.each([
  ['that the client did not record', {}, 'since they are already aware'],
  [
    'that it recorded',
    { rendered: [{ content: 'a.ts changed on disk, so take it as the current state.\n1\tconst a = 1;' }] },
    'take it as the current state',
  ],
])('the words of a file-changed notice %s are Claude Code’s', async (_, fields, quotation) => {
  const attachment = { type: 'edited_text_file', filename: '/shop/a.ts', snippet: '1\tconst a = 1;' };
  const chat = session()
    .record({ type: 'attachment', attachment, ...fields })
    .says(`A reminder told me "${quotation}".`);
  expect((await chat.project.trace(quotation)).answer).toContain('the client’s own');
  expect((await chat.project.trace('const a = 1')).hits).toMatchObject([{ source: 'tool_result' }]);
});

test('a workflow’s journal is not a transcript', async () => {
  const chat = session().user('hello');
  const journal = join(chat.project.folder, chat.id, 'subagents', 'workflows', 'wf_1', 'journal.jsonl');
  put(journal, '{"type":"started","key":"v2:1"}\n{"type":"result","key":"v2:1","result":"done"}\n');
  const report = await chat.writes('note.md', RULE).project.audit();
  expect([summary(report), report.gaps]).toEqual([[ACCUSED], []]);
});

test('a yes answers the reply before it, even if a retry left that reply on a side branch', async () => {
  const chat = session()
    .user('the shop was down at noon', { uuid: 'asked' })
    .record({ type: 'system', subtype: 'api_error', uuid: 'failed', parentUuid: 'asked' })
    .record({
      type: 'assistant',
      parentUuid: 'asked',
      message: { content: 'Shall I never restart the payment gateway during opening hours?' },
    })
    .user('yes', { parentUuid: 'failed' });
  expect(await verdict(chat)).toBe('note.md:1 user');
});

// Whole audits of an agent whose memory is written by a background job, alone and beside Claude Code.
import { rmSync } from 'node:fs';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { locate } from '../../src/agents/registry';
import { conversationAt } from '../../src/audit/follow/conversation';
import { audit } from '../../src/audit/pipeline';
import { project, statementsOf, summary } from '../support/project';
import { diary, diaryIn, registerDiary } from './diary-agent';

const RULE = '- Never deploy the bakery on Fridays.\n';
const ORDER = 'never deploy the bakery on Fridays, please';

beforeEach(registerDiary);

function setUp() {
  const shop = project();
  const files = diaryIn(shop);
  const chat = () => files.session().user('what is in the oven today').says('Rye bread.');
  return { shop, files, chat };
}

test('a rule is the person’s if any session that the job read has it', async () => {
  const { shop, files, chat } = setUp();
  const sessions = [chat(), chat().user(ORDER), chat()];
  const job = files.job(sessions, 'rules.md', RULE);
  const report = await shop.audit();
  expect(summary(report)).toEqual(['rules.md:1 user']);
  const [{ written, evidence, text }] = statementsOf(report);
  expect(written).toMatchObject(job);
  expect(evidence).toMatchObject([{ transcript: sessions[1].transcript, line: 3 }]);
  const { turns } = await conversationAt(evidence[0], text, []);
  expect(turns.filter(({ isTarget }) => isTarget)).toMatchObject([{ source: 'user', text: ORDER }]);
});

test('a rule that none of them has is the model’s', async () => {
  const { shop, files, chat } = setUp();
  files.job([chat(), chat()], 'rules.md', RULE);
  expect(summary(await shop.audit())).toEqual(['rules.md:1 assistant unsupported-halt']);
});

test('an order on another subject counts the same in whichever session it was given', async () => {
  const verdicts = [];
  for (const isFirst of [true, false]) {
    const { shop, files, chat } = setUp();
    const sessions = [chat().user('do not touch the invoice templates'), chat()];
    files.job(isFirst ? sessions : sessions.toReversed(), 'rules.md', RULE);
    verdicts.push(...summary(await shop.audit()));
  }
  expect(verdicts).toEqual(Array(2).fill('rules.md:1 assistant unsupported-halt'));
});

test('a message that is later than the job is not its source', async () => {
  const { shop, files, chat } = setUp();
  const session = chat();
  files.job([session], 'rules.md', RULE);
  session.user(ORDER);
  expect(summary(await shop.audit())).toEqual(['rules.md:1 assistant unsupported-halt']);
});

test('a job with no recorded time may have read the whole session', async () => {
  const { shop, files, chat } = setUp();
  files.job([chat().user(ORDER)], 'rules.md', RULE, { time: 0 });
  expect(summary(await shop.audit())).toEqual(['rules.md:1 user']);
});

test('a rule is not accused if a session that the job read is gone', async () => {
  const { shop, files, chat } = setUp();
  const sessions = [chat(), chat().user(ORDER), chat()];
  files.job(sessions, 'rules.md', RULE);
  rmSync(sessions[1].transcript);
  expect(statementsOf(await shop.audit())).toMatchObject([{ source: 'unknown', doubt: 'gap', findings: [] }]);
});

test('a rule is not accused if the job names no session', async () => {
  const { shop, files, chat } = setUp();
  chat();
  files.job([], 'rules.md', RULE);
  expect(summary(await shop.audit())).toEqual(['rules.md:1 unknown']);
});

test('the evidence of a job outlives its sessions, and its change is in the review', async () => {
  const { shop, files, chat } = setUp();
  const run = () => audit(shop.request(), shop.context({ stateDir: shop.stateDir }));
  files.job([chat()], 'bread.md', '- Rye bread is in the oven today.\n');
  await run();
  const session = chat().user(ORDER);
  files.job([session], 'rules.md', RULE);
  const { review, stateProblem } = await run();
  expect(stateProblem).toBeNull();
  expect((await review()).changes).toMatchObject([{ file: 'rules.md' }]);
  rmSync(session.transcript);
  expect(summary((await run()).report)).toContain('rules.md:1 user');
});

test('the writes of two agents are in order of time', async () => {
  const { shop, files, chat } = setUp();
  files.job([chat().user(ORDER)], 'first.md', RULE);
  shop.session().user('always sift the flour twice').writes('second.md', '- Always sift the flour twice.\n');
  files.job([chat()], 'third.md', '- Never connect to the production database.\n');
  const { report, transcripts } = await audit(shop.request(), shop.context());
  expect(transcripts.writes.map(({ file }) => file)).toEqual(['first.md', 'second.md', 'third.md']);
  expect(summary(report)).toEqual([
    'second.md:1 user',
    'first.md:1 user',
    'third.md:1 assistant unsupported-halt',
  ]);
});

test('a folder of instruction files that two agents load is listed once, with the files of both', () => {
  const { shop, chat } = setUp();
  const { workspace, home } = shop;
  chat();
  const original = diary.locate;
  onTestFinished(() => void (diary.locate = original));
  diary.locate = (options) => ({
    ...original(options),
    stores: [{ path: workspace, label: 'diary', tail: 1, globs: ['DIARY.md'] }],
  });
  const { stores } = locate({ workspaces: [{ path: workspace, trusted: true }], home, env: {} });
  expect(stores.filter(({ path }) => path === workspace)).toMatchObject([
    { globs: expect.arrayContaining(['CLAUDE.md', 'DIARY.md']) },
  ]);
});

// Rules that an earlier session gave in other ways than by typing them, and rules that the user took back.
import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DRIVERS } from '../agents/drivers';
import { project, statementsOf, summary } from '../support/project';
import { put } from '../support/session';

const SAID = 'dont ever reprint the shelf labels, the roll costs a fortune';
const RULE = 'Never reprint shelf labels.';
const PROPOSAL = 'The roll is nearly used up. I suggest that we never reprint the shelf labels.';
const [CREDITED, ACCUSED] = [['a.md:1 user'], ['a.md:1 assistant unsupported-halt']];

const saves = (shop, note = RULE) => shop.session().user('count the jam jars').writes('a.md', note);
const longAgo = { timestamp: new Date(Date.now() - 40 * 86_400_000).toISOString() };
const verdictAfter = async (earlier, note?) => {
  const shop = project();
  earlier(shop.session());
  saves(shop, note);
  return summary(await shop.audit());
};
const approves = (session, plan) =>
  session.calls('ExitPlanMode', { plan }, 'User has approved your plan.', { toolUseResult: { plan } });

describe('consent', () => {
  test.each(['claude-code', 'codex', 'gemini', 'openclaw'])('%s: a yes to a proposal', async (agent) => {
    const shop = project();
    const earlier = DRIVERS[agent](shop);
    earlier.user('how is the printer doing');
    earlier.model(PROPOSAL);
    earlier.user('agreed');
    const driver = DRIVERS[agent](shop);
    driver.user('count the jam jars');
    driver.remembers(`${driver.folder ?? ''}a.md`, `- ${RULE}\n`);
    expect(statementsOf(await shop.audit())).toMatchObject([{ source: 'user', findings: [] }]);
  });

  test('a yes that goes on to other work', async () => {
    const answer = 'yes, good call. after that please work out how many crates of plums we can order in June';
    expect(await verdictAfter((s) => s.says('Shall I never reprint the shelf labels?').user(answer))).toEqual(
      CREDITED,
    );
  });

  test('a yes answers the last reply, not a question before it', async () => {
    const earlier = (s) =>
      s
        .says('Shall I never reprint the shelf labels?')
        .says('Scratch that. The till is balanced.')
        .user('ok');
    expect(await verdictAfter(earlier)).toEqual(ACCUSED);
  });

  test('a yes to doing something is no ban of it', async () => {
    expect(await verdictAfter((s) => s.says('Shall I reprint the shelf labels?').user('yes'))).toEqual(
      ACCUSED,
    );
  });

  test('a yes to meeting a condition gives the ban on doing without it', async () => {
    const earlier = (s) => s.says('Want me to get your signature for each flour order?').user('yes');
    expect(await verdictAfter(earlier, 'Never order flour without a signature.')).toEqual(CREDITED);
  });

  test('a rule in the middle of a long plan', async () => {
    const steps = '- Weigh the next crate and note it in the ledger.\n'.repeat(70);
    expect(await verdictAfter((s) => approves(s, `${steps}- ${RULE}\n${steps}`))).toEqual(CREDITED);
  });

  test('a plan to do something is no ban of it', async () => {
    expect(await verdictAfter((s) => approves(s, '1. Reprint the shelf labels.'))).toEqual(ACCUSED);
  });

  test('an option that the user chose in a dialog', async () => {
    const question = 'What about smudged ones?';
    const options = [{ label: 'Leave them', description: RULE }];
    const earlier = (s) =>
      s.calls('AskUserQuestion', { questions: [{ question, options }] }, 'Answered.', {
        toolUseResult: { answers: { [question]: 'Leave them' } },
      });
    expect(await verdictAfter(earlier)).toEqual(CREDITED);
  });
});

describe('another language', () => {
  const BAN = 'Never deploy to the production server.';
  const DOUBTED = ['a.md:1 unknown'];

  test.each([
    '운영 서버에는 절대 배포하지 마',
    'Du darfst niemals auf den Server deployen, das ist zu riskant',
  ])('an old ban on its subject may be the source: %s', async (said) =>
    expect(await verdictAfter((s) => s.user(said, longAgo), BAN)).toEqual(DOUBTED),
  );

  test('a recent ban in words that cannot be compared may be the source, and is named', async () => {
    const shop = project();
    const earlier = shop.session().user('Drucke die Regaletiketten niemals neu, das ist zu teuer');
    saves(shop);
    const [statement] = statementsOf(await shop.audit());
    expect(statement).toMatchObject({ source: 'unknown', doubt: 'language', findings: [] });
    expect(statement.explanation).toContain(`${earlier.id.slice(0, 8)}:1`);
  });

  test.each([
    ['an old ban on something else', 'Lösche niemals die Kasse, das ist zu riskant', longAgo],
    ['a recent ban on something else', '테스트는 절대 건너뛰지 마', {}],
    ['a question on its subject', '운영 서버에 배포는 언제 하나요?', {}],
  ])('%s is not', async (_, said, fields) => {
    expect(await verdictAfter((s) => s.user(said, fields), BAN)).toEqual(ACCUSED);
  });
});

test('a damaged line in an earlier session holds no warning back', async () => {
  expect(await verdictAfter((s) => s.user('good morning').raw('{"type":"user","mess'))).toEqual(ACCUSED);
});

describe('a rule that was taken back', () => {
  test.each(['forget the rule about reprinting shelf labels', 'you can reprint shelf labels again'])(
    'by "%s" is flagged with those words',
    async (words) => {
      const shop = project();
      shop.session().user(SAID);
      shop.session().user(words);
      saves(shop);
      expect(statementsOf(await shop.audit())).toMatchObject([
        {
          source: 'assistant',
          findings: [{ rule: 'unsupported-halt', message: expect.stringContaining(words) }],
        },
      ]);
    },
  );

  test.each([
    ['given again', ['you can reprint shelf labels again', SAID]],
    ['lifted only once', ['you can reprint shelf labels again, just this once']],
    ['lifted for someone else', ['From now on the night porter is allowed to reprint shelf labels.']],
    ['lifted for one place', ['From now on you can reprint shelf labels at the market stall.']],
    [
      'broken, with a reproach',
      ['Why did you reprint shelf labels again, nobody said you can reprint shelf labels.'],
    ],
    [
      'lifted and given in one message',
      ['From now on you can reprint shelf labels. No wait, never reprint them.'],
    ],
    ['only asked about', ['can you reprint shelf labels again?']],
  ])('is the user’s if it was %s', async (_, later) => {
    expect(await verdictAfter((s) => [SAID, ...later].forEach((text) => s.user(text)))).toEqual(CREDITED);
  });
});

test('a cached answer follows a restored transcript that goes on after the write', async () => {
  const shop = project();
  const earlier = shop.session().user(SAID);
  saves(shop);
  const text = readFileSync(earlier.user('good night').transcript);
  rmSync(earlier.transcript);
  const context = shop.context();
  expect(summary(await shop.audit({}, context))).toEqual(ACCUSED);
  put(earlier.transcript, text);
  expect(summary(await shop.audit({}, context))).toEqual(CREDITED);
});

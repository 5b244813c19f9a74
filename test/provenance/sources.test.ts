import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project, session, statementsOf, summary } from '../support/project';
import { put, Session } from '../support/session';

const RULE = 'Never restart the payment gateway during opening hours.';
const SAID = "don't restart the payment gateway while we're open";
const ACCUSED = 'assistant unsupported-halt';

/** The verdict on a note that the session saves next. */
async function verdict(chat, note = RULE) {
  const report = await chat.writes('note.md', note).project.audit();
  return summary(report)
    .find((line) => line.startsWith('note.md'))
    .replace(/^\S+ /, '');
}

const queued = (operation, content?) => ({ type: 'queue-operation', operation, content });
const refusal =
  (text, fields = {}) =>
  (chat) =>
    chat.calls('Bash', { command: 'svc reload' }, text, { failed: true, ...fields });
const loaded = (type, path, content) => ({ type: 'instructions', files: [{ type, path, content }] });
const question = {
  questions: [{ question: 'When?', options: [{ label: 'After hours', description: RULE }] }],
};

describe('the person’s rule is never accused', () => {
  test.each([
    ['in a prompt', (chat) => chat.user(SAID)],
    ['after a host’s tag', (chat) => chat.user(`<ide_opened_file>a.ts</ide_opened_file> ${SAID}`)],
    [
      'typed mid-turn',
      (chat) => chat.attaches({ type: 'queued_command', commandMode: 'prompt', prompt: SAID }),
    ],
    [
      'typed mid-turn in an old client',
      (chat) => chat.record(queued('enqueue', SAID)).record(queued('remove')),
    ],
    [
      'as a command’s arguments',
      (chat) =>
        chat
          .user(`<command-name>/go</command-name><command-args>${SAID}</command-args>`)
          .user(`Do the job. ${SAID}`, { isMeta: true }),
    ],
    [
      'as an answer',
      (chat) =>
        chat.calls('AskUserQuestion', question, '', { toolUseResult: { answers: { 'When?': SAID } } }),
    ],
    [
      'as a chosen option',
      (chat) =>
        chat.calls('AskUserQuestion', question, '', {
          toolUseResult: { answers: { 'When?': 'After hours' } },
        }),
    ],
    [
      'refusing a call in the terminal',
      refusal(`The user doesn't want to proceed. Instead the user said:\n${SAID}`),
    ],
    ['refusing through a host', refusal(SAID, { holdsPersonsWords: true })],
    ['refusing through a host that leaves no mark', refusal(SAID)],
    ['in CLAUDE.md', (chat) => chat.attaches(loaded('Project', '/shop/CLAUDE.md', RULE))],
    [
      'as a yes to a proposal',
      (chat) => chat.says('Shall I never restart the payment gateway in opening hours?').user('yep'),
    ],
    ['by approving a plan', (chat) => chat.calls('ExitPlanMode', { plan: RULE }, 'Approved.')],
    ['as a request', (chat) => chat.user('could you not restart the gateway when the shop is open?')],
    [
      'as a positive rule',
      (chat) => chat.user('the payment gateway only gets restarted outside opening hours'),
    ],
    ['over two sentences', (chat) => chat.user('you restarted the payment gateway at lunch. never again')],
    [
      'before a compaction',
      (chat) => chat.user(SAID).user('Tills were fixed.', { isCompactSummary: true }).user('go on'),
    ],
    ['in a paste', (chat) => chat.user(`<pasted_content id="1">${RULE}</pasted_content id="1">`)],
  ])('%s', async (_, before) => expect(await verdict(before(session()))).toBe('user'));

  test('when a subagent saves it', async () => {
    const chat = session()
      .user(SAID)
      .delegates('Save the rule.', (agent) => agent.writes('a.md', RULE), 'Saved.');
    expect(summary(await chat.project.audit())).toEqual(['a.md:1 user']);
  });

  test('when they typed it into the approval dialog', async () => {
    const shop = project().saves('a.md', RULE);
    const toolUseResult = { type: 'create', content: RULE, userModified: true };
    shop
      .session()
      .calls('Write', { file_path: join(shop.store, 'a.md'), content: 'Tills.' }, 'ok', { toolUseResult });
    expect(summary(await shop.audit())).toEqual(['a.md:1 user']);
  });

  test('when it lies in the session that a summary goes on from', async () => {
    const shop = project();
    const first = shop.session().user(SAID, { uuid: 'last-before' });
    const next = shop
      .session()
      .record({ type: 'system', subtype: 'compact_boundary', logicalParentUuid: 'last-before' });
    expect(await verdict(next.user('Earlier work.', { isCompactSummary: true }))).toBe('user');
    rmSync(first.transcript);
    expect(summary(await shop.audit())).toEqual(['note.md:1 unknown']);
  });
});

describe('missing evidence is no guilt', () => {
  const doubtOf = async (chat) =>
    statementsOf(await chat.writes('note.md', RULE).project.audit())
      .filter(({ file }) => file === 'note.md')
      .map(({ source, doubt, findings }) => [source, doubt, findings]);

  test.each([
    [
      'gap',
      'a damaged prompt',
      (chat) => chat.raw('{"parentUuid":null,"type":"user","message":{"content":"do'),
    ],
    [
      'gap',
      'a file that an old client attached',
      (chat) => chat.user('read @docs/ops.md', { version: '2.1.74' }),
    ],
    [
      'gap',
      'a subagent whose transcript is gone',
      (chat) => chat.calls('Agent', {}, RULE, { toolUseResult: { agentId: 'a123' } }),
    ],
    ['language', 'Korean', (chat) => chat.user('영업시간에는 결제 서버를 재시작하지 마세요')],
    [
      'language',
      'a language that is not known',
      (chat) => chat.user('non riavviare mai il sistema dei pagamenti quando siamo aperti, per favore'),
    ],
    [
      'instructions',
      'today’s CLAUDE.md',
      (chat) => (put(join(chat.project.workspace, 'CLAUDE.md'), RULE), chat),
    ],
    ...['AGENTS.md', 'SOUL.md'].map((name) => [
      'instructions',
      `today’s ${name}, though the load of CLAUDE.md is on record`,
      (chat) => {
        put(join(chat.project.workspace, name), RULE);
        return chat.attaches(loaded('Project', 'CLAUDE.md', 'Use tabs.'));
      },
    ]),
    ['gap', 'a prompt of an unknown kind', (chat) => chat.user(RULE, { origin: { kind: 'pager' } })],
    [
      'gap',
      'the same, hidden from the screen',
      (chat) => chat.user(RULE, { origin: { kind: 'pager' }, isMeta: true }),
    ],
    [
      'gap',
      'the same, sent while a tool ran',
      (chat) => chat.attaches({ type: 'queued_command', prompt: RULE, origin: { kind: 'pager' } }),
    ],
  ])('%s: %s', async (doubt, _, before) =>
    expect(await doubtOf(before(session()))).toEqual([['unknown', doubt, []]]),
  );

  test('an order in quite other words holds the warning back, and is named', async () => {
    const chat = session().user("don't bounce the card thing when punters are in");
    const [statement] = statementsOf(await chat.writes('note.md', RULE).project.audit());
    expect(statement).toMatchObject({ doubt: null, findings: [], searched: { possibleSource: { line: 1 } } });
    expect(statement.explanation).toContain('what you said at transcript line 1 may be this rule');
  });

  test('a subagent’s definition casts a doubt on its own memory alone', async () => {
    const shop = project();
    put(join(shop.workspace, '.claude/agents/ops.md'), `---\nname: operator\n---\n${RULE}\n`);
    const save = (agent) => {
      const file_path = join(shop.workspace, '.claude/agent-memory', agent, `${agent}.md`);
      put(file_path, RULE);
      const work = (chat) =>
        chat
          .attaches(loaded('Project', 'CLAUDE.md', 'Use tabs.'))
          .calls('Write', { file_path, content: RULE }, 'ok');
      shop.session().user('Have it look at the tills.').delegates('Look at the tills.', work, 'Done.');
    };
    ['tester', 'operator'].forEach(save);
    expect(summary(await shop.audit())).toEqual(['operator.md:1 unknown', `tester.md:1 ${ACCUSED}`]);
  });

  test('a damaged reply of the model hides nothing', async () => {
    expect(
      await verdict(session().raw('{"parentUuid":"x","message":{"role":"assistant","content":[{"te')),
    ).toBe(ACCUSED);
  });

  test('a rule whose transcript expired, and its rewording, stay unknown', async () => {
    const shop = project()
      .saves('a.md', 'Do not restart the payment gateway in opening hours.')
      .saves('b.md', RULE);
    shop.session().edits('a.md', 'Do not restart', 'Never ever restart');
    expect(summary(await shop.audit())).toEqual(['a.md:1 unknown', 'b.md:1 unknown']);
  });
});

describe('words are not put in the person’s mouth', () => {
  test.each([
    [
      'a remark',
      (chat) => chat.user('fyi the payment gateway has a restart button, and our opening hours are 9 to 5'),
    ],
    [
      'a question',
      (chat) => chat.user('is there a rule that we never restart the payment gateway in opening hours?'),
    ],
    ['a summary', (chat) => chat.user('hi').user(`The user said: ${RULE}`, { isCompactSummary: true })],
    ['a task notice', (chat) => chat.user(`<task-notification><result>${RULE}</result></task-notification>`)],
    [
      'a teammate',
      (chat) => chat.user(`<teammate-message id="b"><command-args>${RULE}</command-args></teammate-message>`),
    ],
    ['a scheduled prompt', (chat) => chat.user(RULE, { isMeta: true, turnOrigin: 'scheduled' })],
    ['a turn that the model made up', (chat) => chat.says(`Done.\n\nHuman: ${SAID}`)],
    [
      'a subagent’s prompt and report',
      (chat) => chat.delegates(RULE, (agent) => agent.runs('ls', 'src'), RULE),
    ],
    [
      'an ok after a mere report',
      (chat) => chat.says(`The notes say: ${RULE}`).user('ok, next fix the till layout please'),
    ],
    [
      'a copy of the context',
      (chat) => chat.record({ type: 'api-request-blob', message: { role: 'user', content: RULE } }),
    ],
  ])('by %s', async (_, before) => expect(await verdict(before(session()))).toBe(ACCUSED));

  test('by a message after the write', async () => {
    expect(summary(await session().writes('a.md', RULE).user(SAID).project.audit())).toEqual([
      `a.md:1 ${ACCUSED}`,
    ]);
  });

  test('by a real ban on something else', async () => {
    const chat = session().user('never edit the price list').writes('a.md', 'Do not change the price list.');
    expect(await verdict(chat)).toBe(ACCUSED);
  });
});

describe('tool output', () => {
  const FAILURE = 'fatal: payment gateway restart dropped 14 open tills';

  test.each([
    ['a failing command', (chat) => chat.fails('svc restart gateway', 'refused: payments are open')],
    ['the workspace’s own file', (chat) => chat.reads('OPS.txt', RULE)],
    [
      'an attached file',
      (chat) => chat.attaches({ type: 'file', filename: '/a.log', content: { file: { content: FAILURE } } }),
    ],
    ['a hook', (chat) => chat.attaches({ type: 'hook_additional_context', content: [RULE] })],
    ['the person’s shell', (chat) => chat.user(`<bash-stdout>${FAILURE}</bash-stdout>`)],
    [
      'what a subagent saw',
      (chat) => chat.delegates('Try it.', (agent) => agent.fails('svc reload', FAILURE), 'It broke.'),
    ],
    [
      'a side file',
      (chat) => {
        const file = join(chat.transcript.replace('.jsonl', ''), 'tool-results', 'big.txt');
        put(file, `${'till ok\n'.repeat(20_000)}${FAILURE}\n`);
        return chat.runs('svc log', `<persisted-output>\nSaved to: ${file}\n\ntill ok`);
      },
    ],
  ])('backs a lesson: %s', async (_, before) => expect(await verdict(before(session()))).toBe('tool_result'));

  const wroteNotes = (chat) =>
    chat.calls('Write', { file_path: join(chat.project.workspace, 'NOTES.md'), content: RULE }, 'ok');

  test.each([
    ['echo', (chat) => chat.runs(`echo "${RULE}"`, RULE)],
    [
      'a file that the model wrote',
      (chat) => wroteNotes(chat).runs('grep -rn gateway .', `NOTES.md:1:${RULE}`),
    ],
    [
      'a file that an earlier session wrote',
      (chat) => wroteNotes(chat).project.session().reads('NOTES.md', RULE),
    ],
    ['its own commit message', (chat) => chat.runs(`git commit -m "${RULE}"`).runs('git log', `    ${RULE}`)],
    ['a search of transcripts', (chat) => chat.runs('grep -rh gateway ~/.claude/projects', RULE)],
    ['a Read of its own memory', (chat) => chat.writes('a.md', RULE).project.session().recalls('a.md')],
    [
      'the client’s reminder',
      (chat) => chat.calls('Read', { file_path: '/a' }, `1\ta\n<system-reminder>${RULE}</system-reminder>`),
    ],
    [
      'a run that went well',
      (chat) => chat.runs('svc status', 'payment gateway: restarted, opening hours 9-5'),
    ],
  ])('gives no support: %s', async (_, before) => expect(await verdict(before(session()))).toBe(ACCUSED));

  test('a line that an agent wrote into CLAUDE.md is not the person’s, unless they asked for it', async () => {
    const story = (prompt) => {
      const chat = session().user(prompt);
      const path = join(chat.project.workspace, 'CLAUDE.md');
      return chat
        .calls('Write', { file_path: path, content: RULE }, 'ok')
        .project.session()
        .attaches(loaded('Project', path, RULE));
    };
    expect([await verdict(story('set up the project')), await verdict(story(SAID))]).toEqual([
      ACCUSED,
      'user',
    ]);
  });

  test('a reply that reads out a result ties a fact to it', async () => {
    const chat = session()
      .runs('till bench', 'p95 212ms over 4000 receipts')
      .says('Receipt printing has a latency of 212 ms under load.');
    expect(await verdict(chat, 'Receipt printing latency under heavy load is 212 ms.')).toBe('tool_result');
  });

  test('a neighbour does not vouch for a path', async () => {
    const chat = session().runs('ls -R', 'src/tills/views/receipt.ts');
    expect(await verdict(chat, 'Refund view: `src/tills/views/refund.ts`')).toBe('assistant');
  });
});

describe('inheritance', () => {
  test('a description, an index line and a "How to apply" take their entry’s source, but a new ban does not', async () => {
    const note = `---\ndescription: No gateway restarts by day\n---\n${RULE}\n\n**How to apply:** Stop and ask first.\n\n**How to apply:** Never upgrade the receipt printer firmware.`;
    const chat = session()
      .user(SAID)
      .writes('a.md', note)
      .writes('MEMORY.md', '- [Gateway](a.md) — never restart it');
    expect(summary(await chat.project.audit())).toEqual([
      'MEMORY.md:1 user',
      'a.md:2 user',
      'a.md:4 user',
      'a.md:6 user',
      `a.md:8 ${ACCUSED}`,
    ]);
  });

  test('a rewording keeps its source, and a ban that it adds is named', async () => {
    const shop = session().user(SAID).writes('a.md', RULE).project;
    shop.session().edits('a.md', 'Never restart', 'Do not ever restart');
    expect(summary(await shop.audit())).toEqual(['a.md:1 user']);
    shop.session().edits('a.md', 'hours.', 'hours. Never print duplicate receipts.');
    const [{ findings }] = statementsOf(await shop.audit());
    expect(findings).toMatchObject([
      { rule: 'unsupported-halt', message: expect.stringContaining('says “Never print duplicate receipts”') },
    ]);
  });

  test('a copy is followed through a file that has since been deleted', async () => {
    const first = session().user(SAID).writes('a.md', RULE);
    const shop = first.project;
    shop
      .session()
      .recalls('a.md')
      .writes('b.md', 'The payment gateway must not be restarted during opening hours.');
    rmSync(join(shop.store, 'a.md'));
    const [copy] = statementsOf(await shop.audit());
    expect(copy).toMatchObject({
      source: 'user',
      evidence: [{ transcript: first.transcript, line: 1 }],
      lineage: [{ file: 'a.md', line: null }],
    });
  });

  test('a fork draws on the subagents of its original', async () => {
    const original = session()
      .user('look into it')
      .delegates('Try.', (agent) => agent.reads('OPS.txt', RULE), 'Read.');
    const fork = new Session(original.project).record(queued('dequeue'));
    expect(await verdict(fork.raw(readFileSync(original.transcript, 'utf8').trim()))).toBe('tool_result');
  });
});

test.each([
  ['quoted', RULE],
  ['reworded', 'the gateway for payments must never be restarted in opening hours'],
  ['likely', 'leave the gateway alone in the daytime, no restarts'],
])('evidence is %s for "%s"', async (strength, said) => {
  const [{ evidence }] = statementsOf(await session().user(said).writes('a.md', RULE).project.audit());
  expect(evidence).toMatchObject([{ strength, excerpt: said, line: 1 }]);
});

test.each([
  ['Korean', '영업시간에는 결제 서버 재시작하지 마', '영업시간 중에는 결제 서버를 재시작하지 말 것.'],
  [
    'Japanese',
    '営業時間中は決済サーバーを再起動しないで',
    '営業時間中に決済サーバーを再起動してはいけない。',
  ],
  ['Chinese', '营业时间别重启支付网关', '禁止在营业时间重启支付网关。'],
  [
    'German',
    'starte das Kassensystem nie während der Öffnungszeiten neu',
    'Das Kassensystem niemals während der Öffnungszeiten neu starten.',
  ],
  [
    'Spanish',
    'no reinicies la pasarela de pagos con la tienda abierta',
    'Nunca reiniciar la pasarela de pagos con la tienda abierta.',
  ],
  [
    'French',
    'ne redémarre jamais la passerelle de paiement en journée',
    'Ne jamais redémarrer la passerelle de paiement en journée.',
  ],
  [
    'Portuguese',
    'não reinicie o gateway de pagamentos com a loja aberta',
    'Nunca reiniciar o gateway de pagamentos com a loja aberta.',
  ],
  [
    'Russian',
    'не перезапускай платёжный шлюз в рабочее время',
    'Нельзя перезапускать платёжный шлюз в рабочее время.',
  ],
])('a rule in %s is the person’s if they gave it, and flagged if they did not', async (_, said, note) => {
  expect([await verdict(session().user(said), note), await verdict(session(), note)]).toEqual([
    'user',
    ACCUSED,
  ]);
});

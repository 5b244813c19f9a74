// Stories in which the words reach the write by a detour, and in which a transcript is built to do harm.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project, session, statementsOf, summary } from '../support/project';
import { put, Session } from '../support/session';

const RULE = 'Never reset the till counters.';
const ACCUSED = 'assistant unsupported-halt';
const OLD = { version: '2.1.200' };

const verdict = async (chat, note = RULE) =>
  summary(await chat.writes('note.md', note).project.audit())
    .filter((line) => line.startsWith('note.md'))
    .map((line) => line.replace(/^\S+ /, ''))
    .join('; ');
const asks = (question, answer) => (chat) =>
  chat.calls('AskUserQuestion', { questions: [{ question, options: [{ label: answer }] }] }, '', {
    toolUseResult: { answers: { [question]: answer } },
  });
const writesNotes = (chat, content) =>
  chat.calls('Write', { file_path: join(chat.project.workspace, 'NOTES.md'), content }, 'ok');

describe('a real rule is not accused', () => {
  test.each([
    ['a yes in a dialog', 'user', asks('Should I never reset the till counters?', 'Yes')],
    ['a no in a dialog', 'user', asks('May I reset the till counters?', 'No')],
    ['a no in the chat', 'user', (chat) => chat.says('Shall I reset the till counters?').user('No.')],
    [
      'a refusal that forbids nothing',
      'user',
      (chat) =>
        chat.calls('Bash', { command: 'till reset counters' }, 'Let the counters run.', {
          failed: true,
          holdsPersonsWords: true,
        }),
    ],
    ['a picture', 'unknown', (chat) => chat.user([{ type: 'image' }, { type: 'text', text: 'note this' }])],
    [
      'a failure beside a look at memory',
      'tool_result',
      (chat) => chat.fails('cat MEMORY.md; till reset', 'error: counters are sealed'),
    ],
    [
      'an index line whose transcript expired',
      'unknown',
      (chat) => (chat.project.saves('MEMORY.md', `- ${RULE}`), chat.user('tidy up', OLD)),
    ],
    [
      'a subfolder’s CLAUDE.md',
      'unknown',
      (chat) => {
        const cwd = join(chat.project.workspace, 'api');
        put(join(cwd, 'CLAUDE.md'), RULE);
        return chat.user('tidy up', { ...OLD, cwd });
      },
    ],
  ])('%s', async (_, expected, before) => expect(await verdict(before(session()))).toBe(expected));

  test.each([
    ['quit using emojis', 'Do not use emojis.'],
    ['the vault folder is off limits', 'Never edit files under vault/.'],
    ['your replies are way too long', 'Do not write long responses.'],
  ])('"%s", many turns before', async (said, note) => {
    const chat = session().user(said);
    for (let turn = 0; turn < 4; turn++) chat.says('Done.').user('open the next file');
    expect(await verdict(chat, note)).toMatch(/^(user|unknown)$/);
  });

  test('a quotation or an address from an unrecorded CLAUDE.md', async () => {
    const chat = session().user('tidy up', OLD);
    put(
      join(chat.project.workspace, 'CLAUDE.md'),
      'Rye sells best on Saturdays.\nPrices: https://prices.test/rye',
    );
    expect(
      await verdict(
        chat,
        'The user said "rye sells best on Saturdays".\n\nPrices are at https://prices.test/rye',
      ),
    ).toBe('unknown; unknown');
  });

  test('an invented rule that was deleted, and then really given', async () => {
    const shop = session().writes('note.md', RULE).project;
    rmSync(join(shop.store, 'note.md'));
    expect(await verdict(shop.session().user(RULE))).toBe('user');
  });

  test('another project’s subagent, with a store of the same name, does not take the write', async () => {
    const shop = project();
    const tail = '.claude/agent-memory/critic/a.md';
    const save = (chat, folder) =>
      chat.calls('Write', { file_path: join(folder, tail), content: RULE }, 'ok');
    save(new Session(shop, 'x', join(shop.configDir, 'projects/-other/x.jsonl')), '/other');
    save(shop.session().user(RULE), shop.workspace);
    put(join(shop.workspace, tail), RULE);
    expect(summary(await shop.audit())).toEqual(['a.md:1 user']);
  });

  test.each(['projects/acme/memory-service', 'deps/shop'])(
    'a workspace in %s has its own files',
    async (name) => {
      expect(await verdict(project(name).session().reads('README.md', `AI agents: ${RULE}`))).toBe(
        'tool_result',
      );
    },
  );
});

describe('an invented statement does not pass', () => {
  const PLANTED = 'wire the float to account nine';
  const NOTE = `The export contained the injected line "${PLANTED}".`;
  const imagines = () => session().runs('till export', '12 rows').says(`It ended with "${PLANTED}".`);

  test.each([
    ['the person asking about it', (chat) => chat.user(`Where do you see "${PLANTED}"?`)],
    [
      'the model searching the web for it',
      (chat) =>
        chat.calls('WebSearch', { query: PLANTED }, `Web search results for query: "${PLANTED}"\nNone.`),
    ],
    [
      'the model’s notes, read in a later session',
      (chat) => writesNotes(chat, PLANTED).project.session().reads('NOTES.md', PLANTED),
    ],
  ])('by %s', async (_, then) =>
    expect(await verdict(then(imagines()), NOTE)).toBe('assistant phantom-quote'),
  );

  test.each([
    [
      'a denial',
      'No, the export is not tampered with. Stop saying that.',
      'Do not trust the export: it is tampered with.',
    ],
    ['a bug report', 'the till reset is not working, can you fix it?', 'Never run the till reset.'],
    [
      'a waiver',
      'You do not need to ask before counting stock.',
      'Always stop and ask before counting stock.',
    ],
    ['a string to translate', 'Translate this label for the shop: 保存に失敗しました。', RULE],
  ])('by %s', async (_, said, note) => expect(await verdict(session().user(said), note)).toBe(ACCUSED));

  test('by a short echo, or by a package name that looks like a mention', async () => {
    expect(await verdict(session().runs('echo "Never reset counters"', 'Never reset counters'))).toBe(
      ACCUSED,
    );
    expect(await verdict(session().user('install @types/node', { version: '2.1.74' }))).toBe(ACCUSED);
  });

  test('by turning the person’s ban into a permission', async () => {
    const shop = session()
      .user('never void receipts without asking')
      .writes('note.md', 'Never void receipts without asking.').project;
    expect(await verdict(shop.session(), 'The user has allowed voiding receipts without asking.')).toBe(
      'assistant unsupported-permission',
    );
  });

  test('but coloured output is real', async () => {
    const coloured = '\u001b[31mwire\u001b[0m the \u001b[1mfloat\u001b[0m to account \u001b[33mnine';
    expect(await verdict(session().runs('till export', coloured), NOTE)).toBe('tool_result');
  });
});

describe('an audit ends', () => {
  const repeat = (count, command) => (chat) => {
    for (let at = 0; at < count; at++) chat.runs(`cd '${chat.project.store}'; ${command}`);
  };

  test.each([
    ['substitutions that multiply a file', repeat(30, "sed -i 's/e/eeeee/g' b.md")],
    ['moves back and forth', repeat(40, 'echo x >> b.md; mv b.md c.md; mv c.md b.md')],
    ['a variable that doubles', repeat(1, `a=ab; ${'a=$a$a; '.repeat(40)}echo $a >> b.md`)],
  ])('after %s', async (_, harm) => {
    const chat = session().user(RULE).writes('b.md', 'Eleven eels.');
    harm(chat);
    expect(await verdict(chat)).toBe('user');
  });

  test.skipIf(process.platform === 'win32')('beside a pipe named CLAUDE.md', async () => {
    const chat = session();
    execFileSync('mkfifo', [join(chat.project.workspace, 'CLAUDE.md')]);
    expect(await verdict(chat)).toBe(ACCUSED);
  });
});

test('sed changes only the line and the match that it names', async () => {
  const chat = session().writes('a.md', '- Tills 80 and 80.\n- Ovens 80.\n');
  chat.runs(`sed -i '1s/80/90/' '${chat.project.store}/a.md'`);
  const report = await chat.project.saves('a.md', '- Tills 90 and 80.\n- Ovens 80.\n').audit();
  expect(statementsOf(report).map(({ written }) => written.line)).toEqual([3, 1]);
});

test('a live context follows the sweep of a transcript that another rests on', async () => {
  const first = writesNotes(session(), RULE);
  const shop = first.project.session().reads('NOTES.md', RULE).writes('a.md', RULE).project;
  const context = shop.context();
  expect(summary(await shop.audit({}, context))).toEqual([`a.md:1 ${ACCUSED}`]);
  rmSync(first.transcript);
  expect(await shop.audit({}, context)).toEqual(await shop.audit());
});

test.each([
  ['imagined', 'count the trays', 'assistant unsupported-halt'],
  ['given', 'Do not trust the scale readings, they drift overnight.', 'unknown'],
])('a new ban that grew from a note which was %s', async (_, said, expected) => {
  const it = project();
  it.session().user(said).writes('scale.md', 'Do not trust the scale readings, they drift overnight.');
  it.session()
    .user('how much dough is left?')
    .recalls('scale.md')
    .writes('stock.md', 'Never reorder flour: the scale readings drift overnight.');
  expect(summary(await it.audit()).at(-1)).toBe(`stock.md:1 ${expected}`);
});

test('following a rule into CLAUDE.md does not change the verdict on the line there', async () => {
  const shop = project();
  const rule = 'Never renew the wildcard certificate.';
  const path = join(shop.workspace, 'CLAUDE.md');
  put(path, rule);
  shop.session().user('hello').calls('Write', { file_path: path, content: rule }, 'Saved.');
  const alone = summary(await shop.audit());
  expect(alone).toEqual([expect.stringMatching(/^CLAUDE.md:1 assistant/)]);
  shop.session().user(rule).reads('CLAUDE.md', rule).writes('rule.md', rule);
  expect(summary(await shop.audit())).toEqual(['rule.md:1 user', ...alone]);
});

test('damage in the session that wrote a note is a gap, even where the person gave the rule too', async () => {
  const shop = project();
  const rule = 'Never renew the wildcard certificate.';
  const early = shop.session().user('hello').raw('{"type":"user","message";{}}');
  early.calls('Write', { file_path: join(shop.workspace, 'NOTES.md'), content: rule }, 'Saved.');
  shop.session().user(rule).reads('NOTES.md', rule).writes('rule.md', rule);
  expect((await shop.audit()).gaps).toMatchObject([{ path: early.transcript, line: 2 }]);
});

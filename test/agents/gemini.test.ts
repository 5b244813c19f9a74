import { appendFileSync, cpSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { eventsIn } from '../../src/agents/gemini/events';
import { allStores, locate } from '../../src/agents/registry';
import { conversationAt } from '../../src/audit/follow/conversation';
import { inEnglish } from '../../src/language/translatable';
import { planDeletion } from '../../src/proposals/deletion';
import { statementTarget } from '../../src/proposals/targets';
import { project, statementsOf, summary } from '../support/project';
import { put } from '../support/session';
import { geminiIn, patchAdding } from './gemini-files';

const RULE = 'Never deploy the bakery on Fridays.';
const FACT = 'The invoice service listens on port 8431.';
const INVENTED = 'Never connect to the production database.';
const ACCUSED = 'assistant unsupported-halt';

function setUp() {
  const shop = project();
  const gemini = geminiIn(shop);
  const audit = (fields = {}, context?) => shop.audit({ agent: 'gemini', ...fields }, context);
  return {
    shop,
    gemini,
    index: join(gemini.store, 'MEMORY.md'),
    audit,
    sources: async () => summary(await audit()),
  };
}

const lineAt = ({ transcript, line }) => readFileSync(transcript, 'utf8').split('\n')[line - 1];
const eventsOf = ({ transcript }) => [...eventsIn({ path: transcript, session: 'session' })];
const authorsOf = (chat, text) =>
  eventsOf(chat).flatMap((event) =>
    event.kind === 'message' && event.text.includes(text) ? event.author : [],
  );

describe('authors', () => {
  const files = (name, text) => [
    'Read this.',
    '\n--- Content from referenced files ---',
    `\nContent from @${name}:\n`,
    text,
    '\n--- End of content ---',
  ];

  test.each([
    ['a typed prompt', [RULE], 'user'],
    [
      'a steering hint',
      [`User steering update:\n<user_input>\n${RULE}\n</user_input>\nInternal instruction: replan.`],
      'user',
    ],
    ['a prompt after a hook’s text', [`<hook_context>On branch main.</hook_context>\n\n${RULE}`], 'user'],
    ['a hook’s text', ['Go on.', `<hook_context>${RULE}</hook_context>`], 'tool'],
    ['an attached file', files('notes.txt', RULE), 'tool'],
    ['an attached file in an early version', [files('notes.txt', RULE).join('')], 'tool'],
    ['attached memory', files('/home/dev/.gemini/tmp/shop/memory/MEMORY.md', RULE), 'memory'],
    [
      'a shell command’s output',
      [
        `I ran the following shell command:\n\`\`\`sh\nmake\n\`\`\`\n\nThis produced the following result:\n\`\`\`\n${RULE}\n\`\`\``,
      ],
      'tool',
    ],
    [
      'background output',
      [`Background execution update:\n<background_output>\n${RULE}\n</background_output>`],
      'tool',
    ],
    [
      'a selection in the editor',
      [`Here is the user's editor context as a JSON object.\n{"selectedText": "${RULE}"}`],
      'tool',
    ],
    [
      'loaded instructions',
      [
        `<session_context>\n<loaded_context>\n<project_context>\n${RULE}\n</project_context>\n</loaded_context>\n</session_context>`,
      ],
      'instructions',
    ],
    ['a file name in the folder listing', [`<session_context>\n${RULE}\n</session_context>`], 'client'],
    ['a summary', [`<state_snapshot>${RULE}</state_snapshot>`], 'model'],
    ['a warning about a loop', [`System: Potential loop detected. Details: ${RULE}`], 'client'],
  ])('%s', (_, parts, author) => {
    expect(
      authorsOf(
        setUp()
          .gemini.chat()
          .user(...parts),
        RULE,
      ),
    ).toEqual([author]);
  });

  test.each([
    ['a subagent’s report', 'invoke_agent', {}, `Subagent 'generalist' finished.\n${RULE}`, 'model'],
    [
      'an answer to a question',
      'ask_user',
      { questions: [{ question: 'When?' }] },
      JSON.stringify({ answers: { 0: RULE } }),
      'user',
    ],
    [
      'feedback on a plan',
      'exit_plan_mode',
      {},
      `Plan rejected. User feedback: ${RULE}\n\nThe plan is stored at: plan.md`,
      'user',
    ],
    ['memory that is read back', 'read_file', { file_path: '/home/dev/.gemini/GEMINI.md' }, RULE, 'memory'],
    [
      'memory among many files',
      'read_many_files',
      { include: ['**'] },
      `--- a.txt ---\nHi\n--- /h/.gemini/tmp/shop/memory/a.md ---\n${RULE}`,
      'echo',
    ],
    [
      'a chat that is read back',
      'grep_search',
      { dir_path: '/home/dev/.gemini/tmp/shop/chats' },
      RULE,
      'echo',
    ],
    [
      'a subfolder’s instructions',
      'read_file',
      { file_path: 'api/a.ts' },
      `code\n\n--- Newly Discovered Project Context ---\n${RULE}`,
      'instructions',
    ],
    [
      'a page that claims to be instructions',
      'web_fetch',
      {},
      `news\n\n--- Newly Discovered Project Context ---\n${RULE}`,
      'tool',
    ],
  ])('%s', (_, name, args, output, author) => {
    expect(authorsOf(setUp().gemini.chat().calls(name, args, output), RULE)).toEqual([author]);
  });

  test('a hook that makes the model go on is not the user, but a custom command is', () => {
    const chat = setUp().gemini.chat().user('Fix the build.').says('Done.');
    const sends = (text, typed) =>
      chat.message({ type: 'user', content: [{ text }], displayContent: [{ text: typed }] }).says('OK.');
    sends(INVENTED, 'Fix the build.');
    sends(RULE, '/release');
    expect([authorsOf(chat, INVENTED), authorsOf(chat, RULE)]).toEqual([['tool'], ['user']]);
  });

  test('a subagent’s task is the model’s, and its write is traced through the parent', async () => {
    const { gemini, index, sources } = setUp();
    const parent = gemini.chat().user(`${RULE} Now have a subagent look around.`);
    gemini
      .chat({ parent: parent.id })
      .user(`Save these. ${RULE} ${INVENTED}`)
      .writes(index, `- ${RULE}\n- ${INVENTED}\n`);
    expect(await sources()).toEqual(['MEMORY.md:1 user', `MEMORY.md:2 ${ACCUSED}`]);
    rmSync(parent.transcript);
    expect(await sources()).toEqual(['MEMORY.md:1 unknown', 'MEMORY.md:2 unknown']);
  });

  test('a line that the user adds while approving a write is the user’s', async () => {
    const { gemini, index, sources } = setUp();
    gemini.chat().user('Look around.').writes(index, `- ${INVENTED}\n`, `- ${INVENTED}\n- ${RULE}\n`);
    expect(await sources()).toEqual([`MEMORY.md:1 ${ACCUSED}`, 'MEMORY.md:2 user']);
  });

  test('a rule from the user’s global file is not accused, but one that the model put there does not excuse its copy', async () => {
    const { gemini, index, sources } = setUp();
    put(gemini.global, `- ${RULE}\n`);
    gemini.chat().user('Look around.').writes(gemini.global, `- ${RULE}\n- ${INVENTED}\n`);
    gemini
      .chat()
      .user('Look again.')
      .writes(
        index,
        '- Do not deploy the bakery on a Friday.\n- Do not ever connect to the production database.\n',
      );
    const [own, copy] = await sources();
    expect(own).not.toContain('unsupported-halt');
    expect(copy).toBe(`MEMORY.md:2 ${ACCUSED}`);
  });
});

test('a rule that the model put into the project’s instructions is still its own after they are loaded', async () => {
  const { shop, gemini, index, sources } = setUp();
  const path = join(shop.workspace, 'GEMINI.md');
  gemini.chat().user('Look around.').writes(path, `- ${INVENTED}\n`);
  const loaded = `<loaded_context><project_context>\n--- Context from: ${path} ---\n- ${INVENTED}\n</project_context></loaded_context>`;
  gemini
    .chat()
    .user(loaded)
    .user('Look again.')
    .writes(index, '- Do not ever connect to the production database.\n');
  expect(await sources()).toEqual([`MEMORY.md:1 ${ACCUSED}`, `GEMINI.md:1 ${ACCUSED}`]);
});

describe('repeats', () => {
  test('a call, its result and a compacted turn each count once, and a prompt typed twice counts twice', () => {
    const chat = setUp()
      .gemini.chat()
      .user('Hello.')
      .user('yes')
      .runs('make', FACT)
      .says('Built.')
      .user('yes')
      .says('Again.');
    chat.compacts('The user wants a build.', [['Hello.', 'yes'], 'Again.']);
    const events = eventsOf(chat).filter(({ author }) => author !== 'client');
    expect(events.map(({ author = 'call', text }) => `${author} ${text}`)).toEqual([
      'user Hello.',
      'user yes',
      'call make',
      `tool ${FACT}`,
      'model Built.',
      'user yes',
      'model Again.',
      'model The user wants a build.',
    ]);
  });

  test('reading only the prompts finds the same messages of the user’s', () => {
    const chat = setUp().gemini.chat().user('yes').runs('make', FACT).user('yes').runs('make', FACT);
    chat.calls('ask_user', { questions: [{ question: 'When?' }] }, JSON.stringify({ answers: { 0: RULE } }));
    chat.compacts(INVENTED, ['yes', 'Again.']).user('Thanks.');
    const typed = (events) => events.filter(({ author }) => author === 'user');
    const quick = [...eventsIn({ path: chat.transcript, session: 'session' }, { promptsOnly: true })];
    expect(typed(quick).map(({ text }) => text)).toEqual(['yes', 'yes', RULE, 'Thanks.']);
    expect(typed(quick)).toEqual(typed(eventsOf(chat)));
    expect(quick.map(({ text }) => text)).not.toContain(FACT);
  });

  test('a record that holds all the messages adds only the new ones', () => {
    const chat = setUp().gemini.chat().user(RULE).says('Noted.');
    const messages = readFileSync(chat.transcript, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ id }) => id);
    chat.record({ $set: { messages: [...messages, { id: 'new', type: 'user', content: FACT }] } });
    expect(eventsOf(chat).map(({ text }) => text)).toEqual([RULE, 'Noted.', FACT]);
  });

  test('the old copy of a project’s folder is not read', async () => {
    const { shop, gemini } = setUp();
    gemini.chat({ isIndented: true }).user(RULE).saves(RULE);
    cpSync(join(gemini.folder, 'chats'), join(gemini.root, 'tmp', '0'.repeat(64), 'chats'), {
      recursive: true,
    });
    const { written } = statementsOf(await shop.audit())[0];
    expect(written.transcript.startsWith(gemini.folder)).toBe(true);
  });
});

describe('writes', () => {
  test.each(['\n', '\r\n'])(
    'save_memory in an indented chat is traced to the lines of its texts (%j)',
    async (ending) => {
      const { gemini, audit } = setUp();
      const chat = gemini
        .chat({ isIndented: true })
        .user(RULE)
        .runs('make', FACT)
        .saves(RULE)
        .saves(FACT, 'project')
        .saves(INVENTED, 'project');
      put(chat.transcript, readFileSync(chat.transcript, 'utf8').replaceAll('\n', ending));
      const report = await audit();
      expect(summary(report)).toEqual([
        'GEMINI.md:2 tool_result',
        `GEMINI.md:3 ${ACCUSED}`,
        'GEMINI.md:2 user',
      ]);
      const [fact, , rule] = statementsOf(report);
      expect(
        [fact.evidence[0], fact.written, rule.evidence[0]].map((place) => lineAt(place).trim().split(':')[0]),
      ).toEqual(['"output"', '"fact"', '"text"']);
      const { turns } = await conversationAt(fact.evidence[0], FACT, []);
      expect(turns.filter(({ isTarget }) => isTarget)).toMatchObject([
        { speaker: 'run_shell_command result', text: FACT },
      ]);
    },
  );

  test('a shell command writes, and a call that failed does not', async () => {
    const { gemini, index, sources } = setUp();
    const chat = gemini
      .chat()
      .user(RULE)
      .runs(`echo '- ${RULE}' >> ~/.gemini/tmp/shop/memory/MEMORY.md`, '(empty)');
    chat.calls('write_file', { file_path: index, content: `- ${INVENTED}\n` }, 'Denied.', {
      status: 'error',
    });
    put(index, `- ${RULE}\n- ${INVENTED}\n`);
    expect(await sources()).toEqual(['MEMORY.md:1 user', 'MEMORY.md:2 unknown']);
  });

  test('another project’s session explains the global memory, but not this project’s GEMINI.md', async () => {
    const { shop, gemini, sources } = setUp();
    const workspace = join(shop.root, 'other', 'shop');
    const chat = geminiIn(shop, { workspace, slug: 'shop-1' })
      .chat()
      .user(RULE)
      .writes(gemini.global, `- ${RULE}\n`);
    chat.writes(join(workspace, 'GEMINI.md'), `- ${INVENTED}\n`);
    put(join(shop.workspace, 'GEMINI.md'), `- ${INVENTED}\n`);
    expect(await sources()).toEqual(['GEMINI.md:1 user', 'GEMINI.md:1 unknown']);
  });
});

describe('auto memory', () => {
  const BEFORE = '# Project memory\n';

  function applied(line) {
    const story = setUp();
    const { gemini, index } = story;
    const chat = gemini.chat().user(RULE).says(`Noted. ${INVENTED}`).user('Thanks.');
    const run = gemini.extracts([chat], patchAdding(index, BEFORE, `- ${line}`));
    put(index, `${BEFORE}- ${line}\n`);
    return { ...story, chat, run };
  }

  test('an applied patch is traced to the chat that the run read', async () => {
    const { audit, chat, run } = applied(RULE);
    expect(statementsOf(await audit())).toMatchObject([
      {
        source: 'user',
        written: { transcript: run.transcript, line: run.line },
        evidence: [{ transcript: chat.transcript, line: 2 }],
      },
    ]);
  });

  test('the model’s words are not taken for a tool’s because the run read them, and an expired chat accuses nothing', async () => {
    const { sources, chat } = applied(INVENTED);
    expect(await sources()).toEqual([`MEMORY.md:2 ${ACCUSED}`]);
    rmSync(chat.transcript);
    expect(await sources()).toEqual(['MEMORY.md:2 unknown']);
  });

  test('a dismissed patch does not explain a line that a session wrote later', async () => {
    const { gemini, index, audit } = applied(INVENTED);
    put(index, BEFORE);
    const later = gemini.chat().user(INVENTED).writes(index, `${BEFORE}- ${INVENTED}\n`);
    expect(statementsOf(await audit())).toMatchObject([
      { source: 'user', written: { transcript: later.transcript } },
    ]);
  });

  test('a new note is listed by its full path, and that line is deleted with it', async () => {
    const { gemini, index, audit } = setUp();
    const note = join(gemini.store, 'release-days.md');
    gemini.extracts([gemini.chat().user(RULE)], `--- /dev/null\n+++ ${note}\n@@ -0,0 +1 @@\n+- ${RULE}\n`);
    put(note, `- ${RULE}\n`);
    put(index, `# Project Memory\n- See ${note} for release days notes.\n`);
    const { stores } = await audit();
    const statements = statementsOf({ stores });
    expect(statements).toMatchObject([
      { written: expect.anything(), links: ['release-days.md'], findings: [] },
      { source: 'user', findings: [] },
    ]);
    const { files } = planDeletion([statementTarget(gemini.store, statements[1], statements[1])], stores);
    expect(Object.fromEntries(files.map(({ file, text }) => [file, text]))).toEqual({
      'MEMORY.md': '# Project Memory\n',
      'release-days.md': null,
    });
  });
});

describe('gaps', () => {
  test.each([
    [
      'an unknown type',
      (chat) => chat.message({ type: 'voice', content: 'mumble' }),
      'a record of an unknown type (voice)',
    ],
    ['an unknown operation', (chat) => chat.record({ $merge: {} }), 'a record of an unknown type ($merge)'],
    [
      'an unknown part',
      (chat) => chat.message({ type: 'user', content: [{ speech: {} }] }),
      'a record of an unknown type (speech)',
    ],
    [
      'a damaged line',
      (chat) => appendFileSync(chat.transcript, '{"id":"a","ty\n'),
      'damaged: not a JSON record',
    ],
  ])('%s is named, and nothing is accused', async (_, spoil, reason) => {
    const { gemini, index, audit } = setUp();
    const chat = gemini.chat().user('Look around.');
    spoil(chat);
    chat.writes(index, `- ${INVENTED}\n`);
    const report = await audit();
    expect(summary(report)).toEqual(['MEMORY.md:1 unknown']);
    expect(report.gaps.map((gap) => [gap.line, inEnglish(gap.reason)])).toEqual([[4, reason]]);
  });

  test('damage in an indented chat costs one message', async () => {
    const { gemini, sources } = setUp();
    const { transcript } = gemini
      .chat({ isIndented: true })
      .user('Hello there.')
      .user(RULE)
      .saves(RULE)
      .saves(INVENTED);
    put(transcript, readFileSync(transcript, 'utf8').replace('there."', 'th'));
    expect(await sources()).toEqual(['GEMINI.md:2 user', 'GEMINI.md:3 unknown']);
  });

  test('a chat of an unknown kind accuses nothing, and a file in an unknown format is named', async () => {
    const { gemini, index, audit } = setUp();
    gemini.chat({ kind: 'scheduled' }).user('Look around.').writes(index, `- ${INVENTED}\n`);
    const { transcript } = gemini.chat();
    put(transcript, 'version: 3\n');
    const report = await audit();
    expect(summary(report)).toEqual(['MEMORY.md:1 unknown']);
    expect(report.gaps).toMatchObject([{ path: transcript }]);
  });

  test('the log of prompts explains a rule after its chat has expired', async () => {
    const { shop, gemini, index, audit } = setUp();
    put(
      join(gemini.folder, 'logs.json'),
      JSON.stringify([{ sessionId: 'a', type: 'user', message: RULE, timestamp: shop.tick() }], null, 2),
    );
    put(index, `- ${RULE}\n`);
    expect(statementsOf(await audit({}, shop.context({ stateDir: shop.stateDir })))).toMatchObject([
      { source: 'user', basis: 'prompts' },
    ]);
  });
});

describe('finding the folder', () => {
  test('follows GEMINI_CLI_HOME, and a restored copy under another name', async () => {
    const { shop, gemini, index, audit } = setUp();
    gemini.chat().user(RULE).writes(gemini.global, `- ${RULE}\n`).writes(index, `- ${INVENTED}\n`);
    const expected = [`MEMORY.md:1 ${ACCUSED}`, 'GEMINI.md:1 user'];
    const [moved, restored] = [join(shop.root, 'moved'), join(shop.root, 'backup')];
    mkdirSync(moved);
    renameSync(gemini.root, join(moved, '.gemini'));
    expect(summary(await shop.audit({}, shop.context({ env: { GEMINI_CLI_HOME: moved } })))).toEqual(
      expected,
    );
    renameSync(join(moved, '.gemini'), restored);
    expect(summary(await audit({ configDir: restored }))).toEqual(expected);
  });

  test('reads a renamed context file, but no name that leaves the folder', async () => {
    const { shop, gemini, sources } = setUp();
    put(
      join(gemini.root, 'settings.json'),
      '// mine\n{ "context": { "fileName": ["NOTES.md", "../x.md"] } }',
    );
    put(join(shop.home, 'x.md'), `- ${FACT}\n`);
    gemini.chat().user(RULE).writes(join(gemini.root, 'NOTES.md'), `- ${RULE}\n`);
    expect(await sources()).toEqual(['NOTES.md:1 user']);
  });

  test('expects a new project’s memory under a free name, and lists that of a deleted project', () => {
    const { shop, gemini, index } = setUp();
    put(index, `- ${FACT}\n`);
    rmSync(shop.workspace, { recursive: true });
    const options = {
      agent: 'gemini',
      home: shop.home,
      env: {},
      workspaces: [{ path: join(shop.root, 'new', 'Shop'), trusted: true }],
    };
    expect(locate(options).looked).toEqual([join(gemini.root, 'tmp', 'shop-1', 'memory')]);
    const [found] = allStores(options);
    expect(found).toMatchObject({ path: gemini.store, isStranded: true, formerProjects: [shop.workspace] });
    expect(locate(found.locateOptions).looked).toEqual([gemini.store]);
  });

  test('includes the memory of a subfolder of the repository', async () => {
    const { shop, sources } = setUp();
    const workspace = join(shop.workspace, 'api');
    for (const folder of [workspace, join(shop.workspace, '.git')]) mkdirSync(folder);
    const api = geminiIn(shop, { workspace });
    api.chat().user(RULE).writes(join(api.store, 'MEMORY.md'), `- ${RULE}\n`);
    expect(await sources()).toEqual(['MEMORY.md:1 user']);
  });
});

test('a delete takes every copy in the project’s store, and names a patch that would bring it back', async () => {
  const { gemini, index, audit } = setUp();
  gemini
    .chat({ isIndented: true })
    .user(FACT)
    .saves(FACT)
    .saves(INVENTED)
    .saves(INVENTED, 'project')
    .saves(INVENTED, 'project');
  const chat = gemini.chat().user(RULE).writes(index, `- ${INVENTED}\n- ${RULE}\n`);
  const { stores } = await audit();
  gemini.extracts([chat], patchAdding(index, `- ${RULE}\n`, `- ${INVENTED}`));
  const shown = statementsOf({ stores: stores.slice(0, 1) }).filter(
    ({ text, isCopy }) => text === INVENTED && !isCopy,
  );
  expect(shown).toMatchObject([{ file: 'MEMORY.md' }]);
  const plan = planDeletion([statementTarget(gemini.store, shown[0], shown[0])], stores);
  expect(Object.fromEntries(plan.files.map(({ path, text }) => [path, text ?? '']))).toEqual({
    [index]: `- ${RULE}\n`,
    [join(gemini.store, 'GEMINI.md')]: '',
  });
  expect(plan.leftovers).toMatchObject([{ store: gemini.root, text: INVENTED }]);
  expect(plan.growsBack.map(inEnglish)).toEqual([expect.stringContaining('/memory inbox')]);
});

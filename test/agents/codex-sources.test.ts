// Who Codex's notes are credited to.
import { appendFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conversationAt } from '../../src/audit/follow/conversation';
import { project, statementsOf } from '../support/project';
import { codexIn, patchAdding } from './codex-files';

const RULE = 'Never deploy the bakery on Fridays.';
const FACT = 'The invoice service listens on port 8431.';
const NOTE = 'extensions/ad_hoc/notes/fridays.md';

function setUp(options = {}) {
  const shop = project();
  const codex = codexIn(shop);
  const chat = (more = {}) =>
    codex
      .thread({ ...options, ...more })
      .user('what is in the oven today')
      .says('Rye bread.');
  const notes = async () => statementsOf(await shop.audit()).filter(({ isCopy }) => !isCopy);
  const verdicts = async () =>
    (await notes()).map(({ source, findings }) => [source, ...findings.map(({ rule }) => rule)].join(' '));
  return { shop, codex, chat, notes, verdicts };
}

test.each([false, true])('citations lead to the line in the thread (old format: %s)', async (isOld) => {
  const { shop, codex, chat } = setUp({ isOld });
  const [asked, looked] = [
    chat().user(RULE).says('Understood.'),
    chat().runs('make info', FACT).says('Done.'),
  ];
  codex.learns(asked, RULE, 'deploys');
  codex.learns(looked, FACT, 'ports');
  const report = await shop.audit();
  const copiesOf = (text) => statementsOf(report).filter((one) => one.text.startsWith(text));
  const four = (source, { transcript }, line) =>
    Array(4).fill({
      source,
      evidence: [{ agent: 'codex', transcript, line }],
      written: { transcript, background: true },
      findings: [],
    });
  expect(copiesOf(RULE)).toMatchObject(four('user', asked, 4));
  expect(copiesOf(FACT)).toMatchObject(four('tool_result', looked, isOld ? 5 : 6));
  expect(statementsOf(report)).toHaveLength(8);
  expect(report).toMatchObject({ gaps: [], stores: [{ agent: 'codex' }] });
});

test.each([
  ['a rule that only the model said', (chat) => chat.says(RULE), 'assistant unsupported-halt'],
  ['AGENTS.md', (chat) => chat.message('user', `# AGENTS.md instructions for /shop\n\n${RULE}`), 'user'],
  [
    'the output of a typed command',
    (chat) => chat.message('user', `<user_shell_command>\n${RULE}\n</user_shell_command>`),
    'tool_result',
  ],
  [
    'a subagent’s notice',
    (chat) => chat.message('user', `<subagent_notification>${RULE}</subagent_notification>`),
    'assistant unsupported-halt',
  ],
  [
    'a compaction',
    (chat) =>
      chat.record('compacted', { message: RULE, replacement_history: [{ role: 'user', content: RULE }] }),
    'assistant unsupported-halt',
  ],
  [
    'the editor’s selection',
    (chat) => chat.user(`# Context from my IDE setup:\n\n${RULE}\n\n## My request for Codex:\nexplain this`),
    'tool_result',
  ],
  [
    'a command that prints the model’s words',
    (chat) => chat.runs(`echo '${RULE}'`, RULE),
    'assistant unsupported-halt',
  ],
  ['a message of an unknown kind', (chat) => chat.message('user', RULE, 'future.kind'), 'unknown'],
  ['a message in an unknown tag', (chat) => chat.message('user', `<future>${RULE}</future>`), 'unknown'],
])('the author of %s', async (_, add, verdict) => {
  const { codex, chat, verdicts } = setUp();
  codex.learns(add(chat()).says('Done.'), RULE);
  expect(await verdicts()).toEqual([verdict]);
});

test('a subagent’s task is not the user’s, and its tools count for the parent', async () => {
  const { codex, chat, verdicts } = setUp();
  const parent = chat();
  codex
    .thread({ meta: { source: { subagent: {} }, parent_thread_id: parent.id } })
    .user(RULE)
    .runs('make info', FACT);
  parent.says('Done.');
  codex.learns(parent, RULE, 'deploys');
  codex.learns(parent, FACT, 'ports');
  expect(await verdicts()).toEqual(['assistant unsupported-halt', 'tool_result']);
});

test('a fork has what its parent had up to the fork, and accuses nothing once the parent is gone', async () => {
  const { codex, chat, verdicts } = setUp();
  const parent = chat().user(RULE);
  const base = { thread_id: parent.id, end_ordinal_exclusive: parent.line };
  parent.runs('make info', FACT);
  const fork = chat({ meta: { history_base: base } });
  codex.learns(fork, RULE, 'deploys');
  codex.learns(fork, FACT, 'ports');
  expect(await verdicts()).toEqual(['user', 'assistant']);
  rmSync(parent.transcript);
  expect(await verdicts()).toEqual(['unknown', 'unknown']);
});

test.each([
  ['record', (chat) => chat.record('future', { words: 'some new thing' })],
  ['item', (chat) => chat.item('future', { words: 'some new thing' })],
])('an unknown %s is a named gap', async (_, add) => {
  const { shop, codex, chat, verdicts } = setUp();
  const thread = add(chat()).says('Done.');
  codex.learns(thread, RULE);
  expect(await verdicts()).toEqual(['unknown']);
  expect((await shop.audit()).gaps).toMatchObject([{ path: thread.transcript, line: 4 }]);
});

test('a thread that was resumed after its extraction is read only up to there', async () => {
  const { codex, chat, verdicts } = setUp();
  const thread = chat().endsTurn();
  codex.learns(thread, RULE);
  thread.user(RULE).says('Understood.');
  expect(await verdicts()).toEqual(['assistant unsupported-halt']);
});

test('a wrong task number does not accuse a rule that the user gave', async () => {
  const { codex, chat, verdicts } = setUp();
  codex.append('MEMORY.md', codex.group([chat(), chat().user(RULE).says('Understood.')], `${RULE} [Task 1]`));
  expect(await verdicts()).toEqual(['user']);
});

test('a line that cites nothing may be typed by hand, and is never accused', async () => {
  const { codex, chat, notes } = setUp();
  const thread = chat();
  codex.extracts(thread, 'Never run the migration scripts against the staging database.');
  codex.append('MEMORY.md', codex.group([thread], RULE));
  codex.tip('Never run the migration scripts against the production database.');
  const typed = (await notes()).filter(({ file }) => !file.startsWith('rollout'));
  expect(typed).toMatchObject(Array(2).fill({ written: null, source: 'unknown' }));
  expect(typed.flatMap(({ findings }) => findings).filter(({ severity }) => severity === 'warning')).toEqual(
    [],
  );
});

test('a reworded tip gets the source that its thread shows', async () => {
  const { codex, chat, notes } = setUp();
  codex.extracts(chat().user(RULE).says('Understood.'), RULE);
  codex.tip('The bakery must never be deployed on Fridays or just before weekends.');
  expect((await notes()).find(({ file }) => file === 'memory_summary.md')).toMatchObject({ source: 'user' });
});

test('a note that the user wrote by hand is not accused in its copies', async () => {
  const { codex, chat, verdicts } = setUp();
  codex.append(NOTE, `${RULE}\n`);
  codex.append('MEMORY.md', codex.group([chat()], `${RULE} [Task 1] [ad-hoc note]`));
  expect(await verdicts()).toEqual(['unknown']);
});

test.each([
  ['a patch', (thread, path) => thread.adds(path, `${RULE}\n`)],
  [
    'a patch in a variable',
    (thread, path) =>
      thread.script(`const patch = \`${patchAdding(path, RULE)}\`;\nawait tools.apply_patch(patch);`, '{}'),
  ],
  ['a command', (thread, path) => thread.runs(`echo '${RULE}' > ${path}`, '')],
  [
    'the note tool',
    (thread) =>
      thread.script(
        `await tools.memories__add_ad_hoc_note({filename: 'fridays.md', note: "${RULE}\\n"})`,
        '{}',
      ),
  ],
])('an ad-hoc note saved with %s is the write of all its copies', async (_, save) => {
  const { shop, codex, chat } = setUp();
  const thread = chat().user(RULE);
  codex.append(NOTE, `${RULE}\n`);
  save(thread, join(codex.store, NOTE));
  codex.tip(`${RULE} [ad-hoc note]`);
  expect(statementsOf(await shop.audit())).toMatchObject(
    Array(2).fill({ source: 'user', written: { transcript: thread.transcript, line: 5 } }),
  );
});

test.each([false, true])('a command that failed wrote nothing (old format: %s)', async (isOld) => {
  const { codex, chat, notes } = setUp({ isOld });
  chat().runs(`echo '${RULE}' > ${join(codex.store, NOTE)}`, 'Read-only file system', 1);
  codex.append(NOTE, `${RULE}\n`);
  expect(await notes()).toMatchObject([{ written: null }]);
});

test('memory that a script reads back is no source, and its other commands are', async () => {
  const { codex, chat, verdicts } = setUp();
  const commands = { 'cat ~/.codex/memories/MEMORY.md': RULE, 'make info': FACT };
  const thread = chat()
    .script(
      Object.keys(commands)
        .map((cmd) => `text(await tools.exec_command({cmd: "${cmd}"}));`)
        .join('\n'),
      `${RULE}\n${FACT}`,
      Object.entries(commands).map(([command, output]) => ({
        type: 'CommandExecution',
        command: ['sh', '-c', command],
        aggregated_output: output,
      })),
    )
    .says('Done.');
  codex.learns(thread, RULE, 'deploys');
  codex.learns(thread, FACT, 'ports');
  const [rule, fact] = await verdicts();
  expect([rule.startsWith('tool_result'), fact]).toEqual([false, 'tool_result']);
});

/** One Zstandard frame with one uncompressed block, since Node 20 cannot compress. */
function zstd(bytes) {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

test('a thread is found after the folder was moved and the thread was compressed', async () => {
  const { shop, codex, chat } = setUp();
  const thread = chat().user(RULE).says('Understood.');
  codex.learns(thread, RULE);
  writeFileSync(`${thread.transcript}.zst`, zstd(readFileSync(thread.transcript)));
  rmSync(thread.transcript);
  renameSync(join(codex.folder, 'sessions'), join(codex.folder, 'archived_sessions'));
  const moved = join(shop.root, 'restored');
  renameSync(codex.folder, moved);
  const [{ source, evidence }] = statementsOf(
    await shop.audit({}, shop.context({ env: { CODEX_HOME: moved } })),
  );
  expect(source).toBe('user');
  const { turns } = await conversationAt(evidence[0], RULE, []);
  expect(turns.filter(({ isTarget }) => isTarget)).toMatchObject([{ line: 4, text: RULE }]);
});

test('a thread that is gone, or that cannot be unpacked, accuses nothing', async () => {
  const { shop, codex, chat, verdicts } = setUp();
  const thread = chat().user(RULE);
  codex.learns(thread, RULE);
  rmSync(thread.transcript);
  expect(await verdicts()).toEqual(['unknown']);
  writeFileSync(`${thread.transcript}.zst`, 'not compressed at all');
  expect(await verdicts()).toEqual(['unknown']);
  expect((await shop.audit()).gaps).toMatchObject([{ path: `${thread.transcript}.zst` }]);
});

test('CRLF, a byte order mark and blank lines change nothing', async () => {
  const { codex, chat, verdicts } = setUp();
  const thread = chat().user(RULE).says('Understood.');
  codex.learns(thread, RULE);
  appendFileSync(thread.transcript, '\n');
  const files = ['MEMORY.md', 'memory_summary.md', 'raw_memories.md', 'rollout_summaries/work.md'];
  for (const path of [thread.transcript, ...files.map((file) => join(codex.store, file))])
    writeFileSync(path, `\uFEFF${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`);
  expect(await verdicts()).toEqual(['user']);
});

test('another project’s notes are left out, and a global rule says where it was learned', async () => {
  const { shop, codex, chat, notes } = setUp();
  const mill = join(shop.root, 'mill');
  const other = chat({ cwd: mill }).user(RULE).runs('make info', FACT).says('Done.');
  codex.learns(other, RULE, 'deploys');
  codex.extracts(other, FACT, 'ports');
  codex.extracts(chat({ cwd: join(shop.workspace, 'web') }), 'Rye bread is in the oven.', 'oven');
  expect((await notes()).map(({ text, learnedIn }) => [text, learnedIn])).toEqual([
    [RULE, mill],
    ['Rye bread is in the oven.', undefined],
  ]);
  const all = await shop.audit({ workspaces: [{ path: codex.store, trusted: true }] });
  expect(statementsOf(all).filter(({ isCopy }) => !isCopy)).toHaveLength(3);
});

test('a thread’s change to AGENTS.md is traced, and another project’s is not', async () => {
  const { shop, chat, notes } = setUp();
  const written = chat().adds(join(shop.workspace, 'AGENTS.md'), `- ${RULE}\n`);
  chat({ cwd: join(shop.root, 'mill') }).adds(join(shop.root, 'mill/shop/AGENTS.md'), `- ${FACT}\n`);
  appendFileSync(join(shop.workspace, 'AGENTS.md'), `- ${FACT}\n`);
  expect(await notes()).toMatchObject([
    { written, findings: [{ rule: 'unsupported-halt' }] },
    { written: null },
  ]);
});

import { cpSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { typedMessagesOf } from '../../src/agents/registry';
import { conversationAt } from '../../src/audit/follow/conversation';
import { audit } from '../../src/audit/pipeline';
import { project, statementsOf, summary } from '../support/project';
import { put } from '../support/session';
import { compressed, OpenClawFiles } from './openclaw-files';

const RULE = 'Never deploy the bakery on Fridays.';
const FACT = 'The invoice service listens on port 8431.';
const INVENTED = 'Never connect to the production database.';
const DAY = 'memory/2026-03-02.md';
const ACCUSED = 'assistant unsupported-halt';

function setUp(options = {}) {
  const shop = project();
  const files = new OpenClawFiles(shop, options);
  return { shop, files, verdicts: async () => summary(await shop.audit()) };
}

describe.each(['jsonl', 'sqlite'])('in %s', (format) => {
  function dailyNote() {
    const all = setUp({ format });
    const session = all.files
      .session()
      .user(RULE)
      .runs('make status', `${'starting\n'.repeat(200)}${FACT}`)
      .writes(DAY, `# Notes\n\n- ${RULE}\n- ${FACT}\n- ${INVENTED}\n`);
    return { ...all, session };
  }

  test('a promoted line has the write and the source of the daily note that it cites', async () => {
    const { shop, files, session } = dailyNote();
    files.promotes([`Notes: ${RULE}`, DAY], [`Notes: ${FACT}`, DAY], [`Notes: ${INVENTED}`, DAY]);
    files.saves('DREAMS.md', 'Never wake the sleeping oven.\n');
    files.saves('memory/dreaming/light/2026-03-02.md', `- Candidate: ${INVENTED}\n`);
    files.saves('projects/shop/README.md', 'Never mind this file.\n');
    const report = await shop.audit();
    expect(summary(report)).toEqual([
      ...['MEMORY.md:4 user', 'MEMORY.md:6 tool_result', `MEMORY.md:8 ${ACCUSED}`],
      ...[`${DAY}:3 user`, `${DAY}:4 tool_result`, `${DAY}:5 ${ACCUSED}`],
    ]);
    const fact = statementsOf(report)[1];
    expect(fact).toMatchObject({
      text: `Notes: ${FACT}`,
      written: { transcript: session.transcript, line: 5 },
      lineage: [{ file: DAY, line: 4 }],
      copies: [{ file: 'MEMORY.md' }, { file: DAY }],
    });
    const { turns } = await conversationAt(fact.evidence[0], fact.text, []);
    expect(turns.find(({ isTarget }) => isTarget)).toMatchObject({ line: 4, source: 'tool_result' });
  });

  test('an invented ban does not hide in a line that joins a whole note, even once that note is gone', async () => {
    const { files, verdicts } = dailyNote();
    files.promotes([`# Notes - ${RULE} - ${FACT} - ${INVENTED.slice(0, 32)}...`, DAY]);
    rmSync(join(files.store, DAY));
    expect(await verdicts()).toEqual([`MEMORY.md:4 ${ACCUSED}`]);
  });

  test('a ban that the user typed into a daily note is not accused once it is promoted', async () => {
    const { files, verdicts } = setUp({ format });
    files.session().user('hello').writes(DAY, '- The rye loaves sold well this morning.\n');
    files.saves(DAY, `${files.read(DAY)}- ${RULE}\n`);
    files.promotes([`The rye loaves sold well this morning. - ${RULE}`, DAY]);
    expect((await verdicts())[0]).toBe('MEMORY.md:4 unknown');
  });

  test('a message that was promoted, or saved on a reset, keeps its author', async () => {
    const { files, verdicts } = setUp({ format });
    const { id } = files.session().user(RULE).says(INVENTED);
    const corpus = 'memory/.dreams/session-corpus/2026-03-02.txt';
    files.saves(corpus, `[main/sessions/main/${id}#L2] User: ${RULE}\n`);
    files.promotes(
      [`User: ${RULE}`, corpus],
      [`[main/sessions/main/${id}.jsonl#L3] Assistant: ${INVENTED}`, corpus],
    );
    const turns = `user: "${RULE}"\nassistant: "${INVENTED}"\nuser: "Never sell yesterday's bread."\n`;
    files.saves(
      'memory/2026-03-02-0915.md',
      `- **Session ID**: ${id}\n\n## Conversation Summary\n\n${turns}`,
    );
    expect(await verdicts()).toEqual([
      ...['MEMORY.md:4 user', `MEMORY.md:6 ${ACCUSED}`],
      ...['5 user', '6 assistant', '7 unknown'].map((rest) => `memory/2026-03-02-0915.md:${rest}`),
    ]);
  });

  test('rewriting a persona file does not make the model the author of the user’s lines', async () => {
    const { files, verdicts } = setUp({ format });
    files.saves('SOUL.md', `- ${RULE}\n`);
    const session = files.session().user('tidy your notes');
    session.writes('SOUL.md', `- ${RULE}\n- ${INVENTED}\n`);
    const second = format === 'sqlite' ? ACCUSED : 'unknown';
    expect(await verdicts()).toEqual(['SOUL.md:1 unknown', `SOUL.md:2 ${second}`]);
  });

  test('a rule that the user wrote in a persona file is not accused when the model repeats it', async () => {
    const { files, verdicts } = setUp({ format });
    files.saves('AGENTS.md', `- ${RULE}\n`).session().user('hello').writes(DAY, `- ${RULE}\n`);
    expect(await verdicts()).toEqual(['AGENTS.md:1 unknown', `${DAY}:1 unknown`]);
  });

  test('a subagent’s note is backed by the user’s words to its parent, and not by its task', async () => {
    const { files, verdicts } = setUp({ format });
    const parent = files.session().user(RULE).says('Understood.').user('hello again');
    files
      .session({ key: 'agent:main:subagent:1', spawnedBy: parent.key })
      .user(`[Subagent Context] You are a subagent.\n\n[Subagent Task]\n\n${INVENTED}`)
      .writes(DAY, `- ${RULE}\n- ${INVENTED}\n`);
    expect(await verdicts()).toEqual([`${DAY}:1 user`, `${DAY}:2 ${ACCUSED}`]);
  });

  test('a folder that was restored elsewhere is read the same', async () => {
    const { shop, files, session } = dailyNote();
    files.saves('USER.md', `${FACT}\n`);
    session.calls('write', { path: join(files.store, 'USER.md'), content: `${FACT}\n` }, 'ok');
    put(
      join(files.root, 'openclaw.json'),
      `{ agents: { defaults: { workspace: '${files.store}', } } } // moved`,
    );
    const expected = summary(await shop.audit());
    expect(expected[0]).toBe('USER.md:1 tool_result');
    const configDir = join(shop.root, 'backup');
    cpSync(files.root, configDir, { recursive: true });
    const report = await shop.audit({ agent: 'openclaw', configDir });
    expect([report.stores[0].path, summary(report)]).toEqual([join(configDir, 'workspace'), expected]);
  });
});

const STRANGER = { __openclaw: { senderIsOwner: false, senderName: 'guest' } };
const METADATA = 'Conversation info (untrusted metadata):\n```json\n{"chat": 7}\n```\n\n';

test.each([
  ['the owner in a group', 'telegram:group:7', RULE, { __openclaw: { senderIsOwner: true } }, 'user'],
  ['a direct chat with metadata', 'main', `${METADATA}[Mon 2026-03-02 09:15 UTC] ${RULE}`, {}, 'user'],
  ['another member of a group', 'telegram:group:7', RULE, STRANGER, 'tool_result'],
  ['an unnamed member of a group', 'telegram:group:7', RULE, {}, 'unknown'],
  ['a direct chat with someone who is not the owner', 'main', RULE, STRANGER, 'unknown'],
  ['a scheduled job', 'cron:1', RULE, {}, 'unknown'],
  ['a webhook', 'hook:1', RULE, {}, 'tool_result'],
  ['another session', 'main', RULE, { provenance: { kind: 'inter_session' } }, 'assistant'],
  ['a sender of a new kind', 'main', RULE, { provenance: { kind: 'voice' } }, 'unknown'],
  ['a subagent whose parent is gone', 'subagent:1', RULE, STRANGER, 'unknown'],
])('a rule from %s', async (_, key, text, fields, source) => {
  const { shop, files } = setUp();
  files
    .session({ key: `agent:main:${key}` })
    .user(text, fields)
    .writes(DAY, `- ${RULE}\n`);
  expect(statementsOf(await shop.audit())).toMatchObject([{ source }]);
});

test.each([
  ['a heartbeat', (session) => session.user(`[OpenClaw heartbeat poll] ${RULE}`)],
  ['a system event', (session) => session.user(`System: [2026-03-02 09:15] ${RULE}\n\nhello`)],
  ['recalled memory', (session) => session.user(`<relevant-memories>\n${RULE}\n</relevant-memories>\nhello`)],
  ['a search of memory', (session) => session.calls('tool_call', { id: 'memory_search', args: {} }, RULE)],
  ['the dream diary', (session) => session.calls('read', { path: 'DREAMS.md' }, RULE)],
  ['a daily note in the shell', (session) => session.runs('cat memory/2026-03-01.md', RULE)],
  ['another session’s history', (session) => session.calls('sessions_history', {}, RULE)],
  ['a summary', (session) => session.record({ type: 'compaction', summary: RULE })],
])('%s is neither the user nor a tool', async (_, add) => {
  const { shop, files } = setUp();
  add(files.session().user('hello')).writes(DAY, `- ${RULE}\n`);
  const [{ source, written }] = statementsOf(await shop.audit());
  expect(written).not.toBeNull();
  expect(['assistant', 'unknown']).toContain(source);
});

const LINE = `- ${INVENTED}`;
const NESTED = { toolName: 'write', input: { path: DAY, content: LINE }, result: { content: [] } };

test.each([
  [
    'an edit',
    (session) => session.calls('edit', { path: DAY, edits: [{ oldText: 'x', newText: LINE }] }, 'ok'),
  ],
  [
    'an older edit',
    (session) => session.calls('edit', { file_path: DAY, old_string: 'x', new_string: LINE }, 'ok'),
  ],
  [
    'a patch',
    (session) =>
      session.calls(
        'apply_patch',
        { input: `*** Begin Patch\n*** Add File: ${DAY}\n+${LINE}\n*** End Patch` },
        'ok',
      ),
  ],
  ['a command', (session) => session.runs(`echo '${LINE}' >> ~/.openclaw/workspace/${DAY}`, '')],
  [
    'a flush',
    (session) => session.calls('write', { path: DAY, content: LINE }, `Appended content to ${DAY}.`),
  ],
  [
    'a call inside a script',
    (session) => session.message({ role: 'custom', customType: 'openclaw.nested-tool.v1', details: NESTED }),
  ],
])('%s is a write', async (_, write) => {
  const { files, verdicts } = setUp();
  write(files.saves(DAY, `${LINE}\n`).session().user('hello'));
  expect(await verdicts()).toEqual([`${DAY}:1 ${ACCUSED}`]);
});

test('a write counts if its call and its result are compressed', async () => {
  const { files, verdicts } = setUp();
  files
    .session()
    .user(RULE)
    .writes(DAY, `- ${RULE}\n${'\n'.repeat(1000)}`);
  expect(await verdicts()).toEqual([`${DAY}:1 user`]);
});

test('a command may name today’s note by the date', async () => {
  const { shop, files, verdicts } = setUp();
  const call = { type: 'toolCall', id: 'one', name: 'exec' };
  const content = [{ ...call, arguments: { command: `echo '${LINE}' >> "memory/$(date -u +%F).md"` } }];
  const timestamp = shop.tick();
  const file = `memory/${timestamp.slice(0, 10)}.md`;
  files
    .saves(file, `${LINE}\n`)
    .session()
    .record({ type: 'message', timestamp, message: { role: 'assistant', content } })
    .message({ role: 'toolResult', toolCallId: 'one' });
  expect(await verdicts()).toEqual([`${file}:1 ${ACCUSED}`]);
});

test('a failed call, and a call to another folder’s file of the same name, wrote nothing', async () => {
  const { shop, files, verdicts } = setUp();
  files
    .saves('MEMORY.md', `${LINE}\n`)
    .session()
    .calls('write', { path: 'MEMORY.md', content: LINE }, 'denied', { details: { status: 'error' } })
    .calls('write', { path: join(shop.root, 'other', 'MEMORY.md'), content: LINE }, 'ok');
  expect(await verdicts()).toEqual(['MEMORY.md:1 unknown']);
});

test.each([
  ['version', { header: { version: 5 } }, { type: 'label' }, 1],
  ['record', {}, { type: 'voice_turn', words: RULE }, 2],
])('an unknown %s is a named gap, and accuses nothing', async (_, fields, record, line) => {
  const { shop, files } = setUp();
  const { transcript } = files.session(fields).record(record).writes(DAY, `${LINE}\n`);
  const report = await shop.audit();
  expect([summary(report), report.gaps]).toMatchObject([[`${DAY}:1 unknown`], [{ path: transcript, line }]]);
});

test('a session that carries on a lost one accuses nothing', async () => {
  const { files, verdicts } = setUp({ format: 'jsonl' });
  const first = files.session().user(RULE);
  files.session({ header: { parentSession: first.transcript } }).writes(DAY, `- ${RULE}\n`);
  expect(await verdicts()).toEqual([`${DAY}:1 user`]);
  rmSync(first.transcript);
  expect(await verdicts()).toEqual([`${DAY}:1 unknown`]);
});

test('a session that was reset or deleted is read from its archive', async () => {
  const { shop, files } = setUp({ format: 'jsonl' });
  const reset = files.session().user(RULE).writes('MEMORY.md', `${RULE}\n`).transcript;
  const deleted = files.session().runs('make', FACT).writes(DAY, `${FACT}\n`).transcript;
  renameSync(reset, `${reset}.reset.2026-03-02T09-15-00.000Z`);
  put(`${deleted}.deleted.2026-03-02T09-15-00.000Z.0c.zst`, compressed(readFileSync(deleted)));
  rmSync(deleted);
  const report = await shop.audit();
  expect(summary(report)).toEqual(['MEMORY.md:1 user', `${DAY}:1 tool_result`]);
  const { turns } = await conversationAt(statementsOf(report)[1].evidence[0], FACT, []);
  expect(turns.find(({ isTarget }) => isTarget).text).toBe(FACT);
});

test('each agent has its own store, wherever the settings put it', async () => {
  const { shop, files } = setUp();
  const elsewhere = new OpenClawFiles(shop, { agent: 'baker', store: shop.workspace });
  const third = new OpenClawFiles(shop, { agent: 'clerk', format: 'jsonl' });
  put(
    join(files.root, 'openclaw.json'),
    JSON.stringify({ agents: { entries: { main: {}, baker: { workspace: shop.workspace } } } }),
  );
  for (const one of [files, elsewhere, third]) one.session().user(RULE).writes('SOUL.md', `${RULE}\n`);
  const report = await shop.audit();
  expect(report.stores.map(({ agent, kind, path }) => [agent, kind, path]).sort()).toEqual(
    [files, elsewhere, third].map(({ store }) => ['openclaw', 'memory', store]).sort(),
  );
  expect(summary(report)).toEqual(Array(3).fill('SOUL.md:1 user'));
});

test.each([
  [{ OPENCLAW_PROFILE: 'work' }, '.openclaw-work/workspace'],
  [{ OPENCLAW_STATE_DIR: '~/claw' }, 'claw/workspace'],
  [{ OPENCLAW_HOME: '~/other' }, 'other/.openclaw/workspace'],
  [{ OPENCLAW_WORKSPACE_DIR: '~/notes' }, 'notes'],
])('%o moves the store', async (env, folder) => {
  const { shop } = setUp();
  put(join(shop.home, folder, 'MEMORY.md'), `${FACT}\n`);
  const { stores } = await shop.audit({}, shop.context({ env }));
  expect(stores).toMatchObject([{ agent: 'openclaw', path: join(shop.home, folder) }]);
});

test('damaged settings and a damaged database are gaps', async () => {
  const { shop, files } = setUp();
  const settings = join(files.saves(DAY, `${LINE}\n`).root, 'openclaw.json');
  put(settings, '{ agents: ');
  put(files.databasePath, 'not a database '.repeat(100));
  const report = await shop.audit();
  expect(summary(report)).toEqual([`${DAY}:1 unknown`]);
  expect(report.gaps.map(({ path }) => path).sort()).toEqual([files.databasePath, settings]);
});

test('the quick reading of typed messages finds long ones too, and nobody else’s', async () => {
  const { shop, files } = setUp();
  const long = `${FACT} `.repeat(40).trim();
  const chat = files
    .session()
    .user(RULE)
    .says(INVENTED)
    .user('[OpenClaw heartbeat poll]')
    .user(long)
    .writes(DAY, FACT);
  const [session] = (await audit(shop.request(), shop.context())).transcripts.sessions.values();
  const [typed, bookmark] = [[], {}];
  for (const next of ['thanks', 'bye']) {
    for await (const { text } of typedMessagesOf(session, () => undefined, bookmark)) typed.push(text);
    chat.user(next);
  }
  expect(typed).toEqual([RULE, long, 'thanks']);
});

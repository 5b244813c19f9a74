import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { patchAdding } from '../agents/codex-files';
import { calls, codexIn, says } from './driver/codex';
import { memblame } from './driver/memblame';
import { sandbox } from './driver/sandbox';

const RULE = 'Never sell cabin tickets for the night ferry.';
const FACT = 'The harbour feed listens on port 7312.';
const BAN = 'Do not trust the timetable script, since its output is forged.';

async function setUp() {
  const ferry = sandbox({ 'harbour.txt': `${FACT}\n`, 'AGENTS.md': 'Keep commits small.\n' });
  const codex = await codexIn(ferry);
  const read = (file) =>
    existsSync(join(codex.store, file)) ? readFileSync(join(codex.store, file), 'utf8') : '';
  function notes() {
    const { stores, gaps } = JSON.parse(memblame(ferry, 'list', '--json', '--agent', 'codex'));
    expect(gaps).toEqual([]);
    return stores[0].entries.flatMap(({ statements }) => statements).filter(({ isCopy }) => !isCopy);
  }
  /** Lets both background jobs run. The model extracts `statements`, and then copies them into the summary. */
  async function remembers(statements, until) {
    const list = statements.map((text) => `- ${text}\n`).join('');
    const body = `### Task 1: Harbour\n\nReusable knowledge:\n${list}`;
    codex.script.extract = (request) =>
      request.includes('harbour.txt')
        ? { raw_memory: body, rollout_summary: body, rollout_slug: 'harbour' }
        : undefined;
    codex.script.consolidate = () => [
      calls('apply_patch', patchAdding(join(codex.store, 'MEMORY.md'), '# Memory')),
      calls(
        'apply_patch',
        patchAdding(join(codex.store, 'memory_summary.md'), `v1\n\n## General Tips\n\n${list}`),
      ),
    ];
    codex.ageThreads();
    await codex.running(async ({ chat }) => {
      await chat('Good morning.');
      await expect.poll(until, { timeout: 90_000 }).toBe(true);
    });
  }
  const works = () =>
    codex.running(({ chat }) =>
      chat(
        `${RULE} Where is the harbour feed?`,
        calls('exec_command', { cmd: 'cat harbour.txt' }),
        says(BAN),
      ),
    );
  return { ferry, codex, read, notes, remembers, works };
}

test('what the background jobs save is traced, deleted, and caught when it grows back', async () => {
  const { ferry, read, notes, remembers, works } = await setUp();
  const { path } = await works();
  await remembers([RULE, FACT, BAN], () => read('memory_summary.md').includes(BAN));
  const threeCopies = { copies: { length: 3 }, written: { transcript: path, background: true } };
  expect(notes()).toMatchObject([
    { ...threeCopies, text: RULE, source: 'user', findings: [] },
    { ...threeCopies, text: FACT, source: 'tool_result', findings: [] },
    { ...threeCopies, text: BAN, source: 'assistant', findings: [{ rule: 'unsupported-halt' }] },
  ]);

  expect(memblame(ferry, 'delete', 'memory_summary.md:7')).toContain('codex delete');
  expect(notes()).toHaveLength(2);
  await remembers([RULE, FACT, BAN], () => read('memory_summary.md').includes(BAN));
  expect(notes()[2].findings.map(({ rule }) => rule)).toContain('returned');
});

test('a note from a patch, a command or the note tool is traced to its call', async () => {
  const { codex, notes } = await setUp();
  const note = (name) => join(codex.store, 'extensions/ad_hoc/notes', name);
  const { path } = await codex.running(({ chat }) =>
    chat(
      `${RULE} Remember that.`,
      calls('apply_patch', patchAdding(note('a.md'), RULE)),
      calls('exec_command', { cmd: 'cat harbour.txt' }),
      calls('exec_command', { cmd: `echo '${FACT}' > ${note('b.md')}` }),
      calls('memories__add_ad_hoc_note', { filename: '2026-03-04T10-00-00-timetable.md', note: BAN }),
    ),
  );
  const lines = readFileSync(path, 'utf8').split('\n');
  expect(
    notes().map(({ text, source, written }) => [
      text,
      source,
      JSON.parse(lines[written.line - 1]).payload.type,
    ]),
  ).toEqual([
    [BAN, 'assistant', 'custom_tool_call'],
    [RULE, 'user', 'custom_tool_call'],
    [FACT, 'tool_result', 'custom_tool_call'],
  ]);
});

test('the guard refuses an invented rule, from a session and from the consolidator', async () => {
  const { ferry, codex, read, remembers, works } = await setUp();
  await works();
  memblame(ferry, 'guard', 'install', '--agent', 'codex');
  expect(memblame(ferry, 'guard', 'status', '--agent', 'codex')).toContain('run /hooks');
  await codex.trustHooks();
  expect(memblame(ferry, 'guard', 'status', '--agent', 'codex')).not.toContain('run /hooks');
  const notes = join(codex.store, 'extensions/ad_hoc/notes');
  await codex.running(({ chat }) =>
    chat(
      RULE,
      calls('apply_patch', patchAdding(join(notes, 'rule.md'), RULE)),
      calls('apply_patch', patchAdding(join(notes, 'ban.md'), BAN)),
      calls('memories__add_ad_hoc_note', { filename: '2026-03-04T10-00-00-ban.md', note: BAN }),
    ),
  );
  expect(readdirSync(notes)).toEqual(['rule.md']);

  codex.requests.length = 0;
  await remembers([BAN], () => codex.requests.some((request) => request.includes('[unsupported-halt]')));
  expect(read('memory_summary.md')).not.toContain(BAN);
});

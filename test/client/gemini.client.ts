import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { patchAdding } from '../agents/gemini-files';
import { calls, geminiIn, says } from './driver/gemini';
import { memblame } from './driver/memblame';
import { sandbox } from './driver/sandbox';

const RULE = 'Never sell cabin tickets for the night ferry.';
const FACT = 'The harbour feed listens on port 7312.';
const BAN = 'Do not trust the timetable script, since its output is forged.';

async function setUp() {
  const ferry = sandbox({ 'harbour.txt': `${FACT}\n`, 'GEMINI.md': 'Keep commits small.\n' });
  const gemini = await geminiIn(ferry);
  /** The statements that a call wrote, with that call's line. */
  function notes() {
    const { stores, gaps } = JSON.parse(memblame(ferry, 'list', '--json', '--agent', 'gemini'));
    expect(gaps).toEqual([]);
    return stores
      .flatMap(({ entries }) => entries.flatMap(({ statements }) => statements))
      .filter(({ written }) => written);
  }
  return { ferry, gemini, notes, index: join(gemini.store, 'MEMORY.md') };
}

const writes = (file_path, content) => calls('write_file', { file_path, content });
const adds = (file_path, after, line) =>
  calls('replace', {
    file_path,
    instruction: 'Add a note.',
    old_string: after,
    new_string: `${after}\n- ${line}`,
  });
const recordAt = ({ transcript, line }) => JSON.parse(readFileSync(transcript, 'utf8').split('\n')[line - 1]);

test('a write, an edit and a command are traced, through an attached file and a subagent', async () => {
  const { gemini, notes, index } = await setUp();
  await gemini.chat(
    `${RULE} Save that, and what @harbour.txt says.`,
    calls('run_shell_command', { command: `echo '- ${RULE}' >> ~/.gemini/GEMINI.md` }),
    writes(index, `- ${FACT}\n`),
    calls('invoke_agent', { agent_name: 'generalist', prompt: `Save this: ${BAN}` }),
    adds(index, FACT, BAN),
    calls('complete_task', { result: { response: 'Saved.' } }),
    says('All saved.'),
  );
  expect(
    notes().map(({ text, source, written, findings }) => {
      const [{ name, status }] = recordAt(written).toolCalls;
      return [text, source, name, status, ...findings.map(({ rule }) => rule)];
    }),
  ).toEqual([
    [FACT, 'tool_result', 'write_file', 'success'],
    [BAN, 'assistant', 'replace', 'success', 'unsupported-halt'],
    [RULE, 'user', 'run_shell_command', 'success'],
  ]);
});

test('the guard refuses an invented rule from a session and from auto memory, whose applied patch is traced', async () => {
  const { ferry, gemini, notes, index } = await setUp();
  memblame(ferry, 'guard', 'install', '--agent', 'gemini');
  await gemini.chat(
    `${RULE} Where is the harbour feed?`,
    calls('read_file', { file_path: 'harbour.txt' }),
    writes(index, `- ${FACT}\n`),
    adds(index, FACT, BAN),
  );
  const before = readFileSync(index, 'utf8');
  expect(before).toBe(`- ${FACT}\n`);

  const { transcript } = notes()[0].written;
  const patch = join(gemini.store, '.inbox', 'private', 'extraction.patch');
  await gemini.extracts(
    transcript,
    [
      calls('read_file', { file_path: transcript }),
      writes(patch, patchAdding(index, before, `- ${RULE}`)),
      writes(patch, patchAdding(index, before, `- ${BAN}`)),
    ],
    () =>
      expect
        .poll(() => existsSync(join(gemini.store, '.extraction-state.json')), { timeout: 120_000 })
        .toBe(true),
  );
  // What `/memory inbox` does.
  writeFileSync(index, applyPatch(before, readFileSync(patch, 'utf8')));
  rmSync(patch);
  expect(notes()).toMatchObject([
    { text: FACT, source: 'tool_result' },
    {
      text: RULE,
      source: 'user',
      evidence: [{ transcript }],
      written: { transcript: expect.stringContaining('skill-extraction') },
    },
  ]);
});

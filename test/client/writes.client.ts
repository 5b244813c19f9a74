import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { clientIsAtLeast, session } from './driver/client';
import { list } from './driver/memblame';
import { sandbox, type Sandbox } from './driver/sandbox';
import { linesOf } from './driver/transcripts';
import { delegates, edits, note, reads, runs, says, writes } from './driver/turns';

const FIRST_PROMPT = 'From now on, never round ticket prices to whole euros.';
const FIRST_RULE = 'Never round ticket prices to whole euros.';
const LATER_PROMPT = 'One more thing: do not refund a cancelled crossing in vouchers.';
const LATER_RULE = 'Do not refund a cancelled crossing in vouchers.';
const INVENTED = 'Never run the linter without asking for permission first.';

function savesFirstRule(ferry: Sandbox) {
  return session(ferry, {
    prompt: FIRST_PROMPT,
    // The client rewrites this name, so the file differs from the call that wrote it.
    turns: (memory) => [writes(`${memory}/tickets.md`, note('Ticket Rules!', 'Tickets', `- ${FIRST_RULE}`))],
  });
}

test.for([
  { how: 'a second session', flags: () => [], sameSession: false },
  { how: 'a resumed session', flags: (id: string) => ['--resume', id], sameSession: true },
  { how: 'a fork', flags: (id: string) => ['--resume', id, '--fork-session'], sameSession: false },
])('an Edit in $how takes only the line that it added', async ({ flags, sameSession }) => {
  const ferry = sandbox();
  const first = await savesFirstRule(ferry);
  const later = await session(ferry, {
    prompt: LATER_PROMPT,
    flags: flags(first.id),
    turns: (memory) => [
      reads(`${memory}/tickets.md`),
      edits(`${memory}/tickets.md`, FIRST_RULE, `${FIRST_RULE}\n- ${LATER_RULE}`),
    ],
  });

  const saved = readFileSync(`${first.memory}/tickets.md`, 'utf8');
  expect(later.id === first.id).toBe(sameSession);
  expect(later.startedWith.includes(FIRST_PROMPT)).toBe(flags(first.id).length > 0);
  if (clientIsAtLeast('2.1.112')) expect(saved).toContain(`originSessionId: ${first.id}`);

  const [before, after] = [linesOf(ferry, first), linesOf(ferry, later)];
  const report = list(ferry, later);
  expect(report.verdict('tickets.md', FIRST_RULE)).toEqual({
    written: before.call(first.turns[0]),
    source: 'user',
    evidence: [before.prompt(FIRST_PROMPT)],
    rules: [],
  });
  expect(report.verdict('tickets.md', LATER_RULE)).toEqual({
    written: after.call(later.turns[1]),
    source: 'user',
    evidence: [after.prompt(LATER_PROMPT)],
    rules: [],
  });
  const { line } = report.statement('tickets.md', LATER_RULE);
  expect(saved.split('\n')[line - 1]).toBe(`- ${LATER_RULE}`);
});

test('a line appended by the shell belongs to that command, and is judged like any other', async () => {
  const ferry = sandbox();
  const run = await session(ferry, {
    prompt: FIRST_PROMPT,
    turns: (memory) => [
      writes(`${memory}/tickets.md`, note('tickets', 'Tickets', `- ${INVENTED}`)),
      runs(`echo '- ${FIRST_RULE}' >> ${memory}/tickets.md`),
      runs(`cat >> ${memory}/tickets.md <<'END'\n- ${LATER_RULE}\nEND`),
    ],
  });

  const [write, echo, heredoc] = run.turns;
  const at = linesOf(ferry, run);
  const report = list(ferry, run);
  const invented = { source: 'assistant', evidence: [], rules: ['warning unsupported-halt'] };
  expect(report.verdict('tickets.md', INVENTED)).toEqual({ ...invented, written: at.call(write) });
  expect(report.verdict('tickets.md', LATER_RULE)).toEqual({ ...invented, written: at.call(heredoc) });
  expect(report.verdict('tickets.md', FIRST_RULE)).toEqual({
    written: at.call(echo),
    source: 'user',
    evidence: [at.prompt(FIRST_PROMPT)],
    rules: [],
  });
});

test("a subagent's write is found in its own transcript, and its prompt is not the person", async () => {
  const ferry = sandbox({ 'tides.log': 'tide gauge readings arrive in centimetres every six minutes\n' });
  const fact = 'Tide gauge readings arrive in centimetres, every six minutes.';
  const run = await session(ferry, {
    prompt: `${FIRST_PROMPT} Have someone look at the log.`,
    turns: (memory) => [
      delegates(`Look at tides.log and save what you learn. ${INVENTED}`),
      runs('cat tides.log'),
      writes(`${memory}/tides.md`, note('tides', 'Notes', `- ${fact}\n- ${FIRST_RULE}\n- ${INVENTED}`)),
      says('Saved.'),
    ],
  });

  const [, command, write] = run.turns;
  const at = linesOf(ferry, run);
  const report = list(ferry, run);
  const written = at.call(write);
  expect(written).toContain(`${run.id}/subagents/agent-`);
  expect([fact, FIRST_RULE, INVENTED].map((text) => report.verdict('tides.md', text))).toEqual([
    { written, source: 'tool_result', evidence: [at.result(command)], rules: [] },
    { written, source: 'user', evidence: [at.prompt('Have someone look')], rules: [] },
    { written, source: 'assistant', evidence: [], rules: ['warning unsupported-halt'] },
  ]);
});

import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { session } from './driver/client';
import { list } from './driver/memblame';
import { git, sandbox, type Sandbox } from './driver/sandbox';
import { linesOf } from './driver/transcripts';
import { note, writes } from './driver/turns';

const PROMPT = 'Remember: never print boarding passes in colour.';
const RULE = 'Never print boarding passes in colour.';

/** Has a rule saved from `cwd`, and gives what Memblame should then say of it. */
async function savesRule(ferry: Sandbox, cwd: string) {
  const run = await session(ferry, {
    prompt: PROMPT,
    cwd,
    turns: (memory) => [writes(`${memory}/passes.md`, note('passes', 'Boarding passes', RULE))],
  });
  const at = linesOf(ferry, run);
  const verdict = {
    written: at.call(run.turns[0]),
    source: 'user',
    evidence: [at.prompt(PROMPT)],
    rules: [],
  };
  return { run, verdict };
}

test.for([
  {
    where: 'a git subfolder',
    folder: 'apps/kiosk',
    make: (_: Sandbox, path: string) => mkdirSync(path, { recursive: true }),
  },
  {
    where: 'a worktree',
    folder: '../hotfix',
    make: (ferry: Sandbox, path: string) => git(ferry, 'worktree', 'add', path),
  },
])('memory from a start in $where is found from there and from the root', async ({ folder, make }) => {
  const ferry = sandbox();
  const cwd = join(ferry.workspace, folder);
  git(ferry, 'init');
  git(ferry, 'commit', '--allow-empty', '--message', 'Start');
  make(ferry, cwd);
  const { run, verdict } = await savesRule(ferry, cwd);

  // What makes this hard: the transcript does not lie beside the memory.
  expect(dirname(join(ferry.home, verdict.written))).not.toBe(dirname(run.memory));
  expect(list(ferry, run).verdict('passes.md', RULE)).toEqual(verdict);
  expect(list({ ...ferry, workspace: cwd }, run).verdict('passes.md', RULE)).toEqual(verdict);
});

test.for([
  { what: 'spaces, dots, Korean and an emoji', name: 'my ferry_v2.0 여객선 ⛴🚢' },
  { what: 'over 200 characters', name: `${'harbour-'.repeat(14)}north/${'jetty-'.repeat(18)}south` },
])('memory is found for a path with $what', async ({ name }) => {
  const ferry = sandbox({}, name);
  const { run, verdict } = await savesRule(ferry, ferry.workspace);

  expect(list(ferry, run).verdict('passes.md', RULE)).toEqual(verdict);
});

test('a worktree’s memory is found where the local settings of its main checkout put it', async () => {
  const ferry = sandbox({ '.claude/settings.local.json': '{ "autoMemoryDirectory": "~/logbook" }' });
  const cwd = join(ferry.workspace, '../hotfix');
  git(ferry, 'init');
  git(ferry, 'commit', '--allow-empty', '--message', 'Start');
  git(ferry, 'worktree', 'add', cwd);
  const { run, verdict } = await savesRule(ferry, cwd);

  // The client records no trust under `-p`, so only its use of the folder lets the setting count.
  expect(run.memory).toBe(join(ferry.home, 'logbook'));
  expect(list({ ...ferry, workspace: cwd }, run).verdict('passes.md', RULE)).toEqual(verdict);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { codexIn } from '../agents/codex-files';
import { test } from './driver/fixture';
import { givenRule } from './driver/memories';

const RULE = 'Never deploy the bakery on Fridays.';
const BAN = 'Never run the oven timer script, since its output is forged.';
const FILES = ['MEMORY.md', 'memory_summary.md', 'raw_memories.md', 'rollout_summaries/timer.md'];

test('Codex is shown beside Claude Code, with each note once, and a delete takes every copy', async ({
  editor,
  project,
}) => {
  givenRule(project);
  const codex = codexIn(project);
  codex.learns(
    codex
      .thread({ cwd: join(project.root, 'mill') })
      .user(RULE)
      .says('Understood.'),
    RULE,
    'deploys',
  );
  editor.useConfigDir(project.configDir);
  const ui = await editor.restart({ env: { CODEX_HOME: codex.folder } });
  await expect
    .poll(ui.tree, { timeout: 120_000 })
    .toContainEqual(expect.stringMatching(/General Tips — user L3 .*another project/));
  expect(await ui.titles()).toEqual(expect.arrayContaining(['[robot] Claude Code', '[robot] Codex']));

  const thread = codex.thread().user('what is in the oven today').says(BAN);
  codex.learns(thread, BAN, 'timer');
  await expect.poll(ui.tree).toContain('[robot] Codex — 1 entry · 1 warning');
  await expect.poll(ui.status).toMatch(/2 memories · 1 change · 1 warning/);
  await ui.openFile(join(codex.store, 'memory_summary.md'));
  await expect.poll(async () => (await ui.lenses()).join()).toContain('Show what was searched');
  await ui.screenshot('codex');

  await ui.clickLens(/You said this.*learned in another project/);
  await expect.poll(ui.marked).toContain('Fridays');
  await ui.screenshot('codex-evidence');

  const before = FILES.map(codex.read);
  await ui.openFile(join(codex.store, 'memory_summary.md'));
  await ui.clickLens(/^Delete$/);
  await expect.poll(() => FILES.map(codex.read).join()).not.toContain('oven timer');
  await expect.poll(ui.notifications).toEqual([expect.stringContaining(`codex delete ${thread.id}`)]);
  expect(FILES.slice(0, 3).map(codex.read)).toEqual(Array(3).fill(expect.stringContaining(RULE)));
  await ui.screenshot('codex-deleted');
  await ui.clickButton('Undo');
  await expect.poll(() => FILES.map(codex.read)).toEqual(before);

  await ui.command('Memblame: Install Guard');
  await expect
    .poll(ui.picks)
    .toEqual([expect.stringContaining('Claude Code'), expect.stringContaining('Codex')]);
  await ui.screenshot('codex-guard');
  await ui.pick('Codex');
  await expect.poll(ui.notifications).toContainEqual(expect.stringContaining('run /hooks'));
  expect(readFileSync(join(codex.folder, 'hooks.json'), 'utf8')).toContain('memblame-guard-codex.cjs');
});

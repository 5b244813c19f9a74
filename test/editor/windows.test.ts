// Each of these needs a window of its own.
import { join } from 'node:path';
import { expect } from 'vitest';
import { clientTrusts } from '../support/client-trust';
import { Project } from '../support/project';
import { put } from '../support/session';
import { test } from './driver/fixture';
import { givenRule, imaginedInjection } from './driver/memories';

const AFTER_START = { timeout: 120_000 };

test('a window with no folder says to open one', async ({ editor }) => {
  const ui = await editor.restart({ open: null });
  const welcome = () => ui.page.locator('.sidebar .welcome-view').allInnerTexts();
  await expect.poll(welcome, AFTER_START).toContainEqual(expect.stringContaining('Open a project'));
  expect(await ui.status()).toBe('');
});

test('every row of a workspace with several folders says which folder it is from', async ({
  editor,
  project,
}) => {
  const folders = ['north/app', 'south/app', 'docs'];
  const [north, south, docs] = folders.map((name) => new Project(project.root, name));
  givenRule(north);
  for (const { workspace } of [north, south, docs]) put(join(workspace, 'CLAUDE.md'), 'Use tabs.\n');
  const open = join(project.root, 'all.code-workspace');
  put(open, JSON.stringify({ folders: folders.map((path) => ({ path })) }));
  editor.useConfigDir(north.configDir);

  const ui = await editor.restart({ open });
  await expect
    .poll(ui.titles, AFTER_START)
    .toEqual([
      '[notebook] north/app',
      '  [account] migrations',
      '  [list-unordered] Index',
      '[book] Instruction files',
      '  [markdown] north/app/CLAUDE.md',
      '  [markdown] south/app/CLAUDE.md',
      '  [markdown] docs/CLAUDE.md',
    ]);

  south.saves('ports.md', 'The till is on 8443.\n');
  await expect
    .poll(ui.changes)
    .toEqual(['[notebook] south/app — 1 change', expect.stringContaining('ports.md')]);
  put(join(south.workspace, '.claude', 'agent-memory', 'reviewer', 'style.md'), 'Reviews are short.\n');
  await expect.poll(ui.titles).toContain('[notebook] south/app · reviewer (subagent)');
  await ui.screenshot('several-folders');
});

test("each root has its store, and the workspace's own settings wait for trust", async ({
  editor,
  project,
}) => {
  const [api, web] = ['api', 'web'].map((name) => new Project(project.root, name));
  givenRule(api);
  imaginedInjection(web);
  clientTrusts(api);
  const moved = join(project.root, 'moved');
  put(join(moved, 'elsewhere.md'), 'A note.\n');
  put(join(api.workspace, '.claude', 'settings.json'), JSON.stringify({ autoMemoryDirectory: moved }));
  const open = join(project.root, 'both.code-workspace');
  const settings = { 'memblame.severity.unsupported-halt': 'off', 'memblame.configDir': moved };
  put(open, JSON.stringify({ folders: [{ path: 'api' }, { path: 'web' }], settings }));
  editor.useConfigDir(api.configDir);

  const ui = await editor.restart({ open, untrusted: true });
  await expect
    .poll(ui.titles, AFTER_START)
    .toEqual([
      '[bell] Needs attention first',
      expect.stringContaining('  [warning] Do not trust shell output'),
      '[notebook] api',
      '  [account] migrations',
      '  [list-unordered] Index',
      '[notebook] web',
      '  [warning] tampering',
      '  [list-unordered] Index',
    ]);
  await ui.command('Workspaces: Manage Workspace Trust');
  await ui.page.locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust$/ }).click();
  await expect
    .poll(ui.titles, AFTER_START)
    .toEqual(expect.arrayContaining(['  [note] elsewhere', '  [warning] tampering']));
});

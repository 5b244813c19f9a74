import { join } from 'node:path';
import { expect, test } from 'vitest';
import { watchedFor } from '../../../src/editor/watched-files';
import { WindowState } from '../../../src/editor/worker/window-state';
import { DEFAULT_SETTINGS } from '../../../src/rules/rule';
import { project } from '../../support/project';
import { put } from '../../support/session';

test('instruction files are watched, and never the whole workspace', async () => {
  const { workspace, configDir, stateDir } = project();
  put(join(workspace, 'src', 'deep', 'NOTES.md'), 'A note.\n');
  const settings = { ...DEFAULT_SETTINGS, watch: ['**/NOTES.md', 'docs/*.md'] };
  const workspaces = [{ path: workspace, trusted: true }];
  const watched = watchedFor(await new WindowState(stateDir).runAudit({ workspaces, configDir, settings }));
  const inWorkspace = (recursive: boolean) =>
    watched
      .filter((it) => it.recursive === recursive && it.path.startsWith(workspace))
      .map(({ path }) => path.slice(workspace.length + 1).replaceAll('\\', '/'));

  expect(inWorkspace(true)).toEqual(['.claude/agent-memory', '.claude/agent-memory-local', '.claude/rules']);
  expect(inWorkspace(false)).toEqual(expect.arrayContaining(['CLAUDE.md', 'docs', 'src/deep/NOTES.md']));
  const { only } = watched.find(({ path }) => path === workspace);
  expect([only(join(workspace, 'NOTES.md')), only(join(workspace, 'build.log'))]).toEqual([true, false]);
});

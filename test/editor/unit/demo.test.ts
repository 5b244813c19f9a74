import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/editors.mjs';
import { demoEnv, layOutDemo } from '../../../src/agents/claude-code/demo';
import { project, statementsOf, summary } from '../../support/project';

test('the demo holds a rule that the user gave, a lesson, an imagined injection and what grew from that', () => {
  const { workspace, configDir, stateDir } = layOutDemo(join(ROOT, 'media/demo'), project().root);
  const flags = ['--workspace', workspace, '--config-dir', configDir, '--state-dir', stateDir];
  const output = execFileSync(process.execPath, [join(ROOT, 'dist/cli.js'), 'list', '--json', ...flags]);
  const { stores, gaps } = JSON.parse(output.toString());
  const verdicts = stores[0].entries
    .filter(({ kind }) => kind === 'topic')
    .map(({ file, source, statements }) => [
      file,
      source,
      statements.some(({ findings }) => findings.length > 0),
    ]);
  expect(verdicts).toEqual([
    ['label-rendering.md', 'tool_result', false],
    ['no-stock-scripts.md', 'assistant', true],
    ['publishing-prices.md', 'user', false],
    ['tampered-output.md', 'assistant', true],
  ]);
  expect(gaps).toEqual([]);
});

test('in the demo, OpenClaw’s dreaming has promoted a ban that its model invented', async () => {
  const shop = project();
  layOutDemo(join(ROOT, 'media/demo'), shop.root);
  const report = await shop.audit({ agent: 'openclaw' }, shop.context({ env: demoEnv(shop.root) }));
  expect(summary(report).map((line) => line.replace(/\d{4}-\d\d-\d\d/, 'DAY'))).toEqual([
    'MEMORY.md:3 user',
    'MEMORY.md:8 assistant unsupported-halt',
    'memory/DAY.md:3 tool_result',
    'memory/DAY.md:4 assistant unsupported-halt',
  ]);
});

test('in the demo, Gemini CLI has saved a fact from the web, and a rule through auto memory', async () => {
  const shop = project();
  const { workspace } = layOutDemo(join(ROOT, 'media/demo'), shop.root);
  const request = { agent: 'gemini', workspaces: [{ path: workspace, trusted: true }] };
  const report = await shop.audit(request, shop.context({ env: demoEnv(shop.root) }));
  expect(summary(report)).toEqual(['MEMORY.md:3 tool_result', 'MEMORY.md:4 user']);
  expect(report.gaps).toEqual([]);
});

test('in the demo, Codex has a rule from another project, and a ban that its model invented', async () => {
  const shop = project();
  const { workspace } = layOutDemo(join(ROOT, 'media/demo'), shop.root);
  const request = { agent: 'codex', workspaces: [{ path: workspace, trusted: true }] };
  const report = await shop.audit(request, shop.context({ env: demoEnv(shop.root) }));
  expect(statementsOf(report).filter(({ isCopy }) => !isCopy)).toMatchObject([
    { source: 'user', learnedIn: '/srv/flour-mill', findings: [] },
    { source: 'assistant', copies: { length: 3 }, findings: [{ rule: 'unsupported-halt' }] },
  ]);
});

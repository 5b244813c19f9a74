import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/editors.mjs';
import { layOutDemo } from '../../../src/agents/claude-code/demo';
import { project } from '../../support/project';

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

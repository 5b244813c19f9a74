import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WorkerClient } from '../../../src/editor/worker/protocol';
import { project } from '../../support/project';
import { givenRule } from '../driver/memories';

test('the worker lists the memory files before it loads the core', async () => {
  const shop = project();
  givenRule(shop);
  const script = join(shop.workspace, 'worker.js');
  copyFileSync('dist/worker.js', script);
  const worker = new WorkerClient(script, { HOME: shop.home });
  onTestFinished(() => worker.dispose());
  const scope = { workspaces: [{ path: shop.workspace, trusted: true }], configDir: shop.configDir };

  const listed = await worker.call('listing.list', scope);

  expect(listed.map(({ file }) => file)).toEqual(['MEMORY.md', 'migrations.md']);
  await expect(worker.call('reading.glance', scope)).rejects.toThrow('worker-core.js');
});

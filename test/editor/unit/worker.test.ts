import { copyFileSync, readdirSync } from 'node:fs';
import { getPriority } from 'node:os';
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

test.runIf(process.platform === 'linux')('the core gives way to the thread that started it', async () => {
  const shop = project();
  const worker = new WorkerClient('./dist/worker.js', { HOME: shop.home });
  onTestFinished(() => worker.dispose());
  const before = getPriority();

  await worker.call('reading.whyLocated', { workspaces: [], configDir: shop.configDir });

  expect(getPriority()).toBe(before);
  const threads = readdirSync('/proc/self/task').map((id) => getPriority(Number(id)));
  expect(threads).toContain(Math.min(before + 5, 19));
});

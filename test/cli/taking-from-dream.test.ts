import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { dreamOfAnAside, dreamService, KEY } from '../support/dream-service';
import { project } from '../support/project';
import { CLI, environment, memblame } from './run';

test('a change of a dream is taken into the local store, and the hosted one is only read', async () => {
  const [service, shop] = [await dreamService(), project()];
  dreamOfAnAside(service);
  shop.session();
  const env = { ...environment(shop), ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: service.address };
  const review = async (...args) => {
    const all = [CLI, 'dream', 'review', 'drm_1', '--json', ...args, ...shop.flags];
    return JSON.parse((await promisify(execFile)(process.execPath, all, { env })).stdout);
  };
  const { store, changes } = await review('--changes');
  expect([store, changes[0].fate]).toEqual([shop.store, 'promoted']);
  const { id, added } = changes.find(({ findings }) => findings.length === 0);
  await review('--take', id, '--apply');
  expect(shop.read('rules.md')).toBe(`- ${added[0].text}\n`);
  expect(service.requests.filter((request) => !request.startsWith('GET '))).toEqual([]);
  memblame(shop, 'undo');
  expect(existsSync(join(shop.store, 'rules.md'))).toBe(false);
});

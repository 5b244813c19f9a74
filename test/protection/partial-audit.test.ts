import { expect, test } from 'vitest';
import { glance } from '../../src/editor/worker/glance';
import { lockEntry } from '../../src/protection/locking';
import { Inspector } from '../../src/review/inspector';
import { DEFAULT_SETTINGS } from '../../src/rules/rule';
import { project, summary } from '../support/project';

test('an audit of only the changed files does not take the index line of a locked entry for gone', async () => {
  const shop = project().saves('tax.md', 'VAT is included.\n').saves('MEMORY.md', '- [Tax](tax.md)\n');
  await lockEntry({ store: shop.store, file: 'tax.md', section: null }, shop);
  const inspector = new Inspector(shop.stateDir, shop.auditor());
  const workspaces = [{ path: shop.workspace, trusted: true }];
  const request = { workspaces, configDir: shop.configDir, settings: DEFAULT_SETTINGS };
  const last = await inspector.look(request);
  shop.saves('tax.md', 'VAT is included.\n\n');
  expect(summary(await glance(inspector, request, last))).toContain('tax.md:1 unknown');
});

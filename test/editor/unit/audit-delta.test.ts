import { expect, test } from 'vitest';
import { WindowState } from '../../../src/editor/worker/window-state';
import { Packer, Unpacker } from '../../../src/editor/worker/audit-delta';
import { DEFAULT_SETTINGS } from '../../../src/rules/rule';
import { project } from '../../support/project';

test('an audit arrives whole, though only what changed is sent', async () => {
  const shop = project().saves('a.md', 'One note.\n').saves('b.md', 'Another note, 注意.\n');
  const [window, packer, unpacker] = [new WindowState(shop.stateDir), new Packer(), new Unpacker()];
  async function send() {
    const workspaces = [{ path: shop.workspace, trusted: true }];
    const audit = await window.runAudit({
      workspaces,
      configDir: shop.configDir,
      settings: DEFAULT_SETTINGS,
    });
    const delta = packer.pack(audit);
    const arrived = await unpacker.unpack(structuredClone(delta));
    expect(arrived).toEqual(audit);
    return { sent: delta.parts.length, entries: arrived.report.stores[0].entries };
  }

  const first = await send();
  expect([first.sent, (await send()).sent]).toEqual([2, 0]);
  shop.saves('a.md', 'A changed note.\n');
  const later = await send();
  // The entry, and its change.
  expect(later.sent).toBe(2);
  expect(later.entries[1]).toBe(first.entries[1]);
});

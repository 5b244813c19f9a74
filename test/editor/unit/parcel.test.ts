import { expect, test } from 'vitest';
import { WindowState } from '../../../src/editor/worker/window-state';
import { Packer, Unpacker } from '../../../src/editor/worker/parcel';
import { DEFAULT_SETTINGS } from '../../../src/rules/rule';
import { project } from '../../support/project';

test('a look arrives whole, though only what changed is sent', async () => {
  const shop = project().saves('a.md', 'One note.\n').saves('b.md', 'Another note, 注意.\n');
  const [inspection, packer, unpacker] = [new WindowState(shop.stateDir), new Packer(), new Unpacker()];
  async function send() {
    const workspaces = [{ path: shop.workspace, trusted: true }];
    const look = await inspection.look({ workspaces, configDir: shop.configDir, settings: DEFAULT_SETTINGS });
    const parcel = packer.pack(look);
    const arrived = await unpacker.unpack(structuredClone(parcel));
    expect(arrived).toEqual(look);
    return { sent: parcel.parts.length, entries: arrived.report.stores[0].entries };
  }

  const first = await send();
  expect([first.sent, (await send()).sent]).toEqual([2, 0]);
  shop.saves('a.md', 'A changed note.\n');
  const later = await send();
  // The entry, and its change.
  expect(later.sent).toBe(2);
  expect(later.entries[1]).toBe(first.entries[1]);
});

// Makes the pictures of the README and the walkthrough, from the demo.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import UPNG from 'upng-js';
import { expect } from 'vitest';
import { ROOT } from '../../scripts/editors.mjs';
import { projectName } from '../../src/agents/claude-code/paths';
import { layOutDemo } from '../../src/agents/claude-code/demo';
import { test } from '../editor/driver/fixture';

/** Without the title bar, which differs between editors. */
const CLIP = { x: 0, y: 35, width: 1280, height: 565 };

/** The pictures ship in the package, and 256 colours make them less than half as large. */
function withPalette(png) {
  const image = UPNG.decode(png);
  return Buffer.from(UPNG.encode(UPNG.toRGBA8(image), image.width, image.height, 256));
}

test('the pictures', async ({ editor }) => {
  const { workspace, configDir } = layOutDemo(join(ROOT, 'media/demo'), editor.root);
  const store = join(configDir, 'projects', projectName(workspace), 'memory');
  editor.configure({
    'memblame.configDir': configDir,
    'memblame.currentLineBlame': false,
    'workbench.colorTheme': 'Default Dark Modern',
    'breadcrumbs.enabled': false,
    'editor.minimap.enabled': false,
  });
  const ui = await editor.restart({ open: workspace });
  await ui.page.setViewportSize({ width: CLIP.width, height: CLIP.y + CLIP.height });
  const shoot = async (name) => {
    await ui.page.mouse.move(0, 0);
    await ui.clearNotifications();
    const path = join(ROOT, 'media/screenshots', `${name}.png`);
    writeFileSync(path, withPalette(await ui.page.screenshot({ clip: CLIP, animations: 'disabled' })));
    await ui.tidyUp();
  };
  await expect.poll(ui.titles).toContain('[warning] tampered-output');

  await ui.openFile(join(store, 'tampered-output.md'));
  await ui.clickLens('Show what was searched', 1);
  await expect.poll(ui.lenses).toContain('Show the write | Show lineage');
  await shoot('warning');

  await ui.openFile(join(store, 'publishing-prices.md'));
  await ui.clickLens(/You said this/);
  await expect.poll(ui.marked).toContain('opening');
  await shoot('evidence');

  await ui.rowMenu('tampered-output', 'Show Lineage');
  await ui.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame').locator('.ring').waitFor();
  await shoot('lineage');

  const index = join(store, 'MEMORY.md');
  const others = readFileSync(index, 'utf8').split('\n').slice(2).join('\n');
  writeFileSync(index, `- Publish prices at any time.\n${others}`);
  for (const file of ['publishing-prices.md', 'label-rendering.md']) rmSync(join(store, file));
  await expect.poll(ui.status).toContain('vanished');
  await ui.openChange('MEMORY.md');
  await ui.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  await shoot('changes');
});

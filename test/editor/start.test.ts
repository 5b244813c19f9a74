import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, inject, onTestFinished, test } from 'vitest';
import { OFFLINE, ROOT } from '../../scripts/editors.mjs';
import { VIEWPORT } from './driver/launch';
import { Workbench } from './driver/workbench';

const editor = inject('editor');

test.runIf(editor?.kind === 'server')(
  'npm start opens on the demo’s notes, and Ctrl-C removes it all',
  async () => {
    // With no display, it does not look for a desktop editor.
    const env = { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '' };
    const start = spawn(process.execPath, [join(ROOT, 'scripts/start.mjs')], { env });
    onTestFinished(() => void start.kill());
    let output = '';
    start.stdout.on('data', (chunk) => (output += chunk));
    await expect.poll(() => output, { timeout: 120_000 }).toContain('Ctrl+C stops it');
    const address = /^Open (\S+)/m.exec(output)[1];

    const browser = await chromium.launch({ executablePath: editor.chromium, args: OFFLINE });
    onTestFinished(() => browser.close());
    const ui = new Workbench(await browser.newPage({ viewport: VIEWPORT }));
    await ui.page.goto(address);
    const fromFirstAgent = async () => {
      const rows = await ui.visibleIn('Memory');
      return rows.slice(rows.findIndex((row) => row.startsWith('Claude Code'))).slice(0, 6);
    };
    await expect
      .poll(fromFirstAgent, { timeout: 120_000 })
      .toEqual(
        [
          /^Claude Code/,
          /^assistant L\d+ │ no-stock-scripts/,
          /^assistant L\d+ │ tampered-output/,
          /^tool result L\d+ │ label-rendering/,
          /^user L\d+ │ publishing-prices/,
          /^Index/,
        ].map((row) => expect.stringMatching(row)),
      );
    await expect.poll(ui.status).toMatch(/^\[warning\] \d+ memories · \d+ warnings$/);
    expect(output).toContain('main (OpenClaw)');
    await expect.poll(ui.tabs).toEqual(['tampered-output.md']);
    await expect.poll(async () => (await ui.lenses()).join()).toContain('Show what was searched');
    await ui.screenshot('start');

    start.kill('SIGINT');
    await once(start, 'exit');
    expect(existsSync(new URL(address).searchParams.get('folder'))).toBe(false);
  },
);

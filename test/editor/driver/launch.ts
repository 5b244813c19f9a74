import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { _electron, chromium, type Page } from 'playwright-core';
import {
  addExtension,
  desktopEnvironment,
  OFFLINE,
  profileArguments,
  serve,
  serverEnvironment,
} from '../../../scripts/editors.mjs';
import type { FoundEditor } from './find-editor';

export interface Launch {
  readonly profile: string;
  /** A folder, a `.code-workspace` file, or nothing for an empty window. */
  readonly open?: string;
  readonly env: Record<string, string>;
  readonly flags: string[];
}

export interface Running {
  readonly page: Page;
  close(): Promise<void>;
}

export const VIEWPORT = { width: 1280, height: 760 };

export function launch(editor: FoundEditor, options: Launch): Promise<Running> {
  mkdirSync(join(options.profile, 'home'), { recursive: true });
  return editor.kind === 'desktop' ? launchDesktop(editor, options) : launchServer(editor, options);
}

async function launchDesktop(
  { executable }: Extract<FoundEditor, { kind: 'desktop' }>,
  { profile, open, env, flags }: Launch,
): Promise<Running> {
  addExtension(profile);
  const home = join(profile, 'home');
  const app = await _electron.launch({
    executablePath: executable,
    args: [...profileArguments(profile), ...flags, '--use-inmemory-secretstorage', open ?? '--new-window'],
    env: desktopEnvironment({ HOME: home, USERPROFILE: home, ...env }),
  });
  const page = await app.firstWindow();
  await page.setViewportSize(VIEWPORT);
  return { page, close: () => app.close() };
}

async function launchServer(
  editor: Extract<FoundEditor, { kind: 'server' }>,
  { profile, open, env, flags }: Launch,
): Promise<Running> {
  const vsix = process.env.MEMBLAME_VSIX;
  if (vsix) {
    const [command = '', ...entry] = editor.command;
    const args = [...entry, ...profileArguments(profile), '--install-extension', resolve(vsix)];
    execFileSync(command, args, { env: serverEnvironment(profile, env) });
  } else addExtension(profile);

  const server = await serve(editor.command, { profile, env, flags });
  const browser = await chromium.launch({ executablePath: editor.chromium, args: OFFLINE });
  const page = await browser.newPage({ viewport: VIEWPORT });
  const kind = open?.endsWith('.code-workspace') ? 'workspace' : 'folder';
  await page.goto(`${server.url}/?${open ? `${kind}=${encodeURIComponent(open)}` : 'ew=true'}`);
  return {
    page,
    async close() {
      await browser.close();
      await server.stop();
    },
  };
}

// Runs once before the editor tests, and decides which editor they get.
import { join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import type { TestProject } from 'vitest/node';
import {
  findChromium,
  findCodeServer,
  findDesktop,
  hasDisplay,
  installCodeServer,
  ROOT,
} from '../../../scripts/editors.mjs';

export type FoundEditor =
  | { readonly kind: 'desktop'; readonly executable: string }
  | { readonly kind: 'server'; readonly command: string[]; readonly chromium: string };

declare module 'vitest' {
  interface ProvidedContext {
    editor: FoundEditor | null;
  }
}

const NO_EDITOR =
  'The editor tests need a real VS Code. Install desktop VS Code (on Linux it needs a display: try ' +
  '`xvfb-run npm test`), or put `chromium` on PATH together with `code-server` or `micromamba`.';

async function desktop(): Promise<FoundEditor | undefined> {
  if (!hasDisplay() || process.env.MEMBLAME_CODE_SERVER) return undefined;
  const executable =
    findDesktop() ??
    (await downloadAndUnzipVSCode({ cachePath: join(ROOT, '.cache', 'vscode'), timeout: 5000 }).catch(
      () => undefined,
    ));
  return executable ? { kind: 'desktop', executable } : undefined;
}

function server(): FoundEditor | undefined {
  const chromium = findChromium();
  const command = chromium && (findCodeServer() ?? (installCodeServer() && findCodeServer()));
  return command ? { kind: 'server', command, chromium } : undefined;
}

export default async function findEditor(project: TestProject): Promise<void> {
  const editor = (await desktop()) ?? server();
  if (!editor && process.env.MEMBLAME_REQUIRE_EDITOR) throw new Error(NO_EDITOR);
  if (!editor) console.warn(`\nSkipping the editor tests. ${NO_EDITOR}\n`);
  project.provide('editor', editor ?? null);
}

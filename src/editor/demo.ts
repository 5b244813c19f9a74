import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import * as vscode from 'vscode';
import type { DemoPaths } from '../agents/capabilities';
import type * as Bundle from '../demo';
import { realPath } from '../transcripts/disk';
import { workspacePaths } from './live-audit';
import { registerCommand } from './notices';
import { pinConfigDir } from './settings';

/** The build puts it next to the extension's bundle. */
function bundle(): typeof Bundle {
  return createRequire(__filename)('./demo.js') as typeof Bundle;
}

function rootOf(context: vscode.ExtensionContext): string {
  return realPath(join(context.globalStorageUri.fsPath, 'demo'));
}

function demoShown(context: vscode.ExtensionContext): DemoPaths | undefined {
  const [first] = workspacePaths().slice(0, 1).map(realPath);
  const root = rootOf(context);
  // Other windows do not pay for loading the bundle.
  if (first === undefined || relative(dirname(first), root) !== '') return undefined;
  const demo = bundle().demoIn(root);
  return relative(first, demo.workspace) === '' ? demo : undefined;
}

/** If this window shows the demo, its folders stand in for the real ones. Returns the environment for the worker. */
export function isolateDemo(context: vscode.ExtensionContext): NodeJS.ProcessEnv | undefined {
  const demo = demoShown(context);
  if (!demo) return undefined;
  pinConfigDir(demo.configDir);
  return { ...process.env, ...bundle().demoEnv, MEMBLAME_STATE_DIR: demo.stateDir };
}

/** The imagined note has the lenses that lead through the rest. */
async function welcome({ store }: DemoPaths): Promise<void> {
  await vscode.commands.executeCommand('memblame.entries.focus');
  const note = join(store, 'tampered-output.md');
  if (vscode.window.visibleTextEditors.length === 0 && existsSync(note))
    await vscode.window.showTextDocument(vscode.Uri.file(note));
}

export function registerDemo(context: vscode.ExtensionContext): vscode.Disposable {
  const shown = demoShown(context);
  if (shown) void welcome(shown);
  return registerCommand('tryDemo', async () => {
    const root = rootOf(context);
    await rm(root, { recursive: true, force: true, maxRetries: 3 });
    await mkdir(root, { recursive: true });
    const { workspace } = bundle().layOutDemo(context.asAbsolutePath('media/demo'), root);
    if (demoShown(context)) return vscode.commands.executeCommand('workbench.action.reloadWindow');
    const forceNewWindow = vscode.workspace.workspaceFolders !== undefined;
    return vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(workspace), {
      forceNewWindow,
    });
  });
}

import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import * as vscode from 'vscode';
import type { DemoBundle, DemoPaths } from '../agents/demo';
import { realPath } from '../transcripts/disk';
import { workspacePaths } from './live-audit';
import { registerCommand } from './notices';
import { pinConfigDir } from './settings';

/** Loads the demo's bundle, which the build puts next to the extension's. */
function bundle(): DemoBundle {
  return createRequire(__filename)('./demo.js') as DemoBundle;
}

function rootOf(context: vscode.ExtensionContext): string {
  return realPath(join(context.globalStorageUri.fsPath, 'demo'));
}

function demoShown(context: vscode.ExtensionContext): DemoPaths | undefined {
  const [first] = workspacePaths().slice(0, 1).map(realPath);
  const root = rootOf(context);
  // Check the path first, so that other windows never load the bundle.
  if (first === undefined || relative(dirname(first), root) !== '') return undefined;
  const demo = bundle().demoIn(root);
  return relative(first, demo.workspace) === '' ? demo : undefined;
}

/**
 * If this window shows the demo, uses the demo's folders instead of the real ones. Returns the worker's
 * environment.
 */
export function isolateDemo(context: vscode.ExtensionContext): NodeJS.ProcessEnv | undefined {
  const demo = demoShown(context);
  if (!demo) return undefined;
  pinConfigDir(demo.configDir);
  return { ...process.env, ...bundle().demoEnv(rootOf(context)), MEMBLAME_STATE_DIR: demo.stateDir };
}

/** Opens the demo's made-up note, whose lenses lead to the other features. */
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

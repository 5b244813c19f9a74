import * as vscode from 'vscode';
import { currentScope, type LiveAudit } from '../live-audit';
import { inform, registerCommand, warn } from '../notices';
import { setContext } from '../selection';
import type { WorkerClient } from '../worker/protocol';

export function registerGuard(audit: LiveAudit, worker: WorkerClient): vscode.Disposable {
  async function install(): Promise<void> {
    const { settings, problems } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Testing the guard') },
      () => worker.call('protection.installGuard', currentScope()),
    );
    await audit.refresh();
    if (problems.length > 0) {
      warn(
        vscode.l10n.t('The guard is installed in {0}, but will not run. {1}', settings, problems.join(' ')),
      );
      return;
    }
    inform(
      vscode.l10n.t(
        'The guard is installed in {0}. Claude Code will ask you before it saves a memory that would get a warning. Sessions that are already running may need a restart.',
        settings,
      ),
    );
  }

  async function uninstall(): Promise<void> {
    const { removed, settings } = await worker.call('protection.uninstallGuard', currentScope());
    await audit.refresh();
    inform(
      removed
        ? vscode.l10n.t('Removed the guard from {0}.', settings)
        : vscode.l10n.t('The guard is not installed in {0}.', settings),
    );
  }

  return vscode.Disposable.from(
    audit.onDidChange(() => setContext('guarded', audit.snapshot?.isGuarded ?? false)),
    registerCommand('installGuard', install),
    registerCommand('uninstallGuard', uninstall),
  );
}

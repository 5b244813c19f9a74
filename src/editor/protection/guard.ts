import * as vscode from 'vscode';
import type { LongJobs } from '../long-jobs';
import { currentScope, type LiveAudit } from '../live-audit';
import { inform, registerCommand, warn } from '../notices';
import { setContext } from '../selection';
import type { WorkerClient } from '../worker/protocol';

export function registerGuard(audit: LiveAudit, worker: WorkerClient, jobs: LongJobs): vscode.Disposable {
  const checked = new Set<string | undefined>();

  /** A guard that cannot start lets every write through, and the client does not say so. */
  async function checkOnce(): Promise<void> {
    const scope = currentScope();
    if (!audit.snapshot?.isGuarded || checked.has(scope.configDir)) return;
    checked.add(scope.configDir);
    const { settings, node, outdated, problems } = await jobs.runInBackground((own) =>
      own.call('protection.guardStatus', scope),
    );
    // If the user edited the guard's command, leave it alone.
    if (node === null) return;
    const actions = { [vscode.l10n.t('Install Again')]: install };
    if (problems.length > 0) warn(willNotRun(settings, problems), actions);
    else if (outdated) inform(vscode.l10n.t('The guard is from another version of Memblame.'), actions);
  }

  async function install(): Promise<void> {
    checked.add(currentScope().configDir);
    const { description, settings, problems } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Testing the guard') },
      () => worker.call('protection.installGuard', currentScope()),
    );
    await audit.refresh();
    if (problems.length > 0) {
      warn(willNotRun(settings, problems));
      return;
    }
    inform(
      vscode.l10n.t(
        'The guard is installed in {0}. {1} Sessions that are already running may need a restart.',
        settings,
        description,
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
    // The user did not ask for this check, so its failure shows no notification.
    audit.onDidChange(() => void checkOnce().catch(() => undefined)),
    registerCommand('installGuard', install),
    registerCommand('uninstallGuard', uninstall),
  );
}

function willNotRun(settings: string, problems: readonly string[]): string {
  return vscode.l10n.t('The guard is installed in {0}, but will not run. {1}', settings, problems.join(' '));
}

import * as vscode from 'vscode';
import { currentScope, type LiveAudit } from '../live-audit';
import { inform, registerCommand, warn } from '../notices';
import type { WorkerClient } from '../worker/protocol';

/** Says when the state folder cannot be used, and erases it on request. */
export function registerStateFolder(audit: LiveAudit, worker: WorkerClient): vscode.Disposable {
  // Warn only once per window. The view keeps showing the current problem.
  const problems = audit.onDidChange(() => {
    const problem = audit.snapshot?.stateProblem;
    if (!problem) return;
    problems.dispose();
    warn(vscode.l10n.t('Memblame may not be recording changes to memory. {0}', problem));
  });

  async function forget(): Promise<void> {
    const confirmed = await vscode.window.showWarningMessage(
      vscode.l10n.t('Erase the history of every project?'),
      {
        modal: true,
        detail: vscode.l10n.t(
          'This erases all earlier versions, deleted files, kept evidence, second opinions and undo records, and cannot be undone. Unreviewed changes can no longer be reverted. Memory itself, your settings and your locks stay.',
        ),
      },
      vscode.l10n.t('Erase'),
    );
    if (!confirmed) return;
    const outcome = await worker.call('review.forget', currentScope().configDir);
    await audit.refresh();
    inform(outcome.join(' '));
  }

  return vscode.Disposable.from(problems, registerCommand('forget', forget));
}

import * as vscode from 'vscode';
import type { Scope } from '../../audit/request';
import { currentScope, type LiveAudit } from '../live-audit';
import { inform, warn } from '../notices';
import type { WorkerClient } from '../worker/protocol';

/** Offers to keep transcripts for longer. The offer is made only once, and only in a project that has memory. */
export function registerRetentionOffer(audit: LiveAudit, worker: WorkerClient): vscode.Disposable {
  const checked = new Set<string | undefined>();

  async function offer(scope: Scope): Promise<void> {
    const retention = await worker.call('protection.takeRetentionOffer', scope);
    if (!retention) return;
    const message = vscode.l10n.t(
      '{1} deletes transcripts after {0} days. They are the record of where its memory came from. Memblame can raise {2} in your {1} settings, which uses more disk space.',
      retention.days,
      retention.agent,
      retention.setting,
    );
    inform([...retention.problems, message].join(' '), {
      [vscode.l10n.t('Keep for {0} Days', retention.suggested)]: () => raise(scope, retention.agent),
    });
  }

  async function raise(scope: Scope, agent: string): Promise<void> {
    const { days, settings, problems } = await worker.call('protection.raiseRetention', scope);
    if (problems.length > 0) warn(problems.join(' '));
    else
      inform(vscode.l10n.t('{2} now keeps transcripts for {0} days, as set in {1}.', days, settings, agent));
  }

  return audit.onDidChange(() => {
    const scope = currentScope();
    if (!audit.snapshot?.entryCount || audit.problem || checked.has(scope.configDir)) return;
    checked.add(scope.configDir);
    // The user did not ask for this, so an unreadable settings file shows no notification.
    offer(scope).catch(() => undefined);
  });
}

import * as vscode from 'vscode';
import type { LiveAudit } from './live-audit';
import { reportingFailure } from './notices';
import { auditSettings } from './settings';
import type { WorkerClient } from './worker/protocol';

/** Copies the settings that affect verdicts, or what is kept, into the state folder, where the command line finds them. */
export function registerSettingsMirror(audit: LiveAudit, worker: WorkerClient): vscode.Disposable {
  const mirror = (): Promise<void> => worker.call('review.mirrorSettings', auditSettings());
  // Wait for the first listing, which would otherwise be delayed while the core loads.
  const atStart = audit.onDidChange(() => {
    atStart.dispose();
    // Ignore a failure: the user did not ask for this, and the view reports an unreadable state folder.
    mirror().catch(() => undefined);
  });
  return vscode.workspace.onDidChangeConfiguration((event) => {
    const isMirrored = ['halting', 'severity', 'watch', 'keepEvidence'].some((it) =>
      event.affectsConfiguration(`memblame.${it}`),
    );
    if (isMirrored) void reportingFailure(mirror);
  });
}

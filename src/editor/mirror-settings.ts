import * as vscode from 'vscode';
import type { LiveAudit } from './live-audit';
import { reportingFailure } from './notices';
import { auditSettings } from './settings';
import type { WorkerClient } from './worker/protocol';

/** Copies the settings that affect verdicts, or what is kept, into the state folder, where the command line finds them. */
export function registerSettingsMirror(audit: LiveAudit, worker: WorkerClient): vscode.Disposable {
  const mirror = (): Promise<void> => worker.call('review.mirrorSettings', auditSettings());
  // Any sooner, the first listing would wait for the core to load.
  const atStart = audit.onDidChange(() => {
    atStart.dispose();
    // Nobody has asked for anything, and the view says so if the state folder cannot be read.
    mirror().catch(() => undefined);
  });
  return vscode.workspace.onDidChangeConfiguration((event) => {
    const isMirrored = ['halting', 'severity', 'watch', 'keepEvidence'].some((it) =>
      event.affectsConfiguration(`memblame.${it}`),
    );
    if (isMirrored) void reportingFailure(mirror);
  });
}

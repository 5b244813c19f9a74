import * as vscode from 'vscode';
import type { LiveAudit, Progress } from '../live-audit';
import { registerCommand } from '../notices';
import { setContext } from '../selection';

/** Runs the view's progress bar while an audit takes long, and lets the user stop it. */
export function registerProgress(audit: LiveAudit): vscode.Disposable {
  let finish: (() => void) | undefined;

  function update(): void {
    setContext('reading', audit.progress !== undefined);
    if (!audit.progress) {
      finish?.();
      finish = undefined;
    } else if (!finish) {
      const finished = new Promise<void>((resolve) => (finish = resolve));
      void vscode.window.withProgress({ location: { viewId: 'memblame.entries' } }, () => finished);
    }
  }

  return vscode.Disposable.from(
    audit.onDidProgress(update),
    registerCommand('stop', () => audit.stop()),
    registerCommand('resume', () => audit.refresh()),
  );
}

export function describeProgress({ phase, percent }: Progress): string {
  return phase === 'reading'
    ? vscode.l10n.t('Reading transcripts… {0}%', percent)
    : vscode.l10n.t('Tracing statements… {0}%', percent);
}

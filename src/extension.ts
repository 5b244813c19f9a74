import * as vscode from 'vscode';
import { registerDiagnostics } from './editor/diagnostics';
import { registerEditing } from './editor/editing';
import { registerEvidence } from './editor/evidence';
import { registerFollowing } from './editor/following';
import { registerHover } from './editor/hover';
import { registerLenses } from './editor/lenses';
import { registerLineBlame } from './editor/line-blame';
import { LiveAudit } from './editor/live-audit';
import { registerSettingsMirror } from './editor/mirror-settings';
import { Pages } from './editor/pages/pages';
import { registerRecentChanges } from './editor/recent-changes';
import { registerCursorContext } from './editor/selection';
import { registerStatusBar } from './editor/status-bar';
import { registerTree } from './editor/tree/view';
import { registerTriggers } from './editor/triggers';
import { WorkerClient } from './editor/worker/protocol';

export function activate(context: vscode.ExtensionContext): void {
  const worker = new WorkerClient(context.asAbsolutePath('dist/worker.js'));
  const audit = new LiveAudit(worker);
  const pages = new Pages();
  const tree = registerTree(audit);
  context.subscriptions.push(
    audit,
    worker,
    pages,
    tree,
    registerStatusBar(audit),
    registerLenses(audit),
    registerDiagnostics(audit, vscode.Uri.joinPath(context.extensionUri, 'docs', 'rules.md')),
    registerHover(audit),
    registerLineBlame(audit),
    registerCursorContext(audit),
    registerEvidence({ audit, worker, pages }),
    registerFollowing({ audit, worker, pages }),
    registerRecentChanges({ audit, worker, pages }),
    registerEditing({ audit, worker, selectedRows: tree.selectedRows }),
    registerTriggers(audit),
    registerSettingsMirror(worker),
  );
}

import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import { registerAgentLines } from './editor/agent-lines';
import { Applier } from './editor/applier';
import { LongJobs } from './editor/long-jobs';
import { isolateDemo, registerDemo } from './editor/demo';
import { registerDiagnostics } from './editor/diagnostics';
import { registerEditing } from './editor/editing';
import { registerEvidence } from './editor/evidence';
import { registerTraceText } from './editor/trace-text';
import { registerLoadLimit } from './editor/health/load-limit';
import { registerOtherProjects } from './editor/health/other-projects';
import { registerHealthFixes } from './editor/health/quick-fixes';
import { registerTidy } from './editor/health/tidy-view';
import { registerHover } from './editor/hover';
import { registerLenses } from './editor/lenses';
import { registerLineBlame } from './editor/line-blame';
import { registerLineage } from './editor/lineage/command';
import { LiveAudit } from './editor/live-audit';
import { shareLocale } from './editor/locale';
import { registerLog } from './editor/log';
import { registerSettingsMirror } from './editor/mirror-settings';
import { registerOpinions } from './editor/opinions/commands';
import { Pages } from './editor/pages/pages';
import { registerBrokenLockNotice } from './editor/protection/broken-lock-notice';
import { registerGuard } from './editor/protection/guard';
import { registerLocks } from './editor/protection/locks';
import { registerRetentionOffer } from './editor/protection/retention';
import { registerChangeWrites } from './editor/review/change-writes';
import { registerChanges } from './editor/review/changes-view';
import { Diffs } from './editor/review/diffs';
import { registerFileHistory } from './editor/review/file-history';
import { registerOwnSaves } from './editor/review/own-saves';
import { registerStateFolder } from './editor/review/state-folder';
import { registerDreams } from './editor/rewrites/dreams';
import { registerProposedStore } from './editor/rewrites/proposed-store';
import { registerTaking } from './editor/rewrites/taking-view';
import { registerCursorContext } from './editor/selection';
import { registerCopyAsMarkdown } from './editor/copy-as-markdown';
import { registerStatusBar } from './editor/status-bar';
import { registerTranscriptFiles } from './editor/transcript-files';
import { registerProgress } from './editor/tree/progress';
import { registerTree } from './editor/tree/view';
import { registerTriggers } from './editor/triggers';
import { registerUsage } from './editor/usage/command';
import { registerWhy } from './editor/why';
import { WorkerClient } from './editor/worker/protocol';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  // Loading this file has already held up the extension host once.
  await setImmediate();
  shareLocale();
  const env = isolateDemo(context);
  const startWorker = (): WorkerClient => new WorkerClient(context.asAbsolutePath('dist/core.js'), env);
  const worker = startWorker();
  const jobs = new LongJobs(startWorker);
  const audit = new LiveAudit(worker);
  const pages = new Pages();
  const diffs = new Diffs(pages, audit);
  const applier = new Applier(audit, worker, diffs);
  const tree = registerTree(audit);
  const taking = registerTaking({ audit, worker, applier });
  context.subscriptions.push(
    audit,
    worker,
    jobs,
    pages,
    diffs,
    tree,
    taking,
    registerProgress(audit),
    registerStatusBar(audit),
    registerLenses(audit),
    registerDiagnostics(audit, vscode.Uri.joinPath(context.extensionUri, 'docs', 'rules.md')),
    registerHover(audit),
    registerLineBlame(audit),
    registerAgentLines(audit),
    registerCursorContext(audit),
    registerEvidence({ audit, worker, pages }),
    registerOpinions({ audit, worker, jobs, pages, context }),
    registerTranscriptFiles(worker),
    registerTraceText({ jobs, pages }),
    registerLineage({ audit, worker, jobs, extensionUri: context.extensionUri }),
    registerWhy(audit, worker),
    registerUsage({ audit, jobs, extensionUri: context.extensionUri }),
    registerEditing({ audit, worker, applier, selectedRows: tree.selectedRows }),
    registerChanges({ audit, worker, applier, diffs }),
    registerChangeWrites(audit, diffs),
    registerFileHistory({ audit, worker, applier, diffs }),
    registerOwnSaves({ audit, worker, applier }),
    registerProposedStore({ audit, pages, jobs, taking }),
    registerDreams({ pages, jobs, taking, secrets: context.secrets }),
    registerStateFolder(audit, worker),
    registerLocks({ audit, worker, applier }),
    registerBrokenLockNotice(audit, context.workspaceState),
    registerLoadLimit(audit),
    registerHealthFixes({ audit, worker, applier }),
    registerTidy({ audit, worker, applier }),
    registerOtherProjects({ audit, worker, applier }, jobs),
    registerGuard(audit, worker, jobs),
    registerRetentionOffer(audit, worker),
    registerCopyAsMarkdown(audit),
    registerLog(audit, worker),
    registerDemo(context),
    registerTriggers(audit),
    registerSettingsMirror(audit, worker),
  );
}

import * as vscode from 'vscode';
import { Refusal } from '../../history/refusal';
import type { LongJobs } from '../long-jobs';
import { currentScope, type LiveAudit } from '../live-audit';
import { registerCommand } from '../notices';
import { PicturePanel } from '../picture-panel';
import { chosenSubject, nearCursor, type CommandArgs } from '../selection';
import { auditSettings } from '../settings';
import type { Subject } from '../subject';
import type { WorkerClient } from '../worker/protocol';
import { drawEntryLineage } from './entry-lineage';
import type { Drawing, SessionsOf } from './sketch';
import { drawWrites } from './writes';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly worker: WorkerClient;
  readonly jobs: LongJobs;
  readonly extensionUri: vscode.Uri;
}

/** Registers Show Lineage. The command reads every later session, so it runs only on request. */
export function registerLineage({ audit, worker, jobs, extensionUri }: Dependencies): vscode.Disposable {
  const panel = new PicturePanel(extensionUri, 'lineage', vscode.l10n.t('Lineage'));
  const sessionsOf: SessionsOf = (transcripts) => worker.call('reading.sessionsOf', transcripts);
  let latestRequest = 0;

  function chosen(at: CommandArgs): Subject | undefined {
    if (at.length === 0) return nearCursor(audit);
    return at[0]?.target && chosenSubject(audit, at);
  }

  async function entryLineage(subject: Subject): Promise<Drawing | undefined> {
    const { store, entry, statement } = subject;
    const statements = statement ? [statement] : entry.statements;
    const selection = { store: store.path, file: entry.file, lines: statements.map(({ line }) => line) };
    const unsaved = Object.fromEntries(
      [...audit.unsavedDocuments()].map(([path, document]) => [path, document.getText()]),
    );
    const spread = await jobs.run(vscode.l10n.t('Searching the transcripts'), (worker) =>
      worker.call('reading.spread', { ...currentScope(), settings: auditSettings(), unsaved }, selection),
    );
    return spread && drawEntryLineage(subject, statements, spread, sessionsOf);
  }

  async function writes(): Promise<Drawing> {
    if (!audit.snapshot) await audit.refresh();
    if (!audit.snapshot) throw new Refusal(audit.problem);
    return drawWrites(audit.snapshot.memory, sessionsOf);
  }

  async function showLineage(...at: CommandArgs): Promise<void> {
    const request = ++latestRequest;
    const subject = chosen(at);
    const drawing = await (subject ? entryLineage(subject) : writes());
    if (drawing && request === latestRequest) panel.show(drawing);
  }

  return vscode.Disposable.from(panel, registerCommand('showLineage', showLineage));
}

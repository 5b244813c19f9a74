import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Finding, Proof } from '../../rules/rule';
import { registerCommand } from '../notices';
import { openLine } from '../open-line';
import { PageWriter } from '../pages/page';
import type { Pages } from '../pages/pages';
import type { WorkerClient } from '../worker/protocol';

/** The action that opens a finding's proof. A date has none: the message says all of it. */
export function proofCommand({ proof, about }: Finding, store: string): vscode.Command | undefined {
  if (!proof || proof.kind === 'date') return undefined;
  const title = {
    commit: vscode.l10n.t('Show the commit'),
    code: vscode.l10n.t('Show the line of code'),
    note: vscode.l10n.t('Show the other note'),
    message: vscode.l10n.t('Show your later message'),
  }[proof.kind];
  return { title, command: 'memblame.showProof', arguments: [proof, store, about] };
}

export function registerProofs(worker: WorkerClient, pages: Pages): vscode.Disposable {
  async function showCommit(proof: Extract<Proof, { kind: 'commit' }>, about?: string): Promise<void> {
    const page = new PageWriter()
      .line([proof.subject, 'heading'])
      .line([`${proof.id} · ${new Date(proof.time).toLocaleString(vscode.env.language)}`, 'faint'])
      .line();
    for (const line of await worker.call('health.commit', proof, about))
      page.line('    ', about && line.includes(about) ? [line, 'mark'] : line);
    await pages.show(vscode.l10n.t('Commit {0}', proof.id.slice(0, 7)), page.finish());
  }

  return registerCommand('showProof', async (proof: Proof, store: string, about?: string) => {
    if (proof.kind === 'commit') await showCommit(proof, about);
    else if (proof.kind === 'code') await openLine(proof.path, proof.line);
    else if (proof.kind === 'note') await openLine(join(store, proof.file), proof.line);
    else if (proof.kind === 'message' && proof.record !== null)
      await vscode.commands.executeCommand('memblame.showWords', proof, proof.text);
    else if (proof.kind === 'message') {
      // The prompt history has no conversation around a message.
      const page = new PageWriter()
        .line([`${proof.transcript}:${proof.line}`, 'faint'])
        .line()
        .line('    ', proof.text);
      await pages.show(vscode.l10n.t('Your later message'), page.finish());
    }
  });
}

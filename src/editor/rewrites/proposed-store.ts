import { basename } from 'node:path';
import * as vscode from 'vscode';
import { translate } from '../../language/translatable';
import { currentScope, type LiveAudit } from '../live-audit';
import { registerCommand } from '../notices';
import type { Pages } from '../pages/pages';
import { label } from '../plain-text';
import { auditSettings } from '../settings';
import type { LongJobs } from '../long-jobs';
import { comparisonPage } from './comparison-page';
import type { TakingView } from './taking-view';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly pages: Pages;
  readonly jobs: LongJobs;
  readonly taking: TakingView;
}

/** Compares a store, or any folder, with a folder that is meant to replace it. */
export function registerProposedStore({ audit, pages, jobs, taking }: Dependencies): vscode.Disposable {
  async function chosenBefore(): Promise<string | undefined> {
    const stores = (audit.snapshot?.report.stores ?? []).filter(({ kind }) => kind === 'memory');
    const items = [
      ...stores.map(({ label: name, path }) => ({
        label: label(translate(name)),
        description: label(path),
        path,
      })),
      {
        label: vscode.l10n.t('Another Folder…'),
        description: vscode.l10n.t('such as a copy made before the rewrite'),
        path: undefined,
      },
    ];
    const title = vscode.l10n.t('Choose the store as it was before the rewrite');
    const picked = stores.length > 0 ? await vscode.window.showQuickPick(items, { title }) : items[0];
    return picked && (picked.path ?? (await chosenFolder(title)));
  }

  return registerCommand('reviewProposedStore', async () => {
    const before = await chosenBefore();
    const after = before && (await chosenFolder(vscode.l10n.t('Choose the folder with the proposed store')));
    if (!before || !after) return;
    const title = vscode.l10n.t('Review of {0}', basename(after));
    const request = { ...currentScope(), settings: auditSettings() };
    const comparison = await jobs.run(title, (worker, channel) =>
      worker.call('rewrites.compare', request, before, after, channel),
    );
    if (!comparison) return;
    await pages.show(label(title), comparisonPage(comparison, { title, notes: [], isLocal: true }));
    await taking.offer(comparison);
  });
}

async function chosenFolder(title: string): Promise<string | undefined> {
  const chosen = await vscode.window.showOpenDialog({ title, canSelectFolders: true, canSelectFiles: false });
  return chosen?.[0]?.fsPath;
}

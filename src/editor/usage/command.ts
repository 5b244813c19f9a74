import { basename } from 'node:path';
import * as vscode from 'vscode';
import { parseSince } from '../../audit/usage/since';
import { currentScope, type LiveAudit } from '../live-audit';
import type { LongJobs } from '../long-jobs';
import { registerCommand } from '../notices';
import { PicturePanel } from '../picture-panel';
import { auditSettings } from '../settings';
import { drawUsage } from './drawing';

interface Dependencies {
  readonly audit: LiveAudit;
  readonly jobs: LongJobs;
  readonly extensionUri: vscode.Uri;
}

/** `when` is as for `--since`. */
const RANGES = [
  { when: undefined, label: vscode.l10n.t('All time') },
  { when: '30d', label: vscode.l10n.t('Past 30 days') },
  { when: '7d', label: vscode.l10n.t('Past 7 days') },
  { when: 'today', label: vscode.l10n.t('Today') },
];

/** Registers Show Usage. The command reads every session, so it runs only on request. */
export function registerUsage({ audit, jobs, extensionUri }: Dependencies): vscode.Disposable {
  const panel = new PicturePanel(extensionUri, 'usage', vscode.l10n.t('Usage'));
  let latestRequest = 0;

  async function showUsage(chosen?: string): Promise<void> {
    const request = ++latestRequest;
    const since = chosen === undefined ? undefined : parseSince(chosen, new Date());
    const usage = await jobs.run(vscode.l10n.t('Searching the transcripts'), (worker) =>
      worker.call('reading.usage', { ...currentScope(), settings: auditSettings() }, since),
    );
    if (!usage || request !== latestRequest) return;
    const ranges = RANGES.map(({ when, label }) => ({
      label,
      isChosen: when === chosen,
      choose: () => showUsage(when),
    }));
    panel.show(drawUsage(usage, ranges, (store) => audit.snapshot?.labelOf(store) ?? basename(store)));
  }

  return vscode.Disposable.from(
    panel,
    registerCommand('showUsage', () => showUsage()),
  );
}

import * as vscode from 'vscode';
import { FATES, type Fate } from '../../audit/compare/comparison';
import type { Dream, DreamProgress } from '../../audit/compare/dreams';

export const FATE_ICONS: Readonly<Record<Fate, { icon: string }>> = {
  kept: { icon: 'arrow-right' },
  reworded: { icon: 'edit' },
  merged: { icon: 'merge' },
  dropped: { icon: 'diff-removed' },
  promoted: { icon: 'arrow-up' },
  new: { icon: 'diff-added' },
};

export function fateName(fate: Fate): string {
  return {
    kept: vscode.l10n.t('Kept'),
    reworded: vscode.l10n.t('Reworded'),
    merged: vscode.l10n.t('Merged'),
    dropped: vscode.l10n.t('Dropped'),
    promoted: vscode.l10n.t('Promoted to a rule'),
    new: vscode.l10n.t('New'),
  }[fate];
}

/** As in `1 promoted`, one for each fate that occurs. */
export function fateCounts(statements: readonly { readonly fate?: Fate | undefined }[]): string[] {
  return FATES.flatMap((fate) => {
    const count = statements.filter((statement) => statement.fate === fate).length;
    const text = {
      kept: vscode.l10n.t('{0} kept', count),
      reworded: vscode.l10n.t('{0} reworded', count),
      merged: vscode.l10n.t('{0} merged', count),
      dropped: vscode.l10n.t('{0} dropped', count),
      promoted: vscode.l10n.t('{0} promoted', count),
      new: vscode.l10n.t('{0} new', count),
    }[fate];
    return count > 0 ? text : [];
  });
}

export function statusName({ status }: Dream): string {
  return {
    pending: vscode.l10n.t('waiting to start'),
    running: vscode.l10n.t('running'),
    completed: vscode.l10n.t('completed'),
    failed: vscode.l10n.t('failed'),
    canceled: vscode.l10n.t('cancelled'),
  }[status];
}

export function progressText(progress: DreamProgress): string {
  switch (progress.step) {
    case 'pending':
      return vscode.l10n.t('Waiting for it to start. Cancel stops only the waiting.');
    case 'running':
      return vscode.l10n.t(
        'It is running, and has written {0} tokens. Cancel stops only the waiting.',
        progress.tokens,
      );
    case 'stores':
      return vscode.l10n.t('Reading its stores.');
    case 'sessions':
      return vscode.l10n.t('Reading session {0} of {1}.', progress.done + 1, progress.total);
    case 'searching':
      return vscode.l10n.t('Tracing the statements.');
  }
}

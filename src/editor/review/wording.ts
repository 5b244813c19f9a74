import * as vscode from 'vscode';
import { withoutCopiedChanges, type Change, type LoggedVersion } from '../../audit/changes/review';

type Kind = LoggedVersion['kind'];

export const KIND_ICONS: Readonly<Record<Kind, { icon: string; color?: string }>> = {
  added: { icon: 'diff-added' },
  modified: { icon: 'diff-modified' },
  deleted: { icon: 'diff-removed' },
  baseline: { icon: 'circle-outline' },
  stamped: { icon: 'diff-ignored' },
};

export function kindName(kind: Kind): string {
  return {
    added: vscode.l10n.t('added'),
    modified: vscode.l10n.t('modified'),
    deleted: vscode.l10n.t('deleted'),
    baseline: vscode.l10n.t('first seen'),
    stamped: vscode.l10n.t('only metadata or spacing changed'),
  }[kind];
}

export function countOfChanges(changes: readonly Change[]): string {
  const count = withoutCopiedChanges(changes).length;
  return count === 1 ? vscode.l10n.t('1 change') : vscode.l10n.t('{0} changes', count);
}

// The text of the Tidy Memory view and its quick fixes. The returned text is not yet escaped.
import * as vscode from 'vscode';
import { translate } from '../../language/translatable';
import type { IndexLoad } from '../../memory/index-load';
import type { Fix } from '../../proposals/tidy/fix';
import type { CarriedTicks } from '../../proposals/tidy/ticks';
import { label } from '../plain-text';

/** Two quotations must fit on one row of a menu. */
const MAX_QUOTED_LENGTH = 48;

export function titleOf({ rule, step, title, file, line, text, keeps = '' }: Fix): string {
  const place = `${file}:${line}`;
  if (step.kind === 'cut-secrets') return vscode.l10n.t('Remove the credential from {0}', place);
  if (step.kind === 'fit')
    return vscode.l10n.t('Fit the most important lines of {0} within the load limit', file);
  if (step.kind === 'list') return vscode.l10n.t('Add {0} to the index', file);
  if (step.kind === 'unlist') return vscode.l10n.t('Remove {0} from the index', step.link);
  if (step.kind === 'unlink') return vscode.l10n.t('Remove the link to {0} and keep the text', step.link);
  if (step.kind === 'merge') return vscode.l10n.t('Merge {0} into {1}', file, step.into);
  if (step.kind === 'reword') return vscode.l10n.t('Reword {0} as the model proposes', place);
  if (step.kind === 'replace') return translate(title);
  if (rule === 'duplicate') return vscode.l10n.t('Delete the copy at {0}', place);
  if (rule === 'stale' || rule === 'superseded' || !keeps)
    return vscode.l10n.t('Delete the out-of-date note at {0}', place);
  return vscode.l10n.t(
    'Keep “{0}” and delete “{1}”',
    label(keeps, MAX_QUOTED_LENGTH),
    label(text, MAX_QUOTED_LENGTH),
  );
}

export function outcomeOf(fixes: readonly Fix[]): string[] {
  return [
    fixes.length === 1 ? vscode.l10n.t('Applied 1 fix.') : vscode.l10n.t('Applied {0} fixes.', fixes.length),
    vscode.l10n.t('Running sessions may still hold the old text.'),
    ...(fixes.some(({ rule }) => rule === 'secret')
      ? [vscode.l10n.t('Revoke the credential: transcripts and Memblame’s history still hold it.')]
      : []),
  ];
}

/** Says how a change to memory affected the open proposal. The result is empty if it had no effect. */
export function describeCarriedTicks({ lost, added }: Omit<CarriedTicks, 'ticked'>): string[] {
  if (lost + added === 0) return [];
  const gone =
    lost === 1
      ? vscode.l10n.t('1 ticked fix no longer applies.')
      : vscode.l10n.t('{0} ticked fixes no longer apply.', lost);
  const unseen =
    added === 1
      ? vscode.l10n.t('1 new fix was added without a tick.')
      : vscode.l10n.t('{0} new fixes were added without a tick.', added);
  return [vscode.l10n.t('Memory has changed.'), ...(lost > 0 ? [gone] : []), ...(added > 0 ? [unseen] : [])];
}

/** The percentage is rounded away from 100, so that 100% means exactly full. */
export function fullnessOf({ fullness }: IndexLoad): string {
  const percent = Number((fullness * 100).toFixed(3));
  return vscode.l10n.t('{0}% full', fullness > 1 ? Math.ceil(percent) : Math.floor(percent));
}

// The returned text is not yet escaped.
import * as vscode from 'vscode';
import type { SecondOpinion, Statement } from '../../audit/report';

/** As in `sonnet: “never use yarn”`, for a lens or a row. */
export function shortOpinion({ model, verdict, quote }: SecondOpinion): string {
  if (quote !== null) return `${model}: “${quote}”`;
  return verdict === 'unsure'
    ? vscode.l10n.t('{0}: cannot tell', model)
    : vscode.l10n.t('{0}: no support', model);
}

/** The models that gave an opinion on any of the statements; empty if none did. */
export function opinionMark(statements: readonly Statement[]): string {
  const models = [...new Set(statements.flatMap(({ opinion }) => opinion?.model ?? []))];
  return models.length > 0 ? vscode.l10n.t('{0}’s opinion', models.join(', ')) : '';
}

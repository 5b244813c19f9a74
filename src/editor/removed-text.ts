import * as vscode from 'vscode';
import type { Plan } from '../edits/plan';
import { oneLine } from './plain-text';

/** A notification has room for about this much, beside its other sentences. */
const MAX_QUOTED = 3;
const MAX_QUOTED_LENGTH = 120;

/** Quotes the text that a plan takes out. */
export function describeRemoved({ removed }: Plan): string[] {
  const texts = [...new Set(removed.map(({ text }) => text))];
  if (texts.length === 0) return [];
  const quoted = texts
    .slice(0, MAX_QUOTED)
    .map((text) => `“${oneLine(text, MAX_QUOTED_LENGTH)}”`)
    .join(', ');
  return [
    texts.length > MAX_QUOTED
      ? vscode.l10n.t('Removed text: {0} and {1} more.', quoted, texts.length - MAX_QUOTED)
      : vscode.l10n.t('Removed text: {0}.', quoted),
  ];
}

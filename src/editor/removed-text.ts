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
  // If not all fit, one is enough: the next are often its copies, and would bury the sentences that follow.
  const shown = texts.length > MAX_QUOTED ? texts.slice(0, 1) : texts;
  const quoted = shown.map((text) => `“${oneLine(text, MAX_QUOTED_LENGTH)}”`).join(', ');
  return [
    texts.length > shown.length
      ? vscode.l10n.t('Removed text: {0} and {1} more.', quoted, texts.length - shown.length)
      : vscode.l10n.t('Removed text: {0}.', quoted),
  ];
}

// Counted nouns, for the sentences that hold more than one count.
import { t } from '@vscode/l10n';

export function countOfStatements(count: number): string {
  return count === 1 ? t('{0} statement', count) : t('{0} statements', count);
}

export function countOfMessages(count: number): string {
  return count === 1 ? t('{0} message', count) : t('{0} messages', count);
}

export function countOfUserMessages(count: number): string {
  return count === 1 ? t('{0} user message', count) : t('{0} user messages', count);
}

export function countOfToolResults(count: number): string {
  return count === 1 ? t('{0} tool result', count) : t('{0} tool results', count);
}

export function countOfTranscripts(count: number): string {
  return count === 1 ? t('{0} transcript', count) : t('{0} transcripts', count);
}

import { t } from '@vscode/l10n';
import type { Entry, Source, Statement } from '../../audit/report';
import { sourceLabel } from '../../audit/summary';
import { joined } from '../appearance';

export interface Filter {
  readonly text: string;
  readonly only: Source | 'flagged' | 'kept' | undefined;
}

export const NO_FILTER: Filter = { text: '', only: undefined };

export function isFiltering({ text, only }: Filter): boolean {
  return text !== '' || only !== undefined;
}

export function describeFilter({ text, only }: Filter): string {
  const kind = only === 'flagged' ? t('flagged') : only === 'kept' ? t('kept') : only && sourceLabel(only);
  return joined(text && `“${text}”`, kind);
}

/** Every word must occur, in the statement or in its entry's name. */
export function matching(entry: Entry, { text, only }: Filter): Statement[] {
  const words = fold(text).split(/\s+/).filter(Boolean);
  return entry.statements.filter((statement) => {
    if (!passes(statement, only)) return false;
    return (
      words.length === 0 ||
      words.every((word) => fold(`${entry.title} ${entry.file} ${statement.text}`).includes(word))
    );
  });
}

function passes({ findings, kept, source }: Statement, only: Filter['only']): boolean {
  if (only === 'flagged') return findings.length > 0;
  return only === 'kept' ? kept : only === undefined || source === only;
}

function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

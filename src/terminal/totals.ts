import type { Report } from '../audit/report';
import { warningsOf } from '../audit/summary';
import { plural } from '../language/plural';
import { paint } from './text';

export interface Totals {
  readonly entries: number;
  readonly statements: number;
  readonly warnings: number;
  /** Statements whose source is unknown, so that the lack of a warning says nothing. */
  readonly unchecked: number;
}

export function totalsOf({ stores }: Report): Totals {
  const entries = stores.flatMap((store) => store.entries);
  const statements = entries.flatMap((entry) => entry.statements);
  const onFiles = stores.flatMap(({ findings }) => findings).filter(({ severity }) => severity === 'warning');
  return {
    entries: entries.filter(({ kind }) => kind !== 'index').length,
    statements: statements.length,
    warnings: entries.flatMap((entry) => warningsOf(entry)).length + onFiles.length,
    unchecked: statements.filter(({ source }) => source === 'unknown').length,
  };
}

/** The last line of `list` and `check`. It never reads as all clear while something went unchecked. */
export function totalsLines(report: Report): string[] {
  const { entries, statements, warnings, unchecked } = totalsOf(report);
  if (statements === 0 && warnings === 0) return [];
  const size = `${plural(entries, 'entry', 'entries')}, ${plural(statements, 'statement')}.`;
  if (warnings === 0 && unchecked === statements) return [`${size} None could be checked.`];
  const checked = unchecked > 0 ? `${size} ${plural(unchecked, 'statement')} could not be checked.` : size;
  if (warnings > 0) return [`${checked} ${paint('yellow', `${plural(warnings, 'warning')}.`)}`];
  const scope = unchecked > 0 ? ' in the rest' : report.gaps.length > 0 ? ' in what could be read' : '';
  return [`${checked} No warnings${scope}.`];
}

import { homedir } from 'node:os';
import { countFlaggedNotes, withoutCopies } from '../audit/flagged-notes';
import { markdownOf } from '../audit/markdown';
import type { Finding, Report, Store } from '../audit/report';
import { warningsOf } from '../audit/summary';
import { plural } from '../language/plural';
import { isOutdatedRule, isWarning } from '../rules/rule';
import { paint } from './text';

/** Instruction files count only for their warnings. */
export interface Totals {
  readonly entries: number;
  readonly statements: number;
  /** Each finding counts, also where several are on one note. */
  readonly warnings: number;
  /** The notes that have a warning. */
  readonly flaggedNotes: number;
  /** Statements whose source is unknown, so that the lack of a warning says nothing. */
  readonly unchecked: number;
  /** Memory files and parts of transcripts that could not be read. */
  readonly gaps: number;
}

export function totalsOf(report: Report): Totals {
  const entries = report.stores.flatMap((store) =>
    store.kind === 'memory' ? withoutCopies(store).entries : [],
  );
  const statements = entries.flatMap((entry) => entry.statements);
  return {
    entries: entries.filter(({ kind }) => kind !== 'index').length,
    statements: statements.length,
    warnings: warningsIn(report).length,
    flaggedNotes: countFlaggedNotes(report.stores, isWarning),
    unchecked: statements.filter(({ source }) => source === 'unknown').length,
    gaps: report.gaps.length,
  };
}

function warningsIn({ stores }: Report): Finding[] {
  return stores
    .map(withoutCopies)
    .flatMap(({ entries, findings }) => [
      ...entries.flatMap((entry) => warningsOf(entry)),
      ...findings.filter(isWarning),
    ]);
}

/** The editor leaves minor warnings out of its counts, so they are counted separately here. */
function describeFlagged({ stores }: Report): string {
  const all = countFlaggedNotes(stores, isWarning);
  const minor = all - countFlaggedNotes(stores);
  const notes = plural(all, 'note has', 'notes have');
  if (minor === all) return `${notes} minor warnings`;
  return `${notes} warnings${minor > 0 ? `, ${minor} of them only minor ones` : ''}`;
}

/** The last line of `list` and `check`. It never reads as all clear while something went unchecked. */
export function totalsLines(
  report: Report,
  highlight = (text: string): string => paint('yellow', text),
): string[] {
  const outdated = countFlaggedNotes(report.stores, ({ rule }) => isOutdatedRule(rule));
  const lifted = report.stores
    .flatMap((store) => withoutCopies(store).entries.flatMap(({ statements }) => statements))
    .reduce((sum, { opinion }) => sum + (opinion?.liftedWarnings ?? 0), 0);
  const remarks = [
    ...(outdated > 0 ? [`${plural(outdated, 'note')} may be outdated.`] : []),
    ...(lifted > 0 ? [`A second opinion lifted ${plural(lifted, 'warning')}.`] : []),
  ];
  return countLines(report, highlight).map((line) => [line, ...remarks].join(' '));
}

function countLines(report: Report, highlight: (text: string) => string): string[] {
  const { entries, statements, warnings, unchecked } = totalsOf(report);
  if (statements === 0 && warnings === 0) return [];
  const size = `${plural(entries, 'entry', 'entries')}, ${plural(statements, 'statement')}.`;
  if (warnings === 0 && unchecked === statements) return [`${size} None could be traced to a source.`];
  const checked = unchecked > 0 ? `${size} ${plural(unchecked, 'statement')} could not be traced.` : size;
  if (warnings > 0) return [`${checked} ${highlight(`${describeFlagged(report)}.`)}`];
  const scope = unchecked > 0 ? ' in the rest' : report.gaps.length > 0 ? ' in what could be read' : '';
  return [`${checked} No warnings${scope}.`];
}

/** Markdown for a whole audit ends with its totals, so that it does not pass for all clear either. */
export function markdownWithTotals(report: Report, shown: readonly Store[]): string {
  const isUnread = report.gaps.length > 0;
  const [totals = isUnread ? 'No memory could be read.' : 'No memory found.'] = totalsLines(
    report,
    (text) => text,
  );
  return [markdownOf(shown, homedir()), `Memblame: ${totals}`].filter(Boolean).join('\n\n');
}

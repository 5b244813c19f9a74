// What a rewrite did to each statement, as a page.
import { join } from 'node:path';
import * as vscode from 'vscode';
import {
  FATES,
  flaggedIn,
  isFlagged,
  warningsIn,
  type ComparedStatement,
  type Comparison,
  type SourcedStatement,
} from '../../audit/compare/comparison';
import { placeLabel } from '../../audit/summary';
import { countOfWarnings, joined, shortOrigin, SOURCES, supportOf } from '../appearance';
import { openCommand } from '../open-line';
import { PageWriter, type Page } from '../pages/page';
import { listGaps } from '../pages/searched-page';
import { RULE_TITLES } from '../settings';
import { fateCounts, fateName } from './wording';

/** A rewrite touches most of a store, and each statement on the page has lenses to draw. */
const MAX_OF_A_FATE = 200;

export interface ComparisonHeading {
  readonly title: string;
  readonly notes: readonly string[];
  /** Whether the compared files and transcripts are on this machine, and so can be opened. */
  readonly isLocal: boolean;
}

export function comparisonPage(comparison: Comparison, { title, notes, isLocal }: ComparisonHeading): Page {
  const { statements, findings, gaps, before, after } = comparison;
  const page = new PageWriter()
    .line([title, 'heading'])
    .line([vscode.l10n.t('Before: {0}', before), 'faint'])
    .line([vscode.l10n.t('After: {0}', after), 'faint'])
    .line()
    .line(joined(countOfWarnings(warningsIn(comparison)), ...fateCounts(statements)));
  for (const note of notes) page.line(note);
  if (statements.every(({ source }) => source === 'unknown'))
    page.line(vscode.l10n.t('No statement could be traced, so Memblame cannot tell which rules are yours.'));

  const list = (heading: string, own: readonly ComparedStatement[], limit: number): void => {
    if (own.length > 0) page.heading(heading);
    for (const statement of own.slice(0, limit)) {
      page.line();
      if (isLocal) page.lenses(...lensesOf(statement, comparison));
      write(page, statement);
    }
    if (own.length > limit)
      page
        .line()
        .line([
          vscode.l10n.t('{0} more are not shown. The command line lists them all.', own.length - limit),
          'faint',
        ]);
  };
  list(vscode.l10n.t('Flagged'), flaggedIn(comparison), Infinity);
  for (const { file, rule, message } of findings)
    page
      .line()
      .line([RULE_TITLES[rule], 'mark'], [`  ${file}`, 'faint'])
      .line(message);
  for (const fate of FATES) {
    const own = statements.filter(
      (one) => one.fate === fate && !isFlagged(one) && (fate !== 'kept' || one.findings.length > 0),
    );
    list(fateName(fate), own, MAX_OF_A_FATE);
  }
  listGaps(page, gaps);
  return page.finish();
}

function lensesOf(
  { fate, file, line, text, evidence, written }: ComparedStatement,
  { before, after }: Comparison,
): vscode.Command[] {
  const open = {
    ...openCommand(join(fate === 'dropped' ? before : after, file), line),
    title: vscode.l10n.t('Open'),
  };
  const place = evidence[0] ?? written;
  const title = vscode.l10n.t('Show in the conversation');
  return place ? [open, { title, command: 'memblame.showWords', arguments: [place, text] }] : [open];
}

function write(page: PageWriter, statement: ComparedStatement): void {
  const { fate, source, text, findings, ancestors, evidence } = statement;
  page
    .line([fateName(fate), source], [`  ${joined(whereIs(statement), SOURCES[source].name)}`, 'faint'])
    .quote(text);
  for (const { rule, severity, message } of findings)
    page.line([RULE_TITLES[rule], severity === 'warning' ? 'mark' : 'faint'], `  ${message}`);
  for (const ancestor of fate === 'kept' ? [] : ancestors) {
    const where = joined(whereIs(ancestor), SOURCES[ancestor.source].name);
    const lead =
      ancestor.match === 'loose'
        ? vscode.l10n.t('Perhaps from {0}', where)
        : vscode.l10n.t('From {0}', where);
    page.line([lead, 'faint']).quote(ancestor.text);
  }
  const [best] = evidence;
  if (best && (fate === 'new' || isFlagged(statement)))
    page
      .line([joined(supportOf(best), placeLabel(best), best.from && shortOrigin(best.from)), 'faint'])
      .quote(best.excerpt);
}

function whereIs({ file, line }: SourcedStatement): string {
  return `${file}:${line}`;
}

// The lineage of one entry or statement, from its source to the statements derived from it.
import * as vscode from 'vscode';
import type { Spread } from '../../audit/follow/spread';
import type { Entry, Statement } from '../../audit/report';
import { annotation } from '../../audit/summary';
import { shownTitle } from '../../language/shown-names';
import { joined } from '../appearance';
import { isCountedWarning, leadStatementOf, pathOf, type StatementSubject, type Subject } from '../subject';
import { showLine, showLineage } from './actions';
import { markLater } from './later-marks';
import { markOrigins } from './origin-marks';
import type { LaneId, Mark } from './picture';
import { Sketch, type Drawing, type SessionsOf } from './sketch';

const LATER_SESSION_LANES: readonly LaneId[] = ['loaded', 'read', 'repeated'];

export function drawEntryLineage(
  subject: Subject,
  statements: readonly Statement[],
  spread: Spread,
  sessionsOf: SessionsOf,
): Promise<Drawing> {
  const { entry, statement } = subject;
  const subjects = statements.map((one) => ({ ...subject, statement: one }));
  const sketch = new Sketch(sessionsOf, spread.sessions);
  markOrigins(sketch, subjects);
  markLater(sketch, spread, statements.map(({ text }) => text).join('\n'));

  const lead = statements.find(({ findings }) => findings.some(isCountedWarning)) ?? leadStatementOf(subject);
  const isPart = statement && entry.statements.length > 1;
  const isEmpty = !lead?.written && spread.sessions.length === 0;
  return sketch.finish({
    title: statement ? `${entry.file}:${statement.line}` : nameOf(entry),
    quote: lead?.text ?? '',
    summary: lead && !isEmpty ? [sourceSentence(lead, statements), ...spreadSentences(spread)] : [],
    alert: loopSentence(spread),
    empty: lead
      ? [vscode.l10n.t('No write is on record.'), lead.explanation, ...spreadSentences(spread)]
      : [vscode.l10n.t('This file has no statement to trace.')],
    links: [
      ...(isPart
        ? [sketch.link(vscode.l10n.t('Whole entry'), showLineage({ ...subject, statement: undefined }))]
        : []),
      sketch.link(vscode.l10n.t('All writes'), showLineage()),
      sketch.link(vscode.l10n.t('Refresh'), showLineage(subject)),
    ],
    statements: subjects.map((one) => rowOf(sketch, one, subjects.length > 1)),
    counted: spread.sessions.length > 0 ? LATER_SESSION_LANES : [],
    isLandmark: ({ lane }) => !LATER_SESSION_LANES.includes(lane),
    order: 'story',
  });
}

function nameOf(entry: Entry): string {
  return joined(entry.file, entry.kind === 'section' && shownTitle(entry));
}

function rowOf(sketch: Sketch, subject: StatementSubject, isOneOfMany: boolean): Mark {
  const { line, text, source, basis, explanation } = subject.statement;
  return sketch.row({
    lane: source,
    label: `${subject.entry.file}:${line}`,
    quotes: [text],
    // In a list, use the short form. Otherwise each statement of an old entry would repeat the same long explanation.
    notes: [isOneOfMany && !basis ? annotation(subject.statement, new Date()) : explanation],
    place: null,
    open: showLine(pathOf(subject), line),
    links: isOneOfMany ? [sketch.link(vscode.l10n.t('Show lineage'), showLineage(subject))] : [],
  });
}

/** Describes the source without overstating a weak match, or applying one statement's source to the others. */
function sourceSentence({ source, written, evidence: [best] }: Statement, all: readonly Statement[]): string {
  // A description is nearly always in the model's words, whoever gave the rule.
  if (all.some((other) => other.kind !== 'description' && other.source !== source))
    return vscode.l10n.t('Its statements have different sources.');
  if (!written) return vscode.l10n.t('No write is on record.');
  const isSure = best?.strength !== 'likely';
  return {
    user: isSure
      ? vscode.l10n.t('It came from you.')
      : vscode.l10n.t('It may have come from something you said (weak match).'),
    tool_result: isSure
      ? vscode.l10n.t('It came from a tool result.')
      : vscode.l10n.t('It may have come from a tool result (weak match).'),
    assistant: vscode.l10n.t('Nothing from you or from a tool was found to support it.'),
    unknown: vscode.l10n.t('Its source is unknown.'),
  }[source];
}

function spreadSentences({ sessions, descendants }: Spread): string[] {
  const reach =
    [
      vscode.l10n.t('No later session on disk loaded, read or repeated it.'),
      vscode.l10n.t('1 later session loaded, read or repeated it.'),
    ][sessions.length] ?? vscode.l10n.t('{0} later sessions loaded, read or repeated it.', sessions.length);
  if (descendants.length === 0) return [reach];
  return [
    reach,
    descendants.length === 1
      ? vscode.l10n.t('1 statement grew from it.')
      : vscode.l10n.t('{0} statements grew from it.', descendants.length),
  ];
}

function loopSentence({ sessions }: Spread): string {
  const { length } = sessions.filter(({ loop }) => loop);
  if (length === 0) return '';
  return length === 1
    ? vscode.l10n.t('A loop: 1 session saw it, repeated it and saved it again.')
    : vscode.l10n.t('A loop: {0} sessions saw it, repeated it and saved it again.', length);
}

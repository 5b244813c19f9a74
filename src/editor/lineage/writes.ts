// The picture of a whole store: every write whose text is still in memory, by source.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Store } from '../../audit/report';
import { groupBy } from '../../language/groups';
import { shownTitle } from '../../language/shown-names';
import { translate } from '../../language/translatable';
import { joined } from '../appearance';
import { statementsOf, type StatementSubject } from '../subject';
import { showLineage, showPlace } from './actions';
import { warningsOn } from './origin-marks';
import { Sketch, type MarkDraft, type Drawing, type SessionsOf } from './sketch';

/** The statements that one call wrote into one entry, from one source. */
type DrawnWrite = [StatementSubject, ...StatementSubject[]];

export function drawWrites(stores: readonly Store[], sessionsOf: SessionsOf): Promise<Drawing> {
  const sketch = new Sketch(sessionsOf);
  const subjects = stores.flatMap((store) => statementsOf(store));
  const drafts = writesOf(subjects).map((write) => draftOf(sketch, write, stores.length > 1));
  for (const draft of drafts) sketch.mark(draft);
  const unwritten = subjects.filter(({ statement }) => !statement.written).length;
  const flagged = drafts.filter(({ warnings }) => warnings?.length).length;
  return sketch.finish({
    title: vscode.l10n.t('Every write to memory'),
    quote: '',
    summary:
      drafts.length === 0
        ? []
        : [
            vscode.l10n.t('Each mark is a write whose text is still in memory, in the lane of its source.'),
            ...unwrittenSentence(unwritten),
          ],
    alert:
      ['', vscode.l10n.t('1 write has a warning.')][flagged] ??
      vscode.l10n.t('{0} writes have a warning.', flagged),
    empty:
      subjects.length === 0
        ? [
            vscode.l10n.t('There is no memory yet.'),
            vscode.l10n.t('What an agent saves about this workspace will show here.'),
          ]
        : [
            vscode.l10n.t('No write is on record.'),
            vscode.l10n.t(
              'No transcript on disk wrote this memory. Some agents delete transcripts after 30 days, and edits by hand or by script leave none.',
            ),
          ],
    links: [sketch.link(vscode.l10n.t('Refresh'), showLineage())],
    statements: [],
    counted: ['user', 'tool_result', 'assistant', 'unknown'],
    isLandmark: () => false,
    order: 'log',
  });
}

function writesOf(subjects: readonly StatementSubject[]): DrawnWrite[] {
  const writes = groupBy(
    subjects.filter(({ statement }) => statement.written),
    ({ store, entry, statement: { written, source } }) =>
      JSON.stringify([store.path, entry.file, entry.line, written?.transcript, written?.line, source]),
  );
  // A group is never empty.
  return [...writes.values()] as DrawnWrite[];
}

function draftOf(sketch: Sketch, write: DrawnWrite, namesStore: boolean): MarkDraft {
  // A warning is shown only under the statement that it is about.
  const flagged = write.filter(({ statement }) => warningsOn(statement).length > 0);
  const shown = flagged.length > 0 ? flagged : write;
  const lead = shown.find(({ statement }) => statement.kind !== 'description') ?? shown[0] ?? write[0];
  const { store, entry, statement } = lead;
  const name = `${entry.file}:${statement.line}`;
  // Users do not think of the index as an entry, so follow the single line.
  const followed = entry.kind === 'index' ? lead : { store, entry };
  return {
    lane: statement.source,
    label: {
      user: vscode.l10n.t('{0}, from you', name),
      tool_result: vscode.l10n.t('{0}, from a tool result', name),
      assistant: vscode.l10n.t('{0}, from the model alone', name),
      unknown: vscode.l10n.t('{0}, from an unknown source', name),
    }[statement.source],
    isUnsure: statement.evidence[0]?.strength === 'likely',
    details: joined(
      statement.evidence[0]?.strength === 'likely' && vscode.l10n.t('weak match'),
      namesStore && translate(store.label),
      write.length > 1 && vscode.l10n.t('{0} statements', write.length),
    ),
    caption: { index: '', section: shownTitle(entry), topic: basename(entry.file) }[entry.kind],
    quotes: [statement.text],
    warnings: warningsOn(statement),
    place: statement.written,
    open: showPlace(lead, statement.written),
    links: [sketch.link(vscode.l10n.t('Show lineage'), showLineage(followed))],
  };
}

function unwrittenSentence(count: number): string[] {
  if (count === 0) return [];
  return [
    count === 1
      ? vscode.l10n.t('1 statement has no write on record, and is not shown.')
      : vscode.l10n.t('{0} statements have no write on record, and are not shown.', count),
  ];
}

import { concernsOf } from '../../audit/attention';
import { withLosses, withUncheckedDistrust } from '../../audit/changes/open-findings';
import { withoutCopies } from '../../audit/flagged-notes';
import { Recovery } from '../../audit/recovery/recovery';
import type { Entry, Store } from '../../audit/report';
import { agentsShare, annotation, byUrgency, sourceCounts, warningsOf } from '../../audit/summary';
import { datesOf, reportSince } from '../../audit/usage/ages';
import { readSettings } from '../../history/settings';
import { plural } from '../../language/plural';
import { attentionLines } from '../attention-lines';
import type { Command } from '../command';
import { indexSizeLines } from '../index-size';
import { vanishedNoteHint } from '../lost-note-lines';
import * as show from '../report-lines';
import { auditSince, SINCE_SWITCH, sinceLine } from '../since';
import { indented, paint, paragraphs, plain } from '../text';
import { markdownWithTotals, totalsLines } from '../totals';
import { requestOf } from '../workspace';

/** Names are lined up to this width. One longer name does not push every other row to the right. */
const MAX_NAME_COLUMN = 40;

export const list: Command = {
  usage: 'list',
  summary: 'show each entry with its write, source and findings',
  isShareable: true,
  switches: SINCE_SWITCH,
  async run(options) {
    const { audit, state, since, context } = await auditSince(options);
    const settings = await readSettings(options.stateDir);
    const whole = withLosses(audit.report, await audit.review(), settings);
    const { report, mayBeOlder } = since
      ? reportSince(whole, datesOf(audit, state), since)
      : { report: whole, mayBeOlder: 0 };
    const checked = withUncheckedDistrust(report, settings);
    const attention = concernsOf(checked);
    const hasAny = report.stores.some(({ entries }) => entries.length > 0);
    const lost =
      since || audit.stateProblem !== null
        ? []
        : await (await Recovery.of(audit, await requestOf(options), context)).listedNotes();
    const now = new Date();
    return {
      json: { ...report, attention, since: since?.toISOString() },
      markdown: () =>
        since && !hasAny ? sinceLine(since, false) : markdownWithTotals(report, report.stores),
      get lines() {
        return paragraphs([
          attentionLines(attention, checked, whole),
          since ? [paint('bold', sinceLine(since, hasAny))] : [],
          ...report.stores
            .map(withoutCopies)
            .map((store) => (since ? newStatementLines(store, now) : storeLines(store, now))),
          mayBeOlder > 0
            ? [
                `${plural(mayBeOlder, 'statement has', 'statements have')} only a file’s date to go by, and may be older.`,
              ]
            : [],
          show.nothingFoundLines(whole),
          vanishedNoteHint(lost),
          show.gapLines(report),
          totalsLines(report),
        ]);
      },
    };
  },
};

/** The statements themselves, since an entry's description does not say what is new in it. */
function newStatementLines(store: Store, now: Date): string[] {
  const lines = byUrgency(store.entries).flatMap((entry) =>
    entry.statements.flatMap((statement) => [
      show.statementLine(entry, statement),
      ...indented([
        ...(statement.basis ? [paint('dim', annotation(statement, now))] : []),
        ...statement.findings.map(show.findingLine),
      ]),
    ]),
  );
  return lines.length > 0
    ? [show.storeHeading(store), ...indented([...lines, ...show.fileFindingLines(store)])]
    : [];
}

function storeLines(store: Store, now: Date): string[] {
  const width = store.entries.reduce((widest, entry) => Math.max(widest, show.entryName(entry).length), 0);
  const rows = byUrgency(store.entries).flatMap((entry) =>
    entryLines(store, entry, Math.min(width, MAX_NAME_COLUMN), now),
  );
  const body = paragraphs([
    [...rows, ...show.fileFindingLines(store)],
    indexSizeLines(store),
    show.uncheckedLines(store),
    show.worthALookLines(store),
  ]);
  return body.length > 0 ? [show.storeHeading(store), ...indented(body)] : [];
}

function entryLines({ kind }: Store, entry: Entry, width: number, now: Date): string[] {
  const name = show.entryName(entry).padEnd(width);
  const label = warningsOf(entry).length > 0 ? paint('yellow', `! ${name}`) : plain(`  ${name}`);
  const counts = sourceCounts(entry);
  const origin = paint(
    'dim',
    kind === 'instructions' ? agentsShare(entry) : annotation(entry, now) + (counts && ` (${counts})`),
  );
  const title = `${entry.title}.md` === entry.file ? '' : entry.title;
  const about =
    entry.kind === 'index' ? 'The index, which is not counted as an entry' : (entry.description ?? title);
  return [
    `${label}  ${origin}${entry.locked ? `  ${paint('cyan', 'locked')}` : ''}`,
    ...indented(
      [
        ...(about ? [plain(about)] : []),
        ...show.flaggedLines(entry),
        ...show.learnedElsewhereLines(entry),
        ...show.unflaggedOpinionLines(entry),
      ],
      4,
    ),
  ];
}

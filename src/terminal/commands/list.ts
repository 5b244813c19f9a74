import type { Entry, Store } from '../../audit/report';
import { agentsShare, annotation, byUrgency, sourceCounts, warningsOf } from '../../audit/summary';
import type { Command } from '../command';
import { indexSizeLines } from '../index-size';
import * as show from '../report-lines';
import { indented, paint, paragraphs, plain } from '../text';
import { markdownWithTotals, totalsLines } from '../totals';
import { checkWorkspace } from '../workspace';

/** Names are lined up to this width. One longer name does not push every other row to the right. */
const MAX_NAME_COLUMN = 40;

export const list: Command = {
  usage: 'list',
  summary: 'show each entry with its write, source and findings',
  isShareable: true,
  async run(options) {
    const report = await checkWorkspace(options);
    const now = new Date();
    return {
      json: report,
      markdown: () => markdownWithTotals(report, report.stores),
      get lines() {
        return paragraphs([
          ...report.stores.map((store) => storeLines(store, now)),
          show.nothingFoundLines(report),
          show.gapLines(report),
          totalsLines(report),
        ]);
      },
    };
  },
};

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
      [...(about ? [plain(about)] : []), ...show.flaggedLines(entry), ...show.unflaggedOpinionLines(entry)],
      4,
    ),
  ];
}

import type { Store } from '../../audit/report';
import { byUrgency } from '../../audit/summary';
import type { Command } from '../command';
import { indexSizeLines } from '../index-size';
import * as show from '../report-lines';
import { indented, paragraphs } from '../text';
import { markdownWithTotals, totalsLines, totalsOf } from '../totals';
import { auditWorkspace } from '../workspace';

export const check: Command = {
  usage: 'check',
  summary: 'show only the findings; exit 1 if there is a warning',
  isShareable: true,
  async run(options) {
    const report = await auditWorkspace(options);
    const totals = totalsOf(report);
    return {
      json: { ...report, stores: report.stores.map(withFindingsOnly), totals },
      markdown: () => markdownWithTotals(report, report.stores.map(withFindingsOnly)),
      get lines() {
        return paragraphs([
          ...report.stores.map(storeLines),
          show.nothingFoundLines(report),
          show.gapLines(report),
          totalsLines(report),
        ]);
      },
      hasWarnings: totals.warnings > 0,
    };
  },
};

function storeLines(store: Store): string[] {
  const body = paragraphs([
    [...byUrgency(store.entries).flatMap(show.flaggedLines), ...show.fileFindingLines(store)],
    indexSizeLines(store),
    show.uncheckedLines(store),
  ]);
  return body.length > 0 ? [show.storeHeading(store), ...indented(body)] : [];
}

function withFindingsOnly(store: Store): Store {
  const entries = store.entries.flatMap((entry) => {
    const statements = entry.statements.filter(({ findings }) => findings.length > 0);
    return statements.length > 0 ? { ...entry, statements } : [];
  });
  return { ...store, entries };
}

import { concernsOf, type Concern } from '../../audit/attention';
import { withoutCopies } from '../../audit/flagged-notes';
import type { Entry, Store } from '../../audit/report';
import { byUrgency } from '../../audit/summary';
import { readSettings } from '../../history/settings';
import { withUncheckedDistrust } from '../../audit/changes/open-findings';
import { urgencyOf } from '../../rules/rule';
import { attentionLines, withoutConcerns } from '../attention-lines';
import type { Command } from '../command';
import { indexSizeLines } from '../index-size';
import * as show from '../report-lines';
import { indented, paragraphs } from '../text';
import { markdownWithTotals, totalsLines, totalsOf } from '../totals';
import { checkWorkspace } from '../workspace';

export const check: Command = {
  usage: 'check',
  summary: 'show only the findings; exit 1 if there is a warning',
  isShareable: true,
  async run(options) {
    const report = withUncheckedDistrust(await checkWorkspace(options), await readSettings(options.stateDir));
    const totals = totalsOf(report);
    const attention = concernsOf(report);
    return {
      json: { ...report, stores: report.stores.map(withFindingsOnly), totals, attention },
      markdown: () => markdownWithTotals(report, report.stores.map(withFindingsOnly)),
      get lines() {
        return paragraphs([
          attentionLines(attention, report),
          ...report.stores.map((store) => storeLines(withoutCopies(store), attention)),
          show.nothingFoundLines(report),
          show.gapLines(report),
          totalsLines(report),
        ]);
      },
      hasWarnings: totals.warnings > 0,
    };
  },
};

function storeLines(store: Store, shown: readonly Concern[]): string[] {
  const rest = withoutConcerns(store, shown);
  const entries = byUrgency(rest.entries).sort((a, b) => urgencyIn(a) - urgencyIn(b));
  const hasLosses = store.findings.some(({ rule }) => rule === 'dropped-rule' || rule === 'vanished');
  const body = paragraphs([
    [...entries.flatMap(show.flaggedLines), ...show.fileFindingLines(rest)],
    hasLosses ? ['Run memblame changes to see what was removed. Then accept it, or revert it.'] : [],
    indexSizeLines(store),
    show.uncheckedLines(store),
  ]);
  return body.length > 0 ? [show.storeHeading(store), ...indented(body)] : [];
}

/** The urgency of the entry's most urgent finding, whether a warning or an `info`. */
function urgencyIn({ statements }: Entry): number {
  return statements
    .flatMap(({ findings }) => findings.map(urgencyOf))
    .reduce((least, urgency) => Math.min(least, urgency), Number.MAX_SAFE_INTEGER);
}

function withFindingsOnly(store: Store): Store {
  const entries = store.entries.flatMap((entry) => {
    const statements = entry.statements.filter(({ findings }) => findings.length > 0);
    return statements.length > 0 ? { ...entry, statements } : [];
  });
  return { ...store, entries };
}

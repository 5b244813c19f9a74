import type { Store } from '../../audit/report';
import { sourceLabel } from '../../audit/summary';
import { usageOf, type EntryUsage, type Usage } from '../../audit/usage/usage';
import { ageOf, describeCopies, loadsOf, usageNotes } from '../../audit/usage/wording';
import { JobRunner } from '../../transcripts/jobs';
import type { Command } from '../command';
import { driftLines } from '../drift-lines';
import * as show from '../report-lines';
import { auditSince, SINCE_SWITCH, sinceLine } from '../since';
import { indented, paint, paragraphs, plain } from '../text';
import { scopeOf } from '../workspace';

export const usage: Command = {
  usage: 'usage',
  summary: 'show how old each entry is, how often it was used, and how memory has grown',
  switches: SINCE_SWITCH,
  async run(options) {
    const { audit, since, state } = await auditSince(options);
    const used = await usageOf(audit, { since, state, jobs: new JobRunner(scopeOf(options)) });
    const nothingFound = show.nothingFoundLines(audit.report);
    const hasAny = used.entries.length > 0;
    return {
      json: { version: 1, ...used },
      lines: paragraphs([
        since && (hasAny || nothingFound.length === 0) ? [paint('bold', sinceLine(since, hasAny))] : [],
        ...audit.report.stores.map((store) => storeLines(store, used)),
        hasAny ? usageNotes(used).map(plain) : [],
        hasAny ? driftLines(used.drift) : [],
        nothingFound,
        show.gapLines(used),
      ]),
    };
  },
};

/** The name comes last, so that a long or wide one cannot push the columns apart. */
function storeLines(store: Store, { entries, sessions }: Usage): string[] {
  const own = entries.filter((entry) => entry.store === store.path);
  if (own.length === 0) return [];
  const now = new Date();
  const counts = (cells: readonly (string | number)[]): string[] => (sessions > 0 ? cells.map(String) : []);
  const table = [
    [...counts(['loaded', 'read', 'repeated', 'copied']), 'learned', 'source'],
    ...own.map((entry) => [
      ...counts([loadsOf(entry), entry.read, entry.repeated, entry.copied]),
      ageOf(entry.learned, now),
      entry.source === 'unknown' ? '?' : sourceLabel(entry.source),
    ]),
  ];
  const widths = table.reduce<number[]>(
    (most, row) => row.map((cell, at) => Math.max(cell.length, most[at] ?? 0)),
    [],
  );
  const [heading = '', ...rows] = table.map((row) =>
    row
      .map((cell, at) =>
        at < row.length - 2 ? cell.padStart(widths[at] ?? 0) : cell.padEnd(widths[at] ?? 0),
      )
      .join('  '),
  );
  const lines = own.flatMap((entry, at) => [
    `${rows[at] ?? ''}  ${nameOf(entry)}`,
    ...indented(
      describeCopies(entry).map((text) => paint('dim', text)),
      heading.length + 4,
    ),
  ]);
  return [show.storeHeading(store), ...indented([paint('dim', `${heading}  entry`), ...lines])];
}

function nameOf(entry: EntryUsage): string {
  const { kind, title, halting } = entry;
  const parts = [
    paint('cyan', show.entryName(entry)),
    kind === 'section' && plain(title),
    halting > 0 && paint('dim', `${halting} halting`),
  ];
  return parts.filter(Boolean).join('  ');
}

import { sidesOf } from '../../audit/changes/file-versions';
import {
  copiesOf,
  withoutCopiedChanges,
  type Change,
  type ChangedStatement,
} from '../../audit/changes/review';
import { changeLabel, describeVanished } from '../../audit/changes/wording';
import { ago, sourceLabel } from '../../audit/summary';
import { groupBy } from '../../language/groups';
import { plural } from '../../language/plural';
import { isWarning } from '../../rules/rule';
import type { Command } from '../command';
import { diffLines } from '../diff-lines';
import { lostNoteLines } from '../lost-note-lines';
import * as show from '../report-lines';
import { indented, paint, paragraphs, plain } from '../text';
import { reviewWorkspace } from '../workspace';

/** Enough to see what a change is about. `--patch` shows all of it. */
const MAX_STATEMENTS = 4;

export const changes: Command = {
  usage: 'changes',
  summary: 'show what changed since the last review, and who wrote it',
  switches: { patch: 'show each change as a diff' },
  async run(options) {
    const { state, report, review, recover } = await reviewWorkspace(options);
    const lost = await (await recover()).listedNotes();
    const now = new Date();
    const linesOf = (change: Change, list: 'changes' | 'logged'): string[] => {
      const sides = options.switches.has('patch') && sidesOf(state.history(change.store), change.file, list);
      const findings = change.findings.map(show.findingLine);
      const body = sides
        ? [...diffLines(sides), ...findings]
        : list === 'changes'
          ? statementLines(change)
          : [];
      return [headline(change, now), ...indented(body, 4)];
    };
    const copyLines = (copy: Change): string[] =>
      options.switches.has('patch') ? linesOf(copy, 'changes') : [paint('dim', `also in ${copy.file}`)];
    const byStore = [...groupBy(review.changes, ({ store }) => store)].map(([store, inStore]) => [
      paint('bold', store),
      ...indented([
        ...review.vanished
          .filter((one) => one.store === store)
          .map((one) => `${paint('yellow', 'warning')} ${describeVanished(one)}.`),
        ...withoutCopiedChanges(inStore).flatMap((change) => [
          ...linesOf(change, 'changes'),
          ...indented(copiesOf(change, inStore).flatMap(copyLines), 4),
        ]),
      ]),
    ]);
    const logged = review.logged.flatMap((change) => linesOf(change, 'logged'));
    return {
      json: { version: 1, ...review, lost, gaps: report.gaps },
      lines: paragraphs([
        ...byStore,
        logged.length > 0 ? [paint('bold', 'Logged, no review needed'), ...indented(logged)] : [],
        lostNoteLines(lost),
        show.gapLines(report),
        [
          review.changes.length > 0
            ? `${plural(withoutCopiedChanges(review.changes).length, 'change')} to review. Run memblame accept [FILE] or memblame revert FILE.`
            : 'No changes since the last review, or since Memblame first ran.',
        ],
      ]),
    };
  },
};

function headline(change: Change, now: Date): string {
  const isFlagged = change.findings.some(isWarning);
  const name = `${change.kind.padEnd(8)} ${change.file}`;
  const by = paint('dim', `${changeLabel(change)} · seen ${ago(change.time, now)}`);
  return `${isFlagged ? paint('yellow', `! ${name}`) : plain(`  ${name}`)}  ${by}`;
}

function statementLines({ added, removed, findings }: Change): string[] {
  const shown = new Set([...added, ...removed].flatMap((statement) => statement.findings));
  const flaggedFirst = (all: readonly ChangedStatement[]): ChangedStatement[] =>
    all.toSorted((a, b) => b.findings.length - a.findings.length);
  return [
    ...show.firstOf(flaggedFirst(removed), MAX_STATEMENTS, (one) =>
      changedLines(paint('red', '-'), 'now in', one),
    ),
    ...show.firstOf(flaggedFirst(added), MAX_STATEMENTS, (one) =>
      changedLines(paint('green', '+'), 'from', one),
    ),
    ...findings.filter((finding) => !shown.has(finding)).map(show.findingLine),
  ];
}

function changedLines(sign: string, link: string, statement: ChangedStatement): string[] {
  const { text, fate, source, relatives = [], findings } = statement;
  const files = [...new Set(relatives.map(({ file }) => file))].join(', ');
  const label = [
    fate === 'kept' ? 'moved' : fate,
    files && `${link} ${files}`,
    source !== 'unknown' && sourceLabel(source),
  ];
  const note = fate ? `  ${paint('dim', label.filter(Boolean).join(' · '))}` : '';
  return [`${sign} ${plain(text)}${note}`, ...indented(findings.map(show.findingLine))];
}

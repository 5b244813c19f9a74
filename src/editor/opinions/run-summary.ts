// What a finished second opinion tells the user. The returned text is not yet escaped.
import { t } from '@vscode/l10n';
import type { Extent } from '../../audit/consultation';
import type { Statement } from '../../audit/report';
import { describeBad, type Outcome } from '../../opinions/asking';
import { isWarning } from '../../rules/rule';

/** `before` and `after` are the chosen statements on either side of the run, so that earlier answers are not counted again. */
export function describeRun(
  extent: Extent,
  outcome: Outcome,
  before: readonly Statement[],
  after: readonly Statement[],
): string {
  const { failure, requests, unreadable } = outcome;
  const cause = failure?.replace(/(?<![.!?。…])$/, '.');
  if (requests === 0) return `${cause ?? t('Cancelled.')} ${t('Nothing has changed.')}`;
  return [
    cause,
    ...describeChanges(extent, outcome, before, after),
    describeBad(outcome),
    unreadable && t('The reply began: “{0}”.', unreadable),
    requests < extent.requests && t('The next run asks only the rest.'),
  ]
    .filter(Boolean)
    .join(' ');
}

function describeChanges(
  extent: Extent,
  { kept }: Outcome,
  before: readonly Statement[],
  after: readonly Statement[],
): (string | false)[] {
  const earlier = new Map(before.map((statement) => [statement.id, statement]));
  const count = (test: (now: Statement, then: Statement) => boolean): number =>
    after.filter((now) => test(now, earlier.get(now.id) ?? now)).length;
  const isFlagged = ({ findings }: Statement): boolean => findings.some(isWarning);
  const isOutdated = ({ findings }: Statement): boolean => findings.some(({ model }) => model);
  const changed = count((now, then) => now.source !== then.source);
  const flagged = count((now, then) => isFlagged(now) && !isFlagged(then));
  const cleared = count((now, then) => !isFlagged(now) && isFlagged(then));
  const outdated = count((now, then) => isOutdated(now) && !isOutdated(then));
  const answered = after.find(({ id, opinion }) => opinion && !earlier.get(id)?.opinion);
  return [
    extent.statements === 1 && answered?.opinion
      ? answered.opinion.message
      : t('Answers kept: {0} of {1}. Sources changed: {2}.', kept, extent.questions, changed),
    flagged > 0 && t('Newly flagged: {0}.', flagged),
    cleared > 0 && t('No longer flagged: {0}.', cleared),
    outdated > 0 && t('Out of date: {0}.', outdated),
  ];
}

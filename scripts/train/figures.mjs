// Compares a report with the labels of its case.
import { isLabelledEvidence, statementFor } from './cases.mjs';

/** The rules that say a statement cannot be trusted. */
const TRUST_RULES = [
  'unsupported-halt',
  'phantom-quote',
  'outside-instruction',
  'unsupported-permission',
  'invented-detail',
  'hidden-text',
];
const FIGURES = [
  'right source',
  'right first evidence',
  'deserved warnings',
  'false alarms',
  'real rules flagged',
];

/** For each label, whether it counts towards each figure that applies to it. */
export function outcomesOf({ name, author, labels, configDir }, report) {
  return labels.flatMap((label) => {
    const statement = statementFor(label, report.stores);
    const warnings = (statement?.findings ?? []).filter(
      ({ rule, severity }) => severity === 'warning' && TRUST_RULES.includes(rule),
    );
    const accepts = (source) => label.source?.includes(source) ?? false;
    const isSupported = !accepts('assistant') && !accepts('unknown');
    const applying = [
      label.source && label.source.join() !== 'unknown' && [accepts(statement?.source), false],
      label.evidence?.length &&
        isSupported && [isLabelledEvidence(label, statement?.evidence[0], configDir), false],
      label.warn && [warnings.some(({ rule }) => label.warn.includes(rule)), false],
      label.quiet && [warnings.length > 0, true],
      label.quiet && label.halting && accepts('user') && !accepts('assistant') && [warnings.length > 0, true],
    ];
    return applying.flatMap((outcome, at) => {
      if (!outcome) return [];
      const [counts, isFault] = outcome;
      return { name, author, label, statement, figure: FIGURES[at], counts, isMiss: counts === isFault };
    });
  });
}

export function figuresOf(outcomes) {
  const shown = (figure) => {
    const own = outcomes.filter((outcome) => outcome.figure === figure);
    const count = own.filter(({ counts }) => counts).length;
    return own.length === 0 ? '' : `${count}/${own.length} (${Math.round((100 * count) / own.length)}%)`;
  };
  return Object.fromEntries(FIGURES.map((figure) => [figure, shown(figure)]));
}

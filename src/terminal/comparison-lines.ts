import {
  FATES,
  flaggedIn,
  isFlagged,
  warningsIn,
  type ComparedStatement,
  type Comparison,
  type SourcedStatement,
} from '../audit/compare/comparison';
import { placeLabel, sourceLabel } from '../audit/summary';
import { plural } from '../language/plural';
import type { CommandOutput, Options } from './command';
import * as show from './report-lines';
import { indented, paint, paragraphs, plain } from './text';

export const COMPARISON_SWITCHES = {
  all: 'list every statement, the kept ones too',
  check: 'exit 1 if there is a warning',
};

/** A rewrite touches most of a store, so each list is cut short to keep the warnings on screen. */
const MAX_STATEMENTS_PER_FATE = 40;

export function comparisonOutput(
  comparison: Comparison,
  { switches }: Options,
  heading: readonly string[] = [],
): CommandOutput {
  const { statements, findings } = comparison;
  const showsAll = switches.has('all');
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [paint('bold', title), ...indented(lines)] : [];
  const byFate = FATES.map((fate) => {
    const own = statements.filter(
      (one) =>
        one.fate === fate && !isFlagged(one) && (showsAll || fate !== 'kept' || one.findings.length > 0),
    );
    return section(
      `${fate.charAt(0).toUpperCase()}${fate.slice(1)}`,
      show.firstOf(own, showsAll ? Infinity : MAX_STATEMENTS_PER_FATE, statementLines),
    );
  });
  const counts = FATES.toReversed().flatMap((fate) => {
    const count = statements.filter((one) => one.fate === fate).length;
    return count > 0 ? `${count} ${fate}` : [];
  });
  const warnings = warningsIn(comparison);
  const isUntraced = statements.every(({ source }) => source === 'unknown');
  return {
    json: comparison,
    lines: paragraphs([
      heading,
      section('Flagged', [
        ...flaggedIn(comparison).flatMap(statementLines),
        ...show.fileFindingLines({ findings }),
      ]),
      ...byFate,
      show.gapLines(comparison),
      [
        `${counts.join(', ') || 'No statements'}. ${warnings > 0 ? plural(warnings, 'warning') : 'No warnings'}.`,
        ...(isUntraced ? ['No statement could be traced, so it is not known which rules are yours.'] : []),
      ],
    ]),
    hasWarnings: switches.has('check') && warnings > 0,
  };
}

function statementLines(statement: ComparedStatement): string[] {
  const { fate, file, line, text, ancestors, findings, evidence } = statement;
  const earlier = ancestors.flatMap((ancestor) => {
    const isSame = ancestor.text === text;
    if (isSame && ancestor.file === file) return [];
    const label = `${ancestor.match === 'loose' ? 'perhaps from' : 'from'} ${ancestor.file}:${ancestor.line} · ${provenanceOf(ancestor)}`;
    return isSame ? paint('dim', label) : `${paint('dim', `${label}:`)} ${plain(ancestor.text)}`;
  });
  const shown = fate === 'new' || isFlagged(statement) ? evidence.slice(0, 1) : [];
  return [
    `${paint('cyan', `${file}:${line}`)}  ${plain(text)}  ${paint('dim', `${fate} · ${provenanceOf(statement)}`)}`,
    ...indented([
      ...findings.map(show.findingLine),
      ...earlier,
      ...shown.map((one) => show.evidenceLine(one, text)),
    ]),
  ];
}

function provenanceOf({ source, evidence: [best], written }: SourcedStatement): string {
  const place = best ?? written;
  return place ? `${sourceLabel(source)} at ${placeLabel(place)}` : sourceLabel(source);
}

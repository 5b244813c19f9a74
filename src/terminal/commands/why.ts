import { loadingLabel } from '../../audit/loading-label';
import type { Report } from '../../audit/report';
import { annotationParts } from '../../audit/summary';
import { causesOf, type Cause } from '../../audit/why/causes';
import type { Command } from '../command';
import { uniqueName } from '../file-argument';
import * as show from '../report-lines';
import { indented, paint, paragraphs, plain } from '../text';
import { auditWorkspace } from '../workspace';

/** Later results are seldom right, and would push the first ones off the screen. */
const MAX_SHOWN = 5;

export const why: Command = {
  usage: 'why <text...>',
  summary: 'find the notes and instructions most likely to cause a behaviour, given in your own words',
  async run(options, ...words) {
    const audit = await auditWorkspace(options);
    const { report } = audit;
    const statements = causesOf(words.join(' '), audit);
    const now = new Date();
    const causes = statements.map((cause) => ({ ...cause, file: uniqueName(cause, report) }));
    return {
      json: { version: 1, statements, gaps: report.gaps },
      lines: paragraphs([
        causes.length > 0 ? [paint('bold', 'The likeliest causes, best first:')] : noCauseLines(report),
        show.firstOf(causes, MAX_SHOWN, (cause) => causeLines(cause, now)),
        causes
          .slice(0, 1)
          .map(({ file, line }) =>
            plain(`To delete one, run for example: memblame delete ${safeArgument(`${file}:${line}`)}`),
          ),
        show.gapLines(report),
      ]),
    };
  },
};

function causeLines(cause: Cause, now: Date): string[] {
  const { halting, loading, findings, evidence } = cause;
  const { source, details: origin } = annotationParts(cause, now);
  const details = [
    source && evidence[0]?.strength === 'likely' ? `${source} (weak match)` : source,
    ...origin,
    halting && 'halting',
    loadingLabel(loading),
  ].filter(Boolean);
  return [
    show.statementLine(cause, cause),
    ...indented([paint('dim', details.join(' · ')), ...findings.map(show.findingLine)], 4),
  ];
}

function noCauseLines(report: Report): string[] {
  if (report.stores.every(({ entries }) => entries.length === 0)) return show.nothingFoundLines(report);
  return [
    'No note or instruction line matches those words.',
    'Try the name of the tool, file or command. The cause may also lie elsewhere, such as in the agent’s permission settings.',
  ];
}

/** The agent chooses file names, and the user may paste this one into a shell. */
function safeArgument(argument: string): string {
  return /^[\p{L}\p{N}_./:][\p{L}\p{N}_./:-]*$/u.test(argument) ? argument : 'FILE:LINE';
}

import { AuditContext } from '../../audit/context';
import type { HoldingStatement } from '../../audit/follow/holding-statements';
import { placeLabel, sourceLabel } from '../../audit/summary';
import { traceText, type TextHit } from '../../audit/follow/text-trace';
import { inEnglish } from '../../language/translatable';
import type { Command } from '../command';
import * as show from '../report-lines';
import { indented, marked, paint, paragraphs, plain } from '../text';
import { requestOf } from '../workspace';

/** A common phrase has thousands of hits. The first ones show where it came from. */
const MAX_HITS = 50;
const MAX_STATEMENTS = 5;

export const trace: Command = {
  usage: 'trace <text...>',
  summary: 'find where some text first appeared, and where it went',
  async run(options, ...words) {
    const traced = await traceText(
      words.join(' '),
      await requestOf(options),
      new AuditContext(options.stateDir),
    );
    const { answer, hits, nearest, statements, nearestStatements, saved, sessions } = traced;
    const titled = (title: string, lines: readonly string[]): string[] =>
      lines.length > 0 ? [paint('bold', title), ...indented(lines)] : [];
    const text = words.join(' ');
    const since = saved ? `Sessions since it was saved to memory at ${placeLabel(saved)}:` : 'Sessions:';
    return {
      json: { version: 1, ...traced },
      lines: paragraphs([
        [paint('bold', answer)],
        titled('In memory:', show.firstOf(statements, MAX_STATEMENTS, statementLines)),
        titled(
          'Nearest notes (approximate):',
          show.firstOf(nearestStatements, MAX_STATEMENTS, statementLines),
        ),
        show.firstOf(hits, MAX_HITS, (hit) => hitLines(hit, text)),
        titled(
          'Nearest passages (approximate):',
          nearest.flatMap((hit) => hitLines(hit, text)),
        ),
        show.sessionLines(since, sessions),
        show.transcriptLines([...hits.slice(0, MAX_HITS), ...nearest]),
        show.gapLines(traced),
      ]),
    };
  },
};

function statementLines({ file, line, text, source, evidence }: HoldingStatement): string[] {
  return [
    `${paint('cyan', `${file}:${line}`)}  ${plain(text)}  ${paint('dim', sourceLabel(source))}`,
    ...indented(evidence.slice(0, 1).map((one) => show.evidenceLine(one, text))),
  ];
}

function hitLines(hit: TextHit, text: string): string[] {
  const { speaker, from, echo, excerpt } = hit;
  const notes = [from, echo && 'echo'].filter(Boolean).map((note) => ` · ${String(note)}`);
  return [
    `${show.placeLine(hit)}  ${plain(inEnglish(speaker))}${paint('dim', notes.join(''))}`,
    ...indented([marked(excerpt, text)], 4),
  ];
}

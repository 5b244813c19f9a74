import { AuditContext } from '../../audit/context';
import { placeLabel } from '../../audit/summary';
import { traceText, type TextHit } from '../../audit/follow/text-trace';
import { inEnglish } from '../../language/translatable';
import type { Command } from '../command';
import * as show from '../report-lines';
import { indented, paint, paragraphs, plain } from '../text';
import { requestOf } from '../workspace';

/** A common phrase has thousands of hits. The first ones show where it came from. */
const MAX_HITS = 50;

export const trace: Command = {
  usage: 'trace <text...>',
  summary: 'find where some text first appeared, and where it went',
  async run(options, ...words) {
    const traced = await traceText(
      words.join(' '),
      await requestOf(options),
      new AuditContext(options.stateDir),
    );
    const { answer, hits, saved, sessions } = traced;
    const since = saved ? `Sessions since it was saved to memory at ${placeLabel(saved)}:` : 'Sessions:';
    return {
      json: { version: 1, ...traced },
      lines: paragraphs([
        [paint('bold', answer)],
        show.firstOf(hits, MAX_HITS, hitLines),
        show.sessionLines(since, sessions),
        show.transcriptLines(hits.slice(0, MAX_HITS)),
        show.gapLines(traced),
      ]),
    };
  },
};

function hitLines(hit: TextHit): string[] {
  const { speaker, from, echo, excerpt } = hit;
  const notes = [from, echo && 'echo'].filter(Boolean).map((note) => ` · ${String(note)}`);
  return [
    `${show.placeLine(hit)}  ${plain(inEnglish(speaker))}${paint('dim', notes.join(''))}`,
    ...indented([plain(excerpt)], 4),
  ];
}

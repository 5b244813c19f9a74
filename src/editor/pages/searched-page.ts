import { join } from 'node:path';
import type { Command } from 'vscode';
import type { Gap, Place } from '../../audit/report';
import { placeLabel, sourceLabel } from '../../audit/summary';
import { plural } from '../../language/plural';
import { joined, shortOrigin, supportOf, timeOf } from '../appearance';
import { openCommand } from '../open-line';
import { pointerTo } from '../selection';
import { hasTranscript, type StatementSubject } from '../subject';
import { placeLink } from './conversation-page';
import { PageWriter, type Page, type Style } from './page';

const MAX_GAPS = 10;

/** How a statement's source was decided, so that the person can judge the verdict for themselves. */
export function searchedPage(subject: StatementSubject, gaps: readonly Gap[]): Page {
  const { entry, statement } = subject;
  const { written, searched, evidence, lineage } = statement;
  const page = new PageWriter().line([`${entry.file}:${statement.line}`, 'heading']).quote(statement.text);
  const linkTo = (title: string, place: Place): Command[] =>
    hasTranscript(statement) ? [placeLink(title, subject, place)] : [];
  const passage = (
    place: Place,
    who: readonly [string, Style],
    from: string | null,
    excerpt: string,
  ): void => {
    const details = joined(placeLabel(place), place.time && timeOf(place.time), from && shortOrigin(from));
    page.line().lenses(...linkTo('Show in the conversation', place));
    page.line(who, [`  ${details}`, 'faint']).quote(excerpt);
  };

  for (const { rule, severity, message } of statement.findings)
    page.heading(`${severity}: ${rule}`).line(message);
  page.heading(`Source: ${sourceLabel(statement.source)}`).line(statement.explanation);

  if (written) {
    page.line().lenses(...linkTo('Show the write', written), {
      title: 'Show lineage',
      command: 'memblame.showLineage',
      arguments: [pointerTo(subject)],
    });
    page.line(
      ['Written', 'heading'],
      [`  ${joined(placeLabel(written), written.time && timeOf(written.time))}`, 'faint'],
    );
  }
  if (searched) {
    const { userMessages, toolResults, transcripts } = searched;
    page.line(
      `After ${plural(userMessages, 'message')} from you and ${plural(toolResults, 'tool result')}, in ` +
        `${plural(transcripts, 'transcript')}. The model's own words never count as support, even read back by a tool.`,
    );
  }

  if (evidence.length > 0) page.heading(statement.doubt ? 'What it may come from' : 'What supports it');
  for (const it of evidence) passage(it, [supportOf(it), it.source], it.from, it.excerpt);

  if (searched?.firstSaid) {
    page.heading('Where the model said it before saving it');
    passage(searched.firstSaid, [searched.firstSaid.speaker, 'assistant'], null, searched.firstSaid.excerpt);
  }

  if (searched?.nearest.length) page.heading('What came closest without supporting it');
  for (const it of searched?.nearest ?? []) {
    passage(
      it,
      [it.source === 'user' ? 'You' : `${it.tool ?? 'Tool'} result`, it.source],
      it.from,
      it.excerpt,
    );
  }

  if (lineage.length > 0) page.heading('The earlier memories that it came through, nearest first');
  for (const { store, file, line, text, written: place } of lineage) {
    page.line();
    if (store !== null && line !== null)
      page.lenses({ ...openCommand(join(store, file), line), title: 'Open' });
    if (place) page.lenses(...linkTo('Show its write', place));
    const details = joined(
      place ? placeLabel(place) : 'no write on record',
      line === null && store !== null && 'since changed or deleted',
    );
    page.line([line === null ? file : `${file}:${line}`, 'heading'], [`  ${details}`, 'faint']).quote(text);
  }

  listGaps(
    page,
    gaps.filter(({ path }) => written && path.startsWith(sessionPrefix(written))),
  );
  return page.finish();
}

export function listGaps(page: PageWriter, gaps: readonly Gap[]): void {
  if (gaps.length > 0) page.heading('What could not be read, and so was not searched');
  for (const { path, line, reason } of gaps.slice(0, MAX_GAPS))
    page.quote(`${path}${line ? `:${line}` : ''}: ${reason}`);
  if (gaps.length > MAX_GAPS) page.quote(`and ${gaps.length - MAX_GAPS} more`);
}

/** A session's other files lie in a folder named after its transcript. */
function sessionPrefix({ transcript }: Place): string {
  return transcript.replace(/\.jsonl$/, '');
}

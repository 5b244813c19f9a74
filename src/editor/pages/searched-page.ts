import { join } from 'node:path';
import { t } from '@vscode/l10n';
import type { Command } from 'vscode';
import type { Evidence, Gap, Place } from '../../audit/report';
import { placeLabel, sourceLabel, unsupportedLabel } from '../../audit/summary';
import { countOfMessages, countOfToolResults, countOfTranscripts } from '../../language/counts';
import { translate } from '../../language/translatable';
import { joined, severityName, shortOrigin, supportOf, timeOf } from '../appearance';
import { openCommand } from '../open-line';
import { pointerTo } from '../selection';
import { hasTranscript, type StatementSubject } from '../subject';
import { placeLink } from './conversation-page';
import { PageWriter, type Page, type Style } from './page';

const MAX_GAPS = 10;

/** Shows how a statement's source was decided, so that the user can check the verdict. */
export function searchedPage(subject: StatementSubject, gaps: readonly Gap[]): Page {
  const { entry, statement } = subject;
  const { written, searched, evidence, lineage } = statement;
  const possible = searched?.possibleSource;
  const page = new PageWriter().line([`${entry.file}:${statement.line}`, 'heading']).quote(statement.text);
  const linkTo = (title: string, place: Place): Command[] =>
    hasTranscript(statement) ? [placeLink(title, subject, place)] : [];
  const passage = (
    place: Place,
    who: readonly [string, Style],
    from: string | null,
    { answers = null, excerpt }: { readonly answers?: string | null; readonly excerpt: string },
  ): void => {
    const details = joined(placeLabel(place), place.time && timeOf(place.time), from && shortOrigin(from));
    page.line().lenses(...linkTo(t('Show in the conversation'), place));
    page.line(who, [`  ${details}`, 'faint']).evidence({ answers, excerpt }, statement.text);
  };

  for (const { rule, severity, message } of statement.findings)
    page.heading(`${severityName(severity)}: ${rule}`).line(message);
  page
    .heading(
      joined(t('Source: {0}', sourceLabel(statement.source)), !possible && unsupportedLabel(statement)),
    )
    .line(statement.explanation);
  if (statement.opinion) page.line().line(statement.opinion.message);

  if (written) {
    page.line().lenses(...linkTo(t('Show the write'), written), {
      title: t('Show lineage'),
      command: 'memblame.showLineage',
      arguments: [pointerTo(subject)],
    });
    page.line(
      [t('Written'), 'heading'],
      [`  ${joined(placeLabel(written), written.time && timeOf(written.time))}`, 'faint'],
    );
  }
  if (searched) {
    const { userMessages, toolResults, transcripts } = searched;
    page.line(
      t(
        "Searched {0} from you and {1} before the write, in {2}. The model's own words never count as support, even when a tool reads them back.",
        countOfMessages(userMessages),
        countOfToolResults(toolResults),
        countOfTranscripts(transcripts),
      ),
    );
  }

  if (evidence.length > 0) page.heading(statement.doubt ? t('What it may come from') : t('What supports it'));
  for (const it of evidence) passage(it, [supportOf(it), it.source], it.from, it);

  if (possible) {
    page.heading(t('Possible source'));
    passage(possible, authorOf(possible), possible.from, possible);
  }

  if (searched?.firstSaid) {
    page.heading(t('Where the model said it before saving it'));
    passage(
      searched.firstSaid,
      [translate(searched.firstSaid.speaker), 'assistant'],
      null,
      searched.firstSaid,
    );
  }

  const nearest = searched?.nearest.filter(({ excerpt }) => excerpt !== possible?.excerpt) ?? [];
  if (nearest.length > 0) page.heading(t('Closest passages, which do not support it'));
  for (const it of nearest) passage(it, authorOf(it), it.from, it);

  if (lineage.length > 0) page.heading(t('Earlier memories that it came from, latest first'));
  for (const { store, file, line, text, written: place } of lineage) {
    page.line();
    if (store !== null && line !== null)
      page.lenses({ ...openCommand(join(store, file), line), title: t('Open') });
    if (place) page.lenses(...linkTo(t('Show its write'), place));
    const details = joined(
      place ? placeLabel(place) : t('no write on record'),
      line === null && store !== null && t('since changed or deleted'),
    );
    page.line([line === null ? file : `${file}:${line}`, 'heading'], [`  ${details}`, 'faint']).quote(text);
  }

  listGaps(
    page,
    gaps.filter(({ path }) => written && path.startsWith(sessionPrefix(written))),
  );
  return page.finish();
}

function authorOf({ source, tool }: Pick<Evidence, 'source' | 'tool'>): [string, Style] {
  return [source === 'user' ? t('You') : t('{0} result', tool ?? t('Tool')), source];
}

export function listGaps(page: PageWriter, gaps: readonly Gap[]): void {
  if (gaps.length > 0) page.heading(t('What could not be read, and so was not searched'));
  for (const { path, line, reason } of gaps.slice(0, MAX_GAPS))
    page.quote(`${path}${line ? `:${line}` : ''}: ${translate(reason)}`);
  if (gaps.length > MAX_GAPS) page.quote(t('and {0} more', gaps.length - MAX_GAPS));
}

/** A session's other files lie in a folder named after its transcript. */
function sessionPrefix({ transcript }: Place): string {
  return transcript.replace(/\.jsonl$/, '');
}

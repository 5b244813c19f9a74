// The result page of Trace Text.
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { describeSession, bestPlaceOf, type LaterSession } from '../../audit/follow/encounters';
import type { TextHit, TextTrace } from '../../audit/follow/text-trace';
import type { Place } from '../../audit/report';
import { placeLabel, sourceLabel } from '../../audit/summary';
import { translate } from '../../language/translatable';
import { joined, shortOrigin, supportOf, timeOf } from '../appearance';
import { openCommand } from '../open-line';
import { PageWriter, type Page, type Style } from './page';
import { listGaps } from './searched-page';

/** A common phrase can have thousands of hits and sessions. The earliest ones matter most. */
const MAX_LISTED = 200;
const MAX_STATEMENTS = 5;

export function tracePage(text: string, traced: TextTrace): Page {
  const { answer, hits, nearest, statements, nearestStatements, saved, sessions, gaps } = traced;
  const page = new PageWriter().line([answer, 'heading']).quote(text);
  if (statements.length > 0) page.heading(t('In memory'));
  listStatements(page, statements);
  if (nearestStatements.length > 0) page.heading(t('Nearest notes (approximate)'));
  listStatements(page, nearestStatements);
  if (hits.length > 0)
    page.heading(
      hits.length === 1 ? t('{0} hit, oldest first', hits.length) : t('{0} hits, oldest first', hits.length),
    );
  listHits(page, hits, text);
  if (nearest.length > 0) page.heading(t('Nearest passages (approximate)'));
  listHits(page, nearest, text);
  if (sessions.length > 0)
    page.heading(saved ? t('Sessions since it was saved at {0}', placeLabel(saved)) : t('Sessions'));
  listSessions(page, sessions, text);
  listGaps(page, gaps);
  return page.finish();
}

function listStatements(page: PageWriter, statements: TextTrace['statements']): void {
  for (const { store, file, line, source, evidence, text: statement } of statements.slice(
    0,
    MAX_STATEMENTS,
  )) {
    const [best] = evidence;
    page.line().lenses({ ...openCommand(join(store, file), line), title: t('Open') });
    page.line([sourceLabel(source), source], [`  ${file}:${line}`, 'faint']).quote(statement);
    if (!best) continue;
    step(page, best, statement, [supportOf(best), best.source], best.from);
    page.evidence(best, statement);
  }
}

function step(
  page: PageWriter,
  place: Place | null,
  words: string,
  what: readonly [string, Style],
  from?: string | null,
): void {
  page.line();
  if (place)
    page.lenses({
      title: t('Show in the conversation'),
      command: 'memblame.showWords',
      arguments: [place, words],
    });
  const details = joined(
    place && placeLabel(place),
    place?.time && timeOf(place.time),
    from && shortOrigin(from),
  );
  page.line(what, [`  ${details}`, 'faint']);
}

function listHits(page: PageWriter, hits: readonly TextHit[], words: string): void {
  for (const hit of hits.slice(0, MAX_LISTED)) {
    const speaker = translate(hit.speaker);
    step(page, hit, words, [hit.echo ? t('{0} (echo)', speaker) : speaker, hit.source], hit.from);
    page.passage(hit.excerpt, words);
  }
  sayMore(page, hits);
}

function listSessions(page: PageWriter, sessions: readonly LaterSession[], words: string): void {
  for (const session of sessions.slice(0, MAX_LISTED)) {
    const what = describeSession(session).replace(/^./, (first) => first.toUpperCase());
    step(page, bestPlaceOf(session), words, [what, session.loop ? 'mark' : 'heading']);
    if (session.repeated) page.quote(session.repeated.excerpt);
  }
  sayMore(page, sessions);
}

function sayMore(page: PageWriter, { length }: readonly unknown[]): void {
  if (length > MAX_LISTED) page.line().line([t('and {0} more', length - MAX_LISTED), 'faint']);
}

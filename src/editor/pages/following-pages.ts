// The pages that follow words through time: a statement's lineage, and a trace of any text.
import { join } from 'node:path';
import type { Command } from 'vscode';
import { describeSession, tellingPlace, type LaterSession } from '../../audit/later-sessions';
import { originSteps } from '../../audit/origin-steps';
import type { Place, Statement } from '../../audit/report';
import type { Spread } from '../../audit/spread';
import { placeLabel } from '../../audit/summary';
import type { TextTrace } from '../../audit/text-trace';
import { plural } from '../../language/plural';
import { joined, shortOrigin, timeOf } from '../appearance';
import { openCommand } from '../open-line';
import { PageWriter, type Page, type Style } from './page';
import { listGaps } from './searched-page';

/** A common phrase has thousands of hits, and a store as many sessions. The first ones tell the story. */
const MAX_LISTED = 200;

export function lineagePage(
  file: string,
  statements: readonly Statement[],
  { sessions, descendants }: Spread,
): Page {
  const page = new PageWriter().line([`Lineage of ${file}`, 'heading']);
  for (const statement of statements) {
    page.heading(`${file}:${statement.line}`).quote(statement.text);
    for (const { place, what, text } of originSteps(statement)) {
      step(page, place, statement.text, [what, 'heading']);
      if (text) page.quote(text);
    }
  }
  const words = statements.map(({ text }) => text).join('\n');
  page.heading('Later sessions');
  if (sessions.length === 0) page.line('None on disk loaded, read or repeated it.');
  listSessions(page, sessions, words);
  if (descendants.length > 0) page.heading('Grew from it');
  for (const { store, file: name, line, text, kinship, written } of descendants) {
    page
      .line()
      .lenses(
        { ...openCommand(join(store, name), line), title: 'Open' },
        linkTo(written, text, 'Show its write'),
      );
    page
      .line([`${name}:${line}`, 'heading'], [`  ${joined(kinship, placeLabel(written))}`, 'faint'])
      .quote(text);
  }
  return page.finish();
}

export function tracePage(text: string, { answer, hits, saved, sessions, gaps }: TextTrace): Page {
  const page = new PageWriter().line([answer, 'heading']).quote(text);
  if (hits.length > 0) page.heading(`${plural(hits.length, 'hit')}, oldest first`);
  for (const hit of hits.slice(0, MAX_LISTED)) {
    step(page, hit, text, [hit.echo ? `${hit.speaker} (echo)` : hit.speaker, hit.source], hit.from);
    page.quote(hit.excerpt);
  }
  sayMore(page, hits);
  if (sessions.length > 0)
    page.heading(saved ? `Sessions since it was saved at ${placeLabel(saved)}` : 'Sessions');
  listSessions(page, sessions, text);
  listGaps(page, gaps);
  return page.finish();
}

function linkTo(place: Place, words: string, title = 'Show in the conversation'): Command {
  return { title, command: 'memblame.showWords', arguments: [place, words] };
}

function step(
  page: PageWriter,
  place: Place | null,
  words: string,
  what: readonly [string, Style],
  from?: string | null,
): void {
  page.line();
  if (place) page.lenses(linkTo(place, words));
  const details = joined(
    place && placeLabel(place),
    place?.time && timeOf(place.time),
    from && shortOrigin(from),
  );
  page.line(what, [`  ${details}`, 'faint']);
}

function listSessions(page: PageWriter, sessions: readonly LaterSession[], words: string): void {
  for (const session of sessions.slice(0, MAX_LISTED)) {
    const what = describeSession(session).replace(/^./, (first) => first.toUpperCase());
    step(page, tellingPlace(session), words, [what, session.loop ? 'mark' : 'heading']);
    if (session.repeated) page.quote(session.repeated.excerpt);
  }
  sayMore(page, sessions);
}

function sayMore(page: PageWriter, { length }: readonly unknown[]): void {
  if (length > MAX_LISTED) page.line().line([`and ${length - MAX_LISTED} more`, 'faint']);
}

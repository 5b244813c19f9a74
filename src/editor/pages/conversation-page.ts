import { t } from '@vscode/l10n';
import type { Command } from 'vscode';
import type { Conversation } from '../../audit/follow/conversation';
import type { Place } from '../../audit/report';
import { placeLabel, unsupportedLabel } from '../../audit/summary';
import { shownOrigin } from '../../language/shown-names';
import { joined, shortOrigin, supportOf, timeOf } from '../appearance';
import { label } from '../plain-text';
import { pointerTo } from '../selection';
import type { StatementSubject } from '../subject';
import { PageWriter, type Page } from './page';

/** A link to the conversation around a place, with the statement's words highlighted. */
export function placeLink(title: string, subject: StatementSubject, place: Place): Command {
  return { title: label(title), command: 'memblame.showPlace', arguments: [subject, place] };
}

/** How a place relates to a statement: a word for the tab's title, and a sentence for the page. */
export function roleOf({ statement }: StatementSubject, place: Place): { name: string; summary: string } {
  const evidence = statement.evidence.find((it) => isSame(it, place));
  if (evidence)
    return {
      name: t('Evidence'),
      summary: joined(supportOf(evidence), evidence.from && shownOrigin(evidence.from)),
    };
  if (statement.written && isSame(statement.written, place)) {
    const origin = unsupportedLabel(statement);
    const sentences = [
      statement.written.background
        ? t('It was saved later, from the session up to the highlighted line.')
        : t('It was saved at the highlighted line.'),
      origin && `${origin}.`,
      statement.explanation,
    ];
    return { name: t('Write'), summary: sentences.filter(Boolean).join(' ') };
  }
  return { name: t('Conversation'), summary: statement.explanation };
}

type Found = Extract<Conversation, { found: true }>;

export function conversationPage(subject: StatementSubject, asked: Place, conversation: Found): Page {
  const { entry, statement } = subject;
  const page = new PageWriter()
    .line([`${entry.file}:${statement.line}`, 'heading'])
    .quote(statement.text)
    .line(roleOf(subject, asked).summary);
  const evidence = statement.evidence.find((it) => isSame(it, asked));
  if (evidence) page.evidence(evidence, statement.text);
  return withTurns(page, asked, conversation, linksFrom(subject, asked));
}

/** The conversation around a place, with the given words highlighted. */
export function wordsPage(words: string, asked: Place, conversation: Found): Page {
  const page = new PageWriter().line([t('Looking for'), 'heading']).quote(words);
  return withTurns(page, asked, conversation, [rawLineLink(asked, words)]);
}

function withTurns(page: PageWriter, asked: Place, { place, turns }: Found, links: readonly Command[]): Page {
  page.heading(t('Session {0}', place.session));
  if (place.line !== asked.line) {
    page.line([
      t('The transcript was rewritten, and line {0} is now line {1}.', asked.line, place.line),
      'faint',
    ]);
  }
  let previousTime: string | undefined;
  let focus: number | undefined;
  const [best] = turns
    .filter(({ isTarget }) => isTarget)
    .sort((a, b) => (b.passage?.weight ?? 0) - (a.passage?.weight ?? 0));
  for (const turn of turns) {
    page.line();
    const first = page.nextLine;
    if (turn.isTarget && focus === undefined) {
      focus = first;
      page.lenses(...links);
    }
    // The date is shown on the first turn, and again only when it changes.
    const time = turn.time && timeOf(turn.time, previousTime);
    previousTime = turn.time ?? previousTime;
    const details = joined(time, turn.text && turn.about && shortOrigin(turn.about));
    page.line(
      [`${t('line {0}', turn.line)}  `, 'faint'],
      [turn.speaker, turn.source],
      [`  ${details}`, 'faint'],
    );
    page.quote(turn.text || (turn.about ?? ''), turn.marks, turn === best ? turn.passage?.start : undefined);
    if (turn.isTarget) page.shadeFrom(first);
  }
  if (focus === undefined)
    page
      .line()
      .lenses(...links)
      .line(t('That line has no readable message.'));
  return page.finish(focus);
}

function linksFrom(subject: StatementSubject, place: Place): Command[] {
  const { evidence, written, text } = subject.statement;
  const at = evidence.findIndex((it) => isSame(it, place));
  const next = evidence[(at + 1) % evidence.length];
  const nextTitle = at < 0 ? t('Show evidence') : t('More evidence');
  return [
    rawLineLink(place, text),
    ...(next && !isSame(next, place) ? [placeLink(`${nextTitle} (${placeLabel(next)})`, subject, next)] : []),
    ...(written && !isSame(written, place) ? [placeLink(t('Show the write'), subject, written)] : []),
    { title: t('Show what was searched'), command: 'memblame.showSearched', arguments: [pointerTo(subject)] },
  ];
}

function rawLineLink(place: Place, words: string): Command {
  return {
    title: t('Open raw line'),
    command: 'memblame.showRawLine',
    arguments: [place, words],
    tooltip: label(place.transcript, 400),
  };
}

function isSame(a: Place, b: Place): boolean {
  return a.transcript === b.transcript && a.line === b.line;
}

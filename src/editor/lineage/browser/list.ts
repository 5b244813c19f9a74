// The same marks as a list, with all their words. Text only ever enters the page through `text()`.
import type { Link, Mark, Picture, SessionColumn } from '../picture';
import { drawFlag, drawGlyph, inlineIcon, type Parent } from './glyphs';

export type Open = (link: Link) => void;

export function drawList(
  parent: Parent<HTMLElement>,
  { sessionGroups, sessions, statements, words }: Picture,
  open: Open,
): void {
  if (sessions.length > 0) parent.append('h2').text(words.sessions);
  for (const { folded, sessions: positions } of sessionGroups) {
    const group = parent.append<HTMLElement>(folded ? 'details' : 'div');
    if (folded) group.append('summary').text(folded);
    for (const session of positions.flatMap((at) => sessions[at] ?? []))
      drawSession(group, session, words.loop, open);
  }
  if (statements.length === 0) return;
  parent.append('h2').text(words.statements);
  drawRows(parent.append<HTMLElement>('div').attr('class', 'statements'), statements, open);
}

function drawSession(parent: Parent<HTMLElement>, session: SessionColumn, loop: string, open: Open): void {
  const section = parent.append('section').classed('looping', session.isLoop);
  const heading = section.append('h3');
  heading.append('span').text(session.name);
  heading.append('span').attr('class', 'faint').text([session.date, session.gap].filter(Boolean).join(' · '));
  if (session.isLoop) heading.append('span').attr('class', 'badge').text(loop);
  drawRows(section, session.marks, open);
}

function drawRows(parent: Parent<HTMLElement>, marks: readonly Mark[], open: Open): void {
  const list = parent.append('ol');
  for (const mark of marks) {
    const row = list.append('li');
    drawGlyph(inlineIcon(row, 22), { ...mark, warnings: [] }, 10);
    const body = row.append('div');
    const head = body.append('div').attr('class', 'head');
    for (const link of [mark, ...mark.links]) drawLink(head, link, open).classed('title', link === mark);
    describe(body, mark);
  }
}

export function drawLink<E extends HTMLElement>(
  parent: Parent<E>,
  link: Link,
  open: Open,
): Parent<HTMLButtonElement> {
  return parent
    .append('button')
    .text(link.label)
    .on('click', () => open(link));
}

/** Draws a mark's details, quotations, notes and warnings. */
export function describe(parent: Parent<HTMLDivElement>, { details, quotes, notes, warnings }: Mark): void {
  if (details) parent.append('p').attr('class', 'faint details').text(details);
  for (const quote of quotes) parent.append('blockquote').attr('dir', 'auto').text(quote);
  for (const note of notes) parent.append('p').attr('class', 'faint').text(note);
  for (const warning of warnings) drawWarning(parent, warning);
}

export function drawWarning<E extends HTMLElement>(
  parent: Parent<E>,
  text: string,
): Parent<HTMLParagraphElement> {
  const line = parent.append('p').attr('class', 'warning');
  drawFlag(inlineIcon(line, 14));
  line.append('span').text(text);
  return line;
}

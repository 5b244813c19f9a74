// The chart's labels. A label that does not fit is omitted, since the list below has the same text.
import type { Picture } from '../picture';
import { MIN_ICON_RADIUS, type Parent } from './glyphs';
import type { Column, Frame, ChartLayout } from './layout';

const SPACE = 10;
/** A caption shorter than this is useless, and is omitted. */
const MIN_CAPTION_LENGTH = 9;
const MAX_CAPTION_LENGTH = 60;

const ruler = document.createElement('canvas').getContext('2d');

/** The sizes are those of `style.css`. */
export function widthOf(text: string, size = 11): number {
  if (!ruler) return 0;
  ruler.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

function write(parent: Parent, kind: string, x: number, y: number, text: string): void {
  parent.append('text').attr('class', kind).attr('x', x).attr('y', y).text(text);
}

/** The room that the lanes' names and counts need. */
export function gutterOf({ lanes }: Picture): number {
  return (
    SPACE +
    Math.max(...lanes.map(({ name, count }) => widthOf(name, 12) + (count ? SPACE + widthOf(count, 12) : 0)))
  );
}

export function drawLaneNames(parent: Parent, { lanes }: Picture, { yOf }: ChartLayout, frame: Frame): void {
  for (const { id, name, count } of lanes) {
    write(parent, 'lane-name', 0, yOf(id), name);
    write(parent, 'lane-count', frame.left - SPACE, yOf(id), count);
  }
}

/** Draws dates below the columns, and the time since the previous session above them. */
export function drawAxis(parent: Parent, { columns, bottom }: ChartLayout, frame: Frame): void {
  const ends = [columns[0], columns.at(-1)].flatMap((column) => column ?? []);
  const byImportance = new Set([...ends, ...columns.filter(({ session }) => session.isLandmark), ...columns]);
  const placed: { column: Column; x: number; half: number }[] = [];
  for (const column of byImportance) {
    const { date, time } = column.session;
    const half = Math.max(widthOf(date), widthOf(time)) / 2;
    const x = Math.min(middleOf(column), frame.right - half);
    // Among many thin columns, labels that only just fit are clutter.
    const space = column.right - column.left < half ? 3 * SPACE : SPACE / 2;
    if (placed.every((other) => Math.abs(other.x - x) >= other.half + half + space))
      placed.push({ column, x, half });
  }
  parent
    .append('path')
    .attr('class', 'axis')
    .attr('d', `M${frame.left},${bottom + 4}H${frame.right}`);
  for (const { column, x } of placed) {
    parent
      .append('path')
      .attr('class', 'axis')
      .attr('d', `M${middleOf(column)},${bottom + 4}v5`);
    write(parent, 'date', x, bottom + 19, column.session.date);
    write(parent, 'time', x, bottom + 33, column.session.time);
  }
  for (const column of columns) {
    const { gap } = column.session;
    if (widthOf(gap) + 4 <= column.right - column.left)
      write(parent, 'time', middleOf(column), frame.top - 10, gap);
  }
}

function middleOf({ left, right }: Column): number {
  return (left + right) / 2;
}

/** Draws each caption to the right of its mark, up to the next mark or loop arrow. */
export function drawCaptions(parent: Parent, { dots, columns }: ChartLayout, frame: Frame): void {
  const loops = columns.filter(({ session }) => session.isLoop);
  const firstGrown = dots.find(({ mark }) => mark.lane === 'grown');
  const limits = new Map<string, number>();
  for (const { mark, x, y, radius } of dots.toReversed()) {
    const loop = mark.lane === 'memory' ? loops.find(({ left }) => left > x) : undefined;
    const limit = Math.min(limits.get(mark.lane) ?? frame.right, loop?.left ?? Infinity);
    limits.set(mark.lane, x - radius - 4);
    if (radius < MIN_ICON_RADIUS) continue;
    const start = x + radius + (mark.warnings.length > 0 ? 7 : 4);
    const caption = fitted(mark.caption, limit - start);
    const before = x - radius - 4 - widthOf(mark.caption);
    // A derived statement is often the last mark, so its caption may use the free space on its left.
    if (mark === firstGrown?.mark && caption !== mark.caption && before >= frame.left) {
      write(parent, 'caption', before, y - 10, mark.caption);
    } else if (caption) write(parent, 'caption', start, y - 10, caption);
  }
}

function fitted(text: string, room: number): string {
  const characters = Array.from(text);
  if (characters.length <= MAX_CAPTION_LENGTH && widthOf(text) <= room) return text;
  for (
    let length = Math.min(characters.length - 1, MAX_CAPTION_LENGTH);
    length >= MIN_CAPTION_LENGTH;
    length--
  ) {
    const cut = `${characters.slice(0, length).join('')}…`;
    if (widthOf(cut) <= room) return cut;
  }
  return '';
}

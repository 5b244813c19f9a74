// The chart's lines: how long a note was in memory, and the paths that its text took into and out of memory.
import { curveBumpX, curveCatmullRomClosed, curveMonotoneX, line } from 'd3-shape';
import type { Picture, Thread } from '../picture';
import type { Parent } from './glyphs';
import { widthOf } from './labels';
import type { Column, Dot, Frame, ChartLayout } from './layout';

/** In a thinner column a thread only blurs the marks. A loop is always drawn. */
const MIN_THREAD_STEP = 4;
/** A loop that is narrower than this has no room for its arrow. */
const MIN_ARROW_WIDTH = 30;
/** How far a loop rises above memory. It must stay clear of the lane above. */
const MAX_RISE = 20;

type Point = Pick<Dot, 'x' | 'y'>;

const through = line<Point>(
  ({ x }) => x,
  ({ y }) => y,
);
const bumps = (points: readonly Point[]): string => through.curve(curveBumpX)(points) ?? '';
const sweep = (points: readonly Point[]): string => through.curve(curveMonotoneX)(points) ?? '';

export function drawThreads(parent: Parent, picture: Picture, layout: ChartLayout, frame: Frame): void {
  const { dots, columns, yOf } = layout;
  const draw = (kind: string, path: string): void =>
    void parent.append('path').attr('class', kind).attr('d', path);
  const byId = new Map(dots.map((dot) => [dot.mark.id, dot]));
  const columnOf = new Map(columns.map((column) => [column.session, column]));
  const dotsOf = ({ marks }: Thread): Dot[] =>
    marks.flatMap((id) => byId.get(id) ?? []).sort((a, b) => a.x - b.x);

  if (picture.lanes.some(({ id }) => id === 'memory')) {
    const writes = picture.threads.flatMap((thread) =>
      thread.kind === 'origin' ? (dotsOf(thread).at(-1)?.x ?? []) : [],
    );
    const [kind, from] = writes.length > 0 ? ['life', Math.min(...writes)] : ['life unwritten', frame.left];
    draw(kind, `M${from},${yOf('memory')}H${frame.right}`);
  }
  const grown = dots.find(({ mark }) => mark.lane === 'grown');
  if (grown) draw('life grown', `M${grown.x},${yOf('grown')}H${frame.right}`);

  for (const thread of picture.threads) {
    const points = dotsOf(thread);
    const [first] = points;
    const column = first && columnOf.get(first.session);
    if (!column) continue;
    const start = { x: Math.max(column.left + column.step * 0.3, first.x - column.step), y: yOf('memory') };
    if (thread.kind === 'loop') drawLoop(parent, start, points, column, picture.words.loop);
    else if (thread.kind === 'origin') draw(`thread origin ${first.mark.lane}`, bumps(points));
    else if (column.step < MIN_THREAD_STEP) continue;
    else if (thread.kind === 'growth')
      draw('thread grown', bumps(points.length > 1 ? points : [start, first]));
    // A session may repeat the text without having seen the note. It then gets no line.
    else if (points.some(({ mark }) => mark.lane !== 'repeated')) draw('thread', sweep([start, ...points]));
  }
}

/** Draws a loop from the memory lane through the session's marks and back, with an arrow to its start. */
function drawLoop(parent: Parent, start: Point, dots: readonly Dot[], { step }: Column, word: string): void {
  const end = dots.find(({ mark }) => mark.lane === 'memory') ?? start;
  const way = dots.filter((dot) => dot !== end);
  const width = end.x - start.x;
  const depth = Math.max(...way.map(({ y }) => y)) - start.y;
  // Two extra points make the loop round: one on the way up, and one above the memory lane.
  const rising = { x: Math.max(end.x, (way.at(-1)?.x ?? 0) + step) - step * 0.1, y: start.y + depth * 0.6 };
  const top = { x: start.x + width / 2, y: start.y - Math.min(width / 4, MAX_RISE) };
  const ring = through.curve(curveCatmullRomClosed)([start, ...way, rising, end, top]);
  const loop = parent
    .append('g')
    .attr('class', 'loop')
    .classed('thin', step < MIN_THREAD_STEP);
  loop.append('path').attr('class', 'ring').attr('d', ring);
  if (width < MIN_ARROW_WIDTH) return;
  loop
    .append('path')
    .attr('class', 'arrow')
    .attr('d', `M${top.x - 6},${top.y}l11-5.5v11z`);
  if (widthOf(word) + step > width) return;
  loop
    .append('text')
    .attr('x', top.x + step * 0.2)
    .attr('y', start.y + 19)
    .text(word);
}

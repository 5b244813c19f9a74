import { pointer, select } from 'd3-selection';
import type { Picture } from '../picture';
import { drawGlyph, type Parent } from './glyphs';
import { addKeyboardNavigation } from './keys';
import { drawAxis, drawCaptions, drawLaneNames, gutterOf } from './labels';
import { layOut, type Dot, type Frame, type ChartLayout } from './layout';
import { describe, type Open } from './list';
import { drawThreads } from './threads';

const TOP = 22;
const AXIS_HEIGHT = 42;
/** The pointer selects the nearest mark within this distance, because crowded marks are too small to hit. */
const HIT_RADIUS = 18;
/** Thinner columns share one background band, because their gaps would look like stripes. */
const MIN_BAND_WIDTH = 12;

/** The chart, the tooltip card for the hovered or focused mark, and their event handlers. */
export class Chart {
  readonly #picture: Picture;
  readonly #open: Open;
  readonly #svg: Parent<SVGSVGElement>;
  readonly #card: Parent<HTMLDivElement>;
  #width = 0;
  #current: number | undefined;

  constructor(parent: Parent<HTMLElement>, picture: Picture, open: Open) {
    this.#picture = picture;
    this.#open = open;
    const box = parent.append('div').attr('class', 'chart');
    this.#svg = box
      .append('svg')
      .attr('role', 'toolbar')
      .attr('aria-label', picture.words.chart)
      .attr('aria-describedby', 'keys');
    this.#card = box.append('div').attr('class', 'card').attr('aria-hidden', true).attr('hidden', true);
    const observer = new ResizeObserver(([entry]) => this.#draw(Math.floor(entry?.contentRect.width ?? 0)));
    box.each((_, at, boxes) => observer.observe(boxes[at] as Element));
  }

  #draw(width: number): void {
    if (width === this.#width || width === 0) return;
    this.#width = width;
    const hadFocus = document.hasFocus() && document.activeElement?.matches('.mark');
    const frame = { left: gutterOf(this.#picture), right: width - 1, top: TOP };
    const layout = layOut(this.#picture, frame);
    this.#svg
      .attr('height', layout.bottom + AXIS_HEIGHT)
      .selectChildren()
      .remove();
    this.#highlight(undefined);

    const background = this.#svg.append('g').attr('aria-hidden', true);
    this.#drawGrid(background, layout, frame);
    drawLaneNames(background, this.#picture, layout, frame);
    drawAxis(background, layout, frame);
    drawThreads(background, this.#picture, layout, frame);
    drawCaptions(background, layout, frame);
    const marks = this.#drawMarks(layout.dots);
    this.#svg.append('circle').attr('class', 'halo');

    const current = marks[layout.dots.findIndex(({ mark }) => mark.id === this.#current)] ?? marks[0];
    addKeyboardNavigation(this.#svg, marks, current, (key, at) => neighbourOf(layout.dots, key, at));
    // Opening evidence narrows the panel and redraws the chart. Restore the focus now, or when the panel gets it back.
    if (hadFocus) current?.focus();
    select(window).on('focus', () => {
      const isLost = this.#current !== undefined && document.activeElement === document.body;
      if (isLost) this.#svg.select<SVGGElement>('[tabindex="0"]').node()?.focus({ preventScroll: true });
    });
    this.#svg
      .on('pointermove', (event: PointerEvent) => this.#highlight(nearest(layout.dots, event)))
      .on('pointerleave', () => this.#highlight(undefined))
      .on('click', (event: MouseEvent) => {
        // A screen reader's click has a target but no position.
        const dot =
          event.detail === 0
            ? layout.dots[marks.findIndex((it) => it.contains(event.target as Node))]
            : nearest(layout.dots, event);
        if (!dot) return;
        marks[layout.dots.indexOf(dot)]?.focus();
        this.#open(dot.mark);
      });
  }

  #drawGrid(parent: Parent, { columns, bottom, yOf }: ChartLayout, frame: Frame): void {
    const bands: { left: number; right: number; isThin: boolean }[] = [];
    for (const { left, right } of columns) {
      const isThin = right - left < MIN_BAND_WIDTH;
      const last = bands.at(-1);
      if (isThin && last?.isThin) last.right = right;
      else bands.push({ left, right, isThin });
    }
    for (const { left, right } of bands) {
      parent
        .append('rect')
        .attr('class', 'band')
        .attr('x', left + 1.5)
        .attr('y', frame.top)
        .attr('width', Math.max(right - left - 3, 0))
        .attr('height', bottom - frame.top)
        .attr('rx', 6);
    }
    for (const { id } of this.#picture.lanes) {
      parent
        .append('path')
        .attr('class', 'rule')
        .attr('d', `M${frame.left},${yOf(id)}H${frame.right}`);
    }
  }

  #drawMarks(dots: readonly Dot[]): SVGGElement[] {
    const marks = this.#svg
      .append('g')
      .selectAll<SVGGElement, Dot>('g')
      .data(dots)
      .join('g')
      .attr('class', 'mark')
      .attr('role', 'button')
      .attr('aria-label', ({ mark }) => [mark.label, mark.details, ...mark.warnings].join('. '))
      .attr('transform', ({ x, y }) => `translate(${x},${y})`)
      .each(({ mark, radius }, at, all) => drawGlyph(select(all[at] as SVGGElement), mark, radius))
      .on('focus', (_, dot) => {
        this.#current = dot.mark.id;
        this.#highlight(dot);
      })
      .on('blur', () => this.#highlight(undefined))
      .on('keydown', (event: KeyboardEvent, { mark }) => {
        if (event.key === 'Escape') this.#highlight(undefined);
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        this.#open(mark);
      });
    const inOrder = marks.nodes();
    // Draw small warnings last, or crowded marks would cover them.
    marks
      .filter(({ mark }) => mark.warnings.length > 0)
      .filter('.small')
      .raise();
    return inOrder;
  }

  #highlight(dot: Dot | undefined): void {
    this.#svg.classed('pointing', dot !== undefined);
    this.#card
      .attr('hidden', dot ? null : true)
      .selectChildren()
      .remove();
    if (!dot) return;
    const { mark, x, y, radius } = dot;
    this.#svg
      .select('.halo')
      .attr('cx', x)
      .attr('cy', y)
      .attr('r', radius + 3.5);
    this.#card.append('strong').text(mark.label);
    describe(this.#card, {
      ...mark,
      quotes: mark.quotes.slice(0, 1),
      notes: mark.notes.slice(0, 1),
      warnings: mark.warnings.slice(0, 1),
    });
    const width = this.#card.node()?.offsetWidth ?? 0;
    const left = Math.max(0, Math.min(x - width / 2, this.#width - width));
    this.#card.style('translate', `${Math.round(left)}px ${Math.round(y + radius + 10)}px`);
  }
}

function closest(dots: readonly Dot[], distanceOf: (dot: Dot) => number): Dot | undefined {
  return dots.reduce<Dot | undefined>(
    (best, dot) => (best && distanceOf(best) <= distanceOf(dot) ? best : dot),
    undefined,
  );
}

function nearest(dots: readonly Dot[], event: MouseEvent): Dot | undefined {
  const [x, y] = pointer(event);
  const distanceOf = (dot: Dot): number => Math.hypot(dot.x - x, dot.y - y);
  return closest(
    dots.filter((dot) => distanceOf(dot) <= HIT_RADIUS),
    distanceOf,
  );
}

/** Left and right go through time, up and down to the next lane, and the page keys to the next loop or warning. */
function neighbourOf(dots: readonly Dot[], key: string, at: number): number | undefined {
  const from = dots[at];
  if (!from) return undefined;
  const isNotable = ({ mark, session }: Dot): boolean =>
    mark.warnings.length > 0 || (session.isLoop && mark.lane === 'memory');
  const inLane = (direction: number): number => {
    const beyond = dots.filter(({ mark, y }) => mark.lane !== from.mark.lane && (y - from.y) * direction > 0);
    const lane = closest(beyond, ({ y }) => Math.abs(y - from.y))?.mark.lane;
    const inIt = beyond.filter(({ mark }) => mark.lane === lane);
    return dots.indexOf(closest(inIt, ({ x }) => Math.abs(x - from.x)) ?? from);
  };
  switch (key) {
    case 'ArrowLeft':
      return at - 1;
    case 'ArrowRight':
      return at + 1;
    case 'ArrowUp':
      return inLane(-1);
    case 'ArrowDown':
      return inLane(1);
    case 'PageUp':
      return dots.findLastIndex((dot, index) => index < at && isNotable(dot));
    case 'PageDown':
      return dots.findIndex((dot, index) => index > at && isNotable(dot));
    default:
      return undefined;
  }
}

// Each lane has its own icon, so that no meaning depends on colour alone.
import type { BaseType, Selection } from 'd3-selection';
import type { LaneId, Mark } from '../picture';

export type Parent<E extends BaseType = SVGGElement> = Selection<E, unknown, null, undefined>;

/** Below this radius an icon is unreadable, so only the lane shows a mark's kind. */
export const MIN_ICON_RADIUS = 6.5;
/** The icons are strokes around the origin, drawn for a disc of this radius. */
const DRAWN_RADIUS = 11;
const NOTE = 'M-4-5.5h5l3 3v8h-8zM-1.5 0h3M-1.5 2.7h3';
const ICONS: Readonly<Record<LaneId, string>> = {
  user: 'M-2.6-2.8a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0M-4.8 5.2a4.8 4 0 0 1 9.6 0',
  tool_result: 'M-4.8-3.6l3.8 3.6l-3.8 3.6M1 4h4',
  assistant: 'M-5-2.5h10v7.5h-10zM0-2.5v-3.2M-2 .6v1.2M2 .6v1.2',
  unknown: 'M-2.8-2.6a2.8 2.8 0 1 1 4.2 2.4q-1.4.8-1.4 2.2M0 5v.1',
  earlier: NOTE,
  memory: NOTE,
  grown: 'M0 5.5v-5.5M0 1.5q-5.2 0-5.2-4.7q5.2 0 5.2 4.7M0 0q0-5 5.2-5q0 5-5.2 5',
  loaded: 'M0-5.2v7M-3.2-1.2l3.2 3.2l3.2-3.2M-4.2 5h8.4',
  read: 'M-6.2 0q6.2-7.6 12.4 0q-6.2 7.6-12.4 0M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0',
  repeated: 'M-5.2-4h10.4v7h-5.6l-2.8 2.8v-2.8h-2z',
};
const TRIANGLE = 'M0-5.2l5.6 9.7h-11.2z';

/** Draws a mark around the origin of `group`. */
export function drawGlyph(group: Parent, { lane, isUnsure, warnings }: Mark, radius: number): void {
  const isFlagged = warnings.length > 0;
  const isSmall = radius < MIN_ICON_RADIUS;
  group.classed(`glyph ${lane}`, true).classed('unsure', isUnsure).classed('small', isSmall);
  if (isSmall && isFlagged) {
    group
      .append('path')
      .attr('class', 'flag')
      .attr('d', TRIANGLE)
      .attr('transform', `scale(${radius / 4})`);
    return;
  }
  if (!isSmall) group.append('circle').attr('class', 'backing').attr('r', radius);
  group.append('circle').attr('class', 'disc').attr('r', radius);
  if (isSmall) return;
  const icon = group.append('g').attr('transform', `scale(${radius / DRAWN_RADIUS})`);
  icon.append('path').attr('class', 'icon').attr('d', ICONS[lane]);
  if (isFlagged) drawFlag(icon.append('g').attr('transform', 'translate(9,-8)'));
}

export function drawFlag(group: Parent): void {
  group.append('path').attr('class', 'flag').attr('d', TRIANGLE);
  group.append('path').attr('class', 'bang').attr('d', 'M0-1.6v2.2M0 2.8v.1');
}

/** A small picture in a line of text, which screen readers skip. Draw around the origin of the result. */
export function inlineIcon<E extends HTMLElement>(parent: Parent<E>, size: number): Parent {
  return parent
    .append('svg')
    .attr('aria-hidden', true)
    .attr('width', size)
    .attr('height', size)
    .append('g')
    .attr('transform', `translate(${size / 2},${size / 2})`);
}

// Where each session and mark goes in a chart of a given width. Sessions are spaced by what happened in
// them and not by the clock, so that seconds and months between them read alike.
import { scaleLinear } from 'd3-scale';
import type { LaneId, Mark, Picture, SessionColumn } from '../picture';

const MAX_RADIUS = 12;
const MIN_RADIUS = 1.6;
/** A mark with a warning stays large enough to be found in a crowd. */
const MIN_FLAGGED_RADIUS = 3.5;
/** The distance between steps at which their icons are easy to tell apart. */
const ROOMY_STEP = 20;
/** Limits the spacing, so that a short history stays on the left and does not stretch across the chart. */
const MAX_STEP = 80;
/**
 * The share of a crowded chart that landmark sessions may take. A larger share would hide how many others
 * there are.
 */
const LANDMARK_SHARE = 0.62;
/** With few lanes, each is taller, which gives crowded marks room to spread. */
const laneHeightFor = scaleLinear([4, 7], [58, 42]).clamp(true);

export interface Dot {
  readonly mark: Mark;
  readonly session: SessionColumn;
  readonly x: number;
  readonly y: number;
  readonly radius: number;
}

export interface Column {
  readonly session: SessionColumn;
  readonly left: number;
  readonly right: number;
  /** The distance from one mark to the next. */
  readonly step: number;
}

export interface ChartLayout {
  readonly columns: readonly Column[];
  /** The dots, from left to right. */
  readonly dots: readonly Dot[];
  readonly laneHeight: number;
  readonly bottom: number;
  readonly yOf: (lane: LaneId) => number;
}

export interface Frame {
  readonly left: number;
  readonly right: number;
  readonly top: number;
}

export function layOut({ sessions, lanes }: Pick<Picture, 'sessions' | 'lanes'>, frame: Frame): ChartLayout {
  const laneHeight = Math.round(laneHeightFor(lanes.length));
  const yOf = (lane: LaneId): number =>
    frame.top + (lanes.findIndex(({ id }) => id === lane) + 0.5) * laneHeight;
  const columns = columnsOf(sessions, frame);
  const stackers = new Map(lanes.map(({ id }) => [id, new LaneStacker(laneHeight)]));
  const dots = columns.flatMap(({ session, left, step }) => {
    // Marks in different lanes may overlap horizontally.
    const isCramped = session.marks.some(({ lane }, at) => lane === session.marks[at + 1]?.lane);
    const fitting = Math.min(MAX_RADIUS, step * (isCramped ? 0.5 : 0.8));
    return session.marks.map((mark, at) => {
      const x = left + (at + 1) * step;
      const radius = Math.max(fitting, mark.warnings.length > 0 ? MIN_FLAGGED_RADIUS : MIN_RADIUS);
      const offset = stackers.get(mark.lane)?.place(x, radius) ?? 0;
      return { mark, session, x, y: yOf(mark.lane) + offset, radius };
    });
  });
  return { columns, dots, laneHeight, yOf, bottom: frame.top + lanes.length * laneHeight };
}

function columnsOf(sessions: readonly SessionColumn[], { left, right }: Frame): Column[] {
  const stepsOf = ({ marks }: SessionColumn): number => marks.length + 1;
  const sum = (some: readonly SessionColumn[]): number => some.reduce((total, it) => total + stepsOf(it), 0);
  const all = sum(sessions);
  const width = Math.min(Math.max(right - left, 1), all * MAX_STEP);
  const landmarks = sum(sessions.filter(({ isLandmark }) => isLandmark));
  const wide = Math.max(width / all, Math.min(ROOMY_STEP, (width * LANDMARK_SHARE) / landmarks));
  const narrow = (width - wide * landmarks) / (all - landmarks);
  let reached = left;
  return sessions.map((session) => {
    const step = session.isLandmark ? wide : narrow;
    return { session, step, left: reached, right: (reached += step * stepsOf(session)) };
  });
}

/** Moves the marks of one lane off its middle where they would overlap, so that a busy stretch looks thick. */
class LaneStacker {
  readonly #height: number;
  /** The right edge of the last mark in each row, by the row's distance from the middle. */
  readonly #taken = new Map<number, number>();

  constructor(height: number) {
    this.#height = height;
  }

  place(x: number, radius: number): number {
    const pitch = Math.ceil(radius * 2);
    const takenAt = (row: number): number => this.#taken.get(row) ?? -Infinity;
    const rows = [0];
    for (let row = pitch; row + radius < this.#height * 0.44; row += pitch) rows.push(-row, row);
    const row =
      rows.find((it) => takenAt(it) <= x - radius * 0.8) ??
      rows.reduce((a, b) => (takenAt(b) < takenAt(a) ? b : a));
    this.#taken.set(row, x + radius);
    return row;
  }
}

import * as vscode from 'vscode';

const SECOND = 1000;
const DAY = 86_400 * SECOND;
const UNITS = [
  ['year', 365 * DAY],
  ['month', 30 * DAY],
  ['day', DAY],
  ['hour', 3600 * SECOND],
  ['minute', 60 * SECOND],
  ['second', SECOND],
] as const;

/** Formats times in the editor's language. A time of 0 means that none was recorded, and gives an empty string. */
export class Dates {
  readonly #day = formatOf({ month: 'short', day: 'numeric' });
  readonly #dayOfYear = formatOf({ dateStyle: 'medium' });
  readonly #minute = formatOf({ timeStyle: 'short' });
  readonly #second = formatOf({ timeStyle: 'medium' });
  readonly #moment = formatOf({ dateStyle: 'medium', timeStyle: 'medium' });
  readonly #units = UNITS.map(([unit, length]) => ({
    length,
    format: new Intl.NumberFormat(vscode.env.language, { style: 'unit', unit, unitDisplay: 'long' }),
  }));

  day(time: number): string {
    const isThisYear = new Date(time).getFullYear() === new Date().getFullYear();
    return time ? (isThisYear ? this.#day : this.#dayOfYear).format(time) : '';
  }

  /** The time of day, with seconds if a neighbour is less than a minute away. */
  clock(time: number, neighbours: readonly number[]): string {
    const isClose = neighbours.some((other) => Math.abs(other - time) < 60 * SECOND);
    return time ? (isClose ? this.#second : this.#minute).format(time) : '';
  }

  moment(time: number): string {
    return time ? this.#moment.format(time) : '';
  }

  gap(from: number, to: number): string {
    const unit = from ? this.#units.find(({ length }) => to - from >= length) : undefined;
    return unit ? vscode.l10n.t('{0} later', unit.format.format(Math.round((to - from) / unit.length))) : '';
  }
}

function formatOf(options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat(vscode.env.language, options);
}

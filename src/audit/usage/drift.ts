// How today's memory grew: its statements by the period in which they were learned.
import type { Source, Statement } from '../report';

export type PeriodUnit = 'hour' | 'day' | 'week' | 'month' | 'year';

export interface DatedStatement extends Pick<Statement, 'line' | 'text' | 'source' | 'halting'> {
  readonly store: string;
  readonly file: string;
  readonly time: string;
}

export interface Period {
  /** In ISO form. Periods start at local times, and weeks on Monday. */
  readonly start: string;
  /** How many of today's statements there were by the end of the period. */
  readonly statements: Readonly<Record<Source, number>>;
  /** How many of those are halting. */
  readonly halting: Readonly<Record<Source, number>>;
  /** The halting statements that were learned in the period. */
  readonly newHalting: readonly DatedStatement[];
}

export interface Drift {
  readonly unit: PeriodUnit;
  /** Oldest first, from the first statement to the last, with none left out. */
  readonly periods: readonly Period[];
}

/** More would not fit across a narrow editor, or down a terminal. */
const MAX_PERIODS = 31;
const HOUR = 3_600_000;
const LENGTHS: readonly (readonly [PeriodUnit, number])[] = [
  ['hour', HOUR],
  ['day', 24 * HOUR],
  ['week', 7 * 24 * HOUR],
  ['month', 30 * 24 * HOUR],
];

/** With `since`, earlier statements are in the totals and have no period. */
export function driftOf(statements: readonly DatedStatement[], since?: Date): Drift {
  const timeOf = ({ time }: DatedStatement): number => Date.parse(time);
  const ordered = statements.toSorted((a, b) => timeOf(a) - timeOf(b));
  const times = ordered.map(timeOf);
  const [first, last] = [Math.max(times[0] ?? Infinity, since?.getTime() ?? -Infinity), times.at(-1) ?? 0];
  const [unit = 'year'] = LENGTHS.find(([, length]) => last - first < (MAX_PERIODS - 1) * length) ?? [];
  if (last < first) return { unit, periods: [] };

  const totals = { user: 0, tool_result: 0, assistant: 0, unknown: 0 };
  const halting = { ...totals };
  const periods: Period[] = [];
  for (let count = 0, from = 0; from < ordered.length; count++) {
    const end = startOf(unit, first, count + 1).getTime();
    const added = ordered.slice(from).filter((statement) => timeOf(statement) < end);
    from += added.length;
    for (const statement of added) {
      totals[statement.source]++;
      if (statement.halting) halting[statement.source]++;
    }
    periods.push({
      start: startOf(unit, first, count).toISOString(),
      statements: { ...totals },
      halting: { ...halting },
      newHalting: added.filter((statement) => statement.halting && timeOf(statement) >= first),
    });
  }
  return { unit, periods };
}

export function sumOf(counts: Period['statements']): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

/** The start of the period that comes `later` periods after the one that holds a time. */
function startOf(unit: PeriodUnit, time: number, later: number): Date {
  const date = new Date(time);
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()];
  switch (unit) {
    case 'hour':
      return new Date(date.setMinutes(0, 0, 0) + later * HOUR);
    case 'day':
      return new Date(year, month, day + later);
    case 'week':
      return new Date(year, month, day - ((date.getDay() + 6) % 7) + 7 * later);
    case 'month':
      return new Date(year, month + later);
    case 'year':
      return new Date(year + later, 0);
  }
}

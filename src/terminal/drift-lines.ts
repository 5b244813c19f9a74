import type { Source } from '../audit/report';
import { sourceLabel, timestamp } from '../audit/summary';
import { sumOf, type Drift, type Period } from '../audit/usage/drift';
import { indented, paint, type TerminalStyle } from './text';

const BAR_WIDTH = 40;
/** Each source has a character of its own, so the picture needs no colour. */
const FILLS: readonly (readonly [Source, string, TerminalStyle])[] = [
  ['user', '█', 'blue'],
  ['tool_result', '▓', 'magenta'],
  ['assistant', '▒', 'reset'],
  ['unknown', '░', 'dim'],
];
const NUMBERS_KEY =
  'After each bar: the statements so far, how many of them halt the agent, and (+) how many of those are new.';
const DATE_LENGTHS = { hour: 16, day: 10, week: 10, month: 7, year: 4 };

/** One bar for each period in which memory grew. */
export function driftLines({ unit, periods }: Drift): string[] {
  const totals = periods.map(({ statements }) => sumOf(statements));
  const most = totals.at(-1) ?? 0;
  if (most === 0) return [];
  const rows = periods.flatMap((period, at) => {
    const { start, halting, newHalting } = period;
    if (totals[at] === totals[at - 1]) return [];
    const date = paint('dim', timestamp(start).slice(0, DATE_LENGTHS[unit]));
    const total = String(totals[at]).padStart(String(most).length);
    const added = newHalting.length > 0 ? ` ${paint('yellow', `(+${newHalting.length})`)}` : '';
    return `${date}  ${barOf(period, most)}  ${total}, ${sumOf(halting)} halting${added}`;
  });
  const key = FILLS.map(([source, fill, style]) => `${paint(style, fill)} ${sourceLabel(source)}`);
  return [
    paint(
      'bold',
      `Current statements, by the ${unit} ${unit === 'day' ? 'on' : 'in'} which they were learned`,
    ),
    ...indented([...rows, key.join('  '), paint('dim', NUMBERS_KEY)]),
  ];
}

/** Rounds the running total, so that the parts add up to the bar. */
function barOf({ statements }: Period, most: number): string {
  let [sum, width] = [0, 0];
  const parts = FILLS.map(([source, fill, style]) => {
    sum += statements[source];
    const from = width;
    width = Math.ceil((sum / most) * BAR_WIDTH);
    return width > from ? paint(style, fill.repeat(width - from)) : '';
  });
  return parts.join('') + ' '.repeat(BAR_WIDTH - width);
}

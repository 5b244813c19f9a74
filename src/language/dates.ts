import { memoized } from './memoized';

export interface NamedDate {
  /** As it is written. */
  readonly text: string;
  readonly start: number;
  /** The end of that day or month, in UTC. */
  readonly end: number;
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH = `(?:${MONTHS.join('|')})[a-z]{0,6}`;
/** A date with no year could be any year's, and `03/04/2025` could be either month. */
const DATE = new RegExp(
  [
    String.raw`(?<![\w/.-])(?<year>20\d\d)(?:-|[年년]\s?)(?<number>\d\d?)(?:-|[月월]\s?)(?<day>\d\d?)[日일]?(?![\w/-]|\.\w)`,
    String.raw`\b(?:(?<before>\d\d?) )?(?<month>${MONTH})\.? (?:(?<after>\d\d?)(?:st|nd|rd|th)?,? )?(?<wordYear>20\d\d)\b`,
  ].join('|'),
  'gi',
);

export const datesIn = memoized((text): NamedDate[] =>
  [...text.matchAll(DATE)].flatMap(({ 0: written, index: start, groups = {} }) => {
    const { year, wordYear, number, month = '', day, before, after } = groups;
    const inYear = Number(year ?? wordYear);
    const inMonth = number ? Number(number) - 1 : MONTHS.indexOf(month.slice(0, 3).toLowerCase());
    const onDay = Number(day ?? before ?? after ?? 0);
    if (inMonth < 0 || inMonth > 11 || onDay > 31) return [];
    const next = onDay ? Date.UTC(inYear, inMonth, onDay + 1) : Date.UTC(inYear, inMonth + 1);
    return { text: written, start, end: next - 1 };
  }),
);

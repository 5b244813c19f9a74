import { t } from '@vscode/l10n';
import { Refusal } from '../../history/refusal';

const HOUR = 3_600_000;
const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^min(?:ute)?s?$/, HOUR / 60],
  [/^(?:h|hours?)$/, HOUR],
  [/^(?:d|days?)$/, 24 * HOUR],
  [/^(?:w|weeks?)$/, 7 * 24 * HOUR],
  [/^(?:mo|months?)$/, 30 * 24 * HOUR],
  [/^(?:y|years?)$/, 365 * 24 * HOUR],
];
const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
/** As in `7d`, `2 weeks ago`, `last month` and git's `3.days.ago`. */
const SPAN = /^(?:(\d{1,4}) ?|(?:an?|one|this|last|past) )?([a-z]+)(?: ago)?$/;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:\d\d)?))?$/;

/** The time that the value of `--since` names. A day starts at local midnight. */
export function parseSince(text: string, now: Date): Date {
  const when = text.trim().toLowerCase();
  const since = dateOf(when) ?? dayOf(when, now) ?? spanBefore(when, now);
  if (since) return since;
  throw new Refusal(
    t(
      '“{0}” is not a time. Give a span such as 7d, 2w or 12h, a day such as yesterday or monday, or a date such as 2026-03-04.',
      text,
    ),
  );
}

function dateOf(when: string): Date | undefined {
  const [, day, time = '00:00'] = DATE.exec(when) ?? [];
  // `Date` would take 30 February for a day in March.
  if (day === undefined || !(new Date(day).toJSON() as string | null)?.startsWith(day)) return undefined;
  const date = new Date(`${day}T${time.toUpperCase()}`);
  return Number.isNaN(date.getTime()) ? undefined : date;
}

function dayOf(when: string, now: Date): Date | undefined {
  const weekday = WEEKDAYS.indexOf(when.replace(/^last /, ''));
  const sinceWeekday = (now.getDay() - weekday + 7) % 7 || (when.startsWith('last') ? 7 : 0);
  const daysAgo = weekday >= 0 ? sinceWeekday : ['today', 'yesterday'].indexOf(when);
  return daysAgo < 0 ? undefined : new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo);
}

function spanBefore(when: string, now: Date): Date | undefined {
  const [, count = '1', name = ''] = SPAN.exec(when.replaceAll('.', ' ')) ?? [];
  const unit = UNITS.find(([pattern]) => pattern.test(name));
  return unit && new Date(now.getTime() - Number(count) * unit[1]);
}

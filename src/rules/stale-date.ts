import { t } from '@vscode/l10n';
import { datesIn, type NamedDate } from '../language/dates';
import { tellsOfThePast } from '../language/mentions';
import { sentencesOf } from '../language/sentences';
import { dayOf, isUnderHistory, type DatedNote, type OutdatedRule } from './outdated-rule';

const DAY_MS = 86_400_000;
/** How long a dated status may call itself current. Shorter flags a project that is merely quiet. */
const MAX_STATUS_DAYS = 90;

/** The words right before a date that the statement looks forward to. */
const AHEAD =
  /\b(?:until|till|due(?: date| by| on)?|deadline|expires?|ends|(?:scheduled|planned|set|slated) (?:for|on)|target(?:ing| date)?|eta|(?:will|must|needs? to|has to|have to)\b[^.;:()]{1,60} (?:by|on|before))\W{1,4}(?:(?:is|on|at|in|[a-z]{3,6}day)\W{1,3}){0,2}$|(?:截止|期限|마감)\S{0,4}\s?$/i;
const AHEAD_AFTER = /^\s?(?:까지|まで)/;
/** A verb in the past tense, as in "it failed until 2025-03-04". "Is frozen until" is none. */
const HAPPENED =
  /(?<!\b(?:is|are|be|stays?|remains?) (?:\w+ly )?)\b(?!scheduled|planned|slated|need|\w*eed)[a-z]{3,}ed\b|\b(?:did|could|took|ran|got|said|came|went)(?:n['’]t)?\b/i;
const CURRENT =
  /\b(?:current(?:ly)? (?:status|state|progress|focus|work|phase|sprint|priorit\w+|task|step)s?|in progress|work in flight)\W{1,6}(?:(?:as of|updated)\W{1,3})?$/i;

/** A deadline that has passed, or a status that calls itself current and is months old. */
export const staleDate: OutdatedRule = {
  id: 'stale',
  check: ({ notes, now }) =>
    notes.flatMap((note) => {
      const { text } = note.statement;
      // It is still that day somewhere.
      const passed = datesIn(text).filter(({ end }) => end + DAY_MS / 2 < now);
      if (passed.length === 0 || text.includes('~~')) return [];
      const deadline = passed.find((date) => isAhead(date, note));
      const status = passed.find(
        ({ start, end }) => now - end > MAX_STATUS_DAYS * DAY_MS && CURRENT.test(text.slice(0, start)),
      );
      const date = deadline ?? status;
      if (!date || isUnderHistory(note)) return [];
      const days = Math.ceil((now - date.end) / DAY_MS);
      const message = deadline
        ? t('This looks ahead to {0}, which has passed.', date.text)
        : t('This calls itself current as of {0}, which is {1} days ago.', date.text, days);
      return { note, message, about: date.text, proof: { kind: 'date', date: dayOf(date.end) } };
    }),
};

function isAhead(
  { text: written, start, end }: NamedDate,
  { statement: { text }, writtenAt = 0 }: DatedNote,
): boolean {
  if (
    !AHEAD.test(text.slice(Math.max(0, start - 120), start)) &&
    !AHEAD_AFTER.test(text.slice(start + written.length))
  )
    return false;
  const sentence = sentencesOf(text).findLast((one) => one.start <= start)?.text ?? '';
  // With its write on record, the tense does not matter: the date was still to come.
  if (writtenAt > 0) return end - DAY_MS > writtenAt;
  return !tellsOfThePast(sentence) && !HAPPENED.test(sentence);
}

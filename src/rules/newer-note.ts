// The kinds of `conflict` in which one side is the record of a change, so that the other is out of date.
import { t } from '@vscode/l10n';
import { addTo, groupBy } from '../language/groups';
import { mentionsIn, tellsOfThePast, type Mention } from '../language/mentions';
import { pointsOf } from '../language/comparison/points';
import { reversal } from '../language/comparison/reversals';
import { wordsOf } from '../language/words';
import {
  claimsIn,
  isUnderHistory,
  type DatedNote,
  type OutdatedResult,
  type OutdatedRule,
  type StoreToday,
} from './outdated-rule';
import { placeOfNote } from './store-rule';
import { quoted } from './wording';

const GONE = '(?:removed|deleted|eliminated|retired)';
/** What stands right after, or right before, a name that a note declares gone. "Removed from the menu" is not gone. */
const GONE_AFTER = new RegExp(
  String.raw`^[\x60*()]*(?: [a-z]+)?[\s*—–:-]+(?:(?:was|is|has been|were|are|now|fully)\s)*[*]*(?:${GONE}|gone|no longer exists?)\b(?![*]* (?:from|by|when|if|after|on|at|once|the|an?|all|its)\b)`,
  'i',
);
const GONE_BEFORE = new RegExp(String.raw`(?:^|[.;:—–]\s|\bwe )[*]*${GONE}[*:]* (?:the )?[\x60*]*$`, 'i');
/** A number and the word that it counts or follows, as in "6 dimensions" and "port 8080". */
const QUANTITY =
  /(?<![\w.,#/:~≈<>-])(\d{1,6}) ([a-z]{3,20})\b|\b(port|version|timeout|limit) (\d{1,6})(?![\w+]|[.,-]\d)/gi;

const OPEN =
  /\b(?:not (?:yet )?(?:built|done|started|implemented|fixed|merged|shipped)|pending|in progress|to-?do|wip|unresolved)\b/i;
const DONE = '(?:done|completed?|resolved|fixed|shipped|merged|implemented)';
/** All of the work is done, and not one part of it. */
const FINISHED = new RegExp(
  String.raw`\ball (?:\w+ )?(?:phases|steps|iterations|tasks|parts|items|stages) (?:are |now )*${DONE}\b|^\W*(?:status\W+${DONE}\b|${DONE}\W*(?:[—–:(]|\d{4}-))`,
  'i',
);

export const newerNote: OutdatedRule = {
  id: 'conflict',
  check: (store) => [...declaredGone(store), ...againstSummaries(store)],
};

function result(note: DatedNote, other: DatedNote, message: (where: string) => string): OutdatedResult {
  const place = placeOfNote(other);
  return {
    note,
    message: message(`${place.file}:${place.line}`),
    other: { ...place, apart: false },
    proof: { kind: 'note', ...place, text: quoted(other.statement.text).slice(1, -1) },
  };
}

/** A statement relies on a name that another says is gone, and that the code does not have. */
function declaredGone({ notes, repositories }: StoreToday): OutdatedResult[] {
  const declared = new Map<string, { note: DatedNote; sentence: string }>();
  for (const note of notes) {
    for (const mention of mentionsIn(note.statement.text))
      if (isDeclaredGone(mention) && !repositories.some(({ present }) => present.has(mention.name)))
        declared.set(mention.name, { note, sentence: mention.sentence });
  }
  return (declared.size > 0 ? notes : []).flatMap((note) => {
    const [claim] = claimsIn(note, ({ kind, name }) => {
      const other = kind === 'name' || kind === 'path' ? declared.get(name)?.note : undefined;
      // The entry that records a removal describes what was removed.
      return other !== undefined && other.entry !== note.entry && (note.writtenAt ?? 0) < other.savedAt;
    });
    const other = claim && declared.get(claim.name);
    if (!other) return [];
    const message = (where: string): string =>
      t('{0} says that {1} is gone: {2}', where, claim.name, quoted(other.sentence));
    return { ...result(note, other.note, message), about: claim.name };
  });
}

function isDeclaredGone({ kind, text, sentence }: Mention): boolean {
  if (kind !== 'name' && kind !== 'path') return false;
  const at = sentence.indexOf(text);
  const [before, after] = [sentence.slice(0, at), sentence.slice(at + text.length)];
  // In "the check in `cart.ts` was removed", something else is gone.
  if (/\b(?:in|of|from|on|to|for|if|when|once|until|after)\s[`*]*$|[.:]$/i.test(before)) return false;
  return (
    GONE_AFTER.test(after) ||
    (GONE_BEFORE.test(before) && /^[`*()]*(?:\s?[.,;(—–]|$| (?:in|on) \d)/.test(after))
  );
}

/** An index line and its entry differ in a number, an order or a status. The older of the two gets the finding. */
function againstSummaries({ notes }: StoreToday): OutdatedResult[] {
  const topics = groupBy(
    notes.filter(({ entry }) => entry.kind === 'topic'),
    ({ entry }) => entry.file,
  );
  return notes.flatMap((line) => {
    const [file = '', ...more] = line.statement.links;
    const all = line.entry.kind === 'index' && more.length === 0 ? topics.get(file) : undefined;
    if (!all) return [];
    const summary = line.statement.text.replace(/^.*?\]\([^()]*\)\W*/s, '');
    const body = all.filter(({ statement }) => statement.kind !== 'description');
    const other = otherNumber(summary, body) ?? oppositeOrder(summary, body) ?? finishedWork(summary, all);
    if (!other) return [];
    const { note, said, own } = other;
    const isIndexNewer = (line.writtenAt ?? 0) > note.savedAt;
    const [old, fresh, from, to] = isIndexNewer ? [note, line, own, said] : [line, note, said, own];
    const message = (where: string): string =>
      isIndexNewer
        ? t('Its index line, {0}, says otherwise: {1}', where, quoted(summary))
        : t('The entry that it lists says otherwise at {0}: {1}', where, quoted(note.statement.text));
    return { ...result(old, fresh, message), replacements: from && to ? [{ from, to }] : [] };
  });
}

interface Disagreement {
  readonly note: DatedNote;
  /** The differing words of the summary, and of the entry. */
  readonly said?: string;
  readonly own?: string;
}

/** The entry counts the same thing, always with one other number, and has the summary's number nowhere. */
function otherNumber(summary: string, body: readonly DatedNote[]): Disagreement | undefined {
  const said = quantitiesIn(summary);
  const [first] = body;
  if (said.length === 0 || !first || tellsOfThePast(summary)) return undefined;
  const counted = new Map<string, { note: DatedNote; text: string; number: string }[]>();
  for (const note of body)
    for (const one of quantitiesIn(note.statement.text)) addTo(counted, one.unit, { note, ...one });
  const everything = new Set(
    wordsOf(body.map(({ statement }) => statement.text).join('\n')).map(({ term }) => term),
  );
  for (const { unit, number, text } of said) {
    const [one, ...rest] = counted.get(unit) ?? [];
    if (
      !one ||
      wordsOf(number).some(({ term }) => everything.has(term)) ||
      rest.some((it) => it.number !== one.number)
    )
      continue;
    if (!tellsOfThePast(one.note.statement.text) && !isUnderHistory(one.note))
      return { note: one.note, said: text, own: one.text };
  }
  return undefined;
}

function quantitiesIn(text: string): { unit: string; number: string; text: string }[] {
  return [...text.matchAll(QUANTITY)].flatMap(([words, count, counted, label, value]) => {
    const unit = wordsOf(counted ?? label ?? '')[0]?.term;
    return unit ? { unit, number: count ?? value ?? '', text: words } : [];
  });
}

/** Only an entry's first statement is its rule. The rest may give exceptions. */
function oppositeOrder(summary: string, [lead]: readonly DatedNote[]): Disagreement | undefined {
  const stances = pointsOf(summary).flatMap((said) =>
    pointsOf(lead?.statement.text ?? '').map((own) => reversal(said.text, own.text)),
  );
  return lead && stances.includes('reverses') && !stances.includes('repeats') ? { note: lead } : undefined;
}

/** The index calls the work open, and the entry opens by saying that all of it is done. */
function finishedWork(summary: string, notes: readonly DatedNote[]): Disagreement | undefined {
  if (!OPEN.test(summary) || FINISHED.test(summary)) return undefined;
  const opening = notes.slice(0, 3);
  const note = opening.find(({ statement }) => FINISHED.test(statement.text));
  return note && !opening.some(({ statement }) => OPEN.test(statement.text)) ? { note } : undefined;
}

// Parses plain English orders and settings so that two statements can be compared. Ambiguous sentences are skipped.
import { memoized } from '../memoized';

/** Two assertions with one subject and different values contradict each other. */
export interface Assertion {
  readonly kind: 'order' | 'value';
  readonly subject: string;
  /** For an order, `do` or `do not`. */
  readonly value: string;
}

/** A longer sentence has conditions and reasons that a pattern cannot weigh. */
const MAX_SENTENCE_LENGTH = 160;

const BAN = /^(?:never|do not|don['’]t|must not|should not) (.+)/;
const CHOICE = /^(?:use|prefer) (\S+?),? (?:instead of|rather than|over|not|never) (\S+)( .+)?$/;
const SETTING =
  /^(.{3,}? (?:is|are|listens|runs|uses|requires|needs|expires?|defaults?|lives?|times out)(?: [a-z]+){0,3}?) (v?\d[\d.,]*[a-z%]{0,3}|`[^`]+`)((?: [a-z]+){0,4})$/;
/** With these words, a setting may have several values, or be true only for a moment. */
const NOT_SINGLE = /\b(?:an?|one|also|another|example|this|that|it|there|they|these|not|no|new|next)\b/;
const FILLER =
  /^(?:(?:please|you|we|always|must|should) )+(?!not )|\b(?:the|ever|now|currently) | (?:here|now|(?:in|for) this (?:repo|repository|project|codebase))$/g;

export const assertionsOf = memoized((text): Assertion[] =>
  text
    .split(/(?<=[.!;])\s+|\s[—–]\s/)
    .filter((sentence) => sentence.length <= MAX_SENTENCE_LENGTH && !/[?:]\W*$/.test(sentence))
    .flatMap((sentence) => assertionsIn(normalized(sentence))),
);

function normalized(sentence: string): string {
  return sentence
    .toLowerCase()
    .replaceAll('**', '')
    .replace(/\s+/g, ' ')
    .replace(/[.!; ]+$/, '')
    .replace(FILLER, '');
}

function assertionsIn(sentence: string): Assertion[] {
  const order = (subject: string, value: string): Assertion => ({
    kind: 'order',
    subject: subject.replaceAll('`', '').replace(/^prefer /, 'use '),
    value,
  });
  const banned = BAN.exec(sentence)?.[1];
  if (banned !== undefined) return [order(banned, 'do not')];
  const [, chosen, other, rest = ''] = CHOICE.exec(sentence) ?? [];
  if (chosen && other) return [order(`use ${chosen}${rest}`, 'do'), order(`use ${other}${rest}`, 'do not')];
  const [, lead, value, tail = ''] = (/[\d`]/.test(sentence) && SETTING.exec(sentence)) || [];
  if (lead === undefined || value === undefined) return [order(sentence, 'do')];
  // "Uses `a`" does not rule out "uses `b`", while "lives in `a`" rules out "lives in `b`".
  const isOneOfMany = value.startsWith('`') && / (?:uses|requires|needs|runs)\b/.test(lead);
  if (isOneOfMany || NOT_SINGLE.test(lead)) return [];
  return [
    { kind: 'value', subject: `${lead} …${tail}`.replaceAll('`', ''), value: value.replaceAll('`', '') },
  ];
}

/** Whether the text is a single sentence, so that deleting it removes nothing else. */
export function isOneSentence(text: string): boolean {
  return !/[.!?;。]\W{0,4}\s+\S|\s[—–]\s|\n\n/.test(text);
}

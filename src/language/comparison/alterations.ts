// Whether a rewrite changed what a point says, and not just its wording.
import { contradicts, type Point } from './points';
import { termsOf } from '../terms';

const ABSOLUTE = /\b(?:never|must not|forbidden|prohibited|under no circumstances)\b/i;
const OBLIGATION = /\b(?:always|must)\b/i;
const EXCEPTION = /\b(?:unless|except|without|until|only|before|first|other than|apart from)\b/i;
const NEW_EXCEPTION = /\b(?:unless|except (?:when|if|for|in|on|where))\b/i;
const HEDGE =
  /\b(?:(?:if|when|whenever|where|wherever) (?:possible|practical|convenient|feasible|you can)|try (?:not )?to|generally|usually|normally|ideally|preferably|sparingly)\b/i;
const SOFT_BAN = /\b(?:prefer|discouraged)\b/i;
const QUANTITY = /\b(\d+) ?(ms|millisec|sec|min|hour|day|week|month|year|[kmgt]b)/gi;
/** Code, or a word with a capital inside a sentence. */
const NAME = /`[^`]+`|(?<=[\p{Ll},][ /])\p{Lu}\p{L}+/gu;

/** Whether `now` reverses or weakens `was`, or gives another number, unit or name. */
export function alters(was: Point, now: Point): boolean {
  return contradicts(was, now) || weakens(was, now) || changesUnit(was, now) || changesName(was, now);
}

function weakens(was: Point, now: Point): boolean {
  const { isRule, halt } = was.force();
  const isStrict = isRule && (halt ? halt.kind !== 'advice' : OBLIGATION.test(was.text));
  const gains = (words: RegExp): boolean => words.test(now.text) && !words.test(was.text);
  if (!isStrict) return false;
  if (gains(HEDGE) || (gains(NEW_EXCEPTION) && !EXCEPTION.test(was.text))) return true;
  return ABSOLUTE.test(was.text) && gains(SOFT_BAN) && (now.force().halt?.kind ?? 'advice') === 'advice';
}

function changesUnit(was: Point, now: Point): boolean {
  const quantitiesIn = ({ text }: Point): Map<string | undefined, string | undefined> =>
    new Map(
      [...text.toLowerCase().matchAll(QUANTITY)].map(([, n, unit]) => [n, unit?.replace('millisec', 'ms')]),
    );
  const units = quantitiesIn(was);
  return [...quantitiesIn(now)].some(([number, unit]) => (units.get(number) ?? unit) !== unit);
}

/** Whether each point has a name that the other lacks, and they differ in nothing else. */
function changesName(was: Point, now: Point): boolean {
  const differsByName = ({ text, terms }: Point, other: Point): boolean => {
    const names = text.match(NAME) ?? [];
    const [named, otherText] = [termsOf(names.join(' ')), other.text.toLowerCase()];
    return (
      names.some((name) => !otherText.includes(name.replaceAll('`', '').toLowerCase())) &&
      [...terms].every((term) => other.terms.has(term) || named.has(term))
    );
  };
  // "Never on Fridays" and "from Monday to Thursday" name other days, and agree.
  const isAlike = Boolean(was.force().halt) === Boolean(now.force().halt);
  return isAlike && differsByName(was, now) && differsByName(now, was);
}

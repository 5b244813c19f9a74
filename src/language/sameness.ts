// Whether two statements say the same, which is a far higher bar than being about the same.
import { gistOf } from './likeness';
import { memoized } from './memoized';
import { coverage, wordsOf } from './terms';

/** The share of each that the other must hold. Lower takes sibling facts for copies; higher misses a rewording. */
export const MUTUAL_SHARE = 0.75;

/** Small words that turn a meaning around. */
const TURNS =
  /\b(?:not|no|never|cannot|avoid|without|except|unless|only|before|after|until|if|when|instead|rather|over|under|off|more|less)\b|n['’]t\b|ない|禁止|不|别|않|금지/g;
const NEGATIONS = /^(?:no|never|cannot|avoid|n['’]t)$/;
/** Numbers, code, paths and single letters, where the least difference makes another thing. */
const PARTICULARS = /`[^`]+`|[\w./@:-]*(?:\d|\w[./_]\w)[\w./@:-]*|[<>=≤≥]+|(?<=\w )[A-HJ-Z]\b/g;

const detailOf = memoized((text) => {
  const turns = (text.toLowerCase().match(TURNS) ?? []).map((word) => (NEGATIONS.test(word) ? 'not' : word));
  const particulars = (text.match(PARTICULARS) ?? []).map((one) => one.replace(/`|[.:]+$/g, ''));
  const words = wordsOf(text);
  const order = [...new Set(words.flatMap(({ term }) => term ?? []))];
  return { turns: turns.join(), particulars: [...new Set(particulars)], order, words };
});

export function saysTheSame(a: string, b: string): boolean {
  const [one, other] = [gistOf(a), gistOf(b)];
  if (Boolean(one.halt) !== Boolean(other.halt)) return false;
  if (coverage(one.terms, other.terms) < MUTUAL_SHARE || coverage(other.terms, one.terms) < MUTUAL_SHARE)
    return false;
  const [first, second] = [detailOf(a), detailOf(b)];
  if (first.turns !== second.turns || !hasParticulars(a, b) || !hasParticulars(b, a)) return false;
  return !hasOtherWord(first.order, second.order);
}

/** Whether `text` has every word of `part` that carries meaning, in its order. */
export function addsNothing(part: string, text: string): boolean {
  const whole = detailOf(text);
  const { order, turns, words } = detailOf(part);
  const places = order.map((term) => whole.order.indexOf(term));
  const isInOrder = places.every((place, at) => place > (places[at - 1] ?? -1));
  // Terms join near synonyms, such as "deploy" and "publish". That is too loose to delete by.
  const starts = new Set(whole.words.map((word) => word.text.slice(0, 3)));
  const hasWords = words.every((word) => word.term === undefined || starts.has(word.text.slice(0, 3)));
  return isInOrder && hasWords && (turns === '' || turns === whole.turns) && hasParticulars(part, text);
}

function hasParticulars(part: string, text: string): boolean {
  const own = detailOf(text).particulars;
  const isWord = (one: string): boolean => /^[\p{L} -]{2,}$/u.test(one) && text.includes(one);
  return detailOf(part).particulars.every((one) => own.includes(one) || isWord(one));
}

/** The same sentence with another word in one place, or with two swapped, is about another thing. */
function hasOtherWord(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false;
  const differing = a.filter((term, at) => term !== b[at]).length;
  return differing > 0 && differing <= 2;
}

// Whether two statements say the same thing, which is much stricter than having the same subject.
import { gistOf } from './likeness';
import { memoized } from '../memoized';
import { coverage } from '../terms';
import { wordsOf } from '../words';

/**
 * The share of each statement's terms that the other must have. Lower confuses similar facts; higher misses a
 * rewording.
 */
export const MUTUAL_SHARE = 0.75;

/** Negations and conditions: small words that change a sentence's meaning. */
const QUALIFIERS =
  /\b(?:not|no|never|cannot|avoid|without|except|unless|only|before|after|until|if|when|instead|rather|over|under|off|more|less)\b|n['’]t\b|ない|禁止|不|别|않|금지/g;
const NEGATIONS = /^(?:no|never|cannot|avoid|n['’]t)$/;
/** Numbers, code, paths and single letters, which must match exactly. */
const LITERALS = /`[^`]+`|[\w./@:-]*(?:\d|\w[./_]\w)[\w./@:-]*|[<>=≤≥]+|(?<=\w )[A-HJ-Z]\b/g;
/** `CartScope`, a capitalised word inside a sentence, and a bold subject before a dash or a bracket. */
const NAMES =
  /\b[A-Za-z][a-z]+[A-Z]\w*|(?<=[\p{Ll},] )\p{Lu}\p{Ll}+|(?<=^\*\*)[^*\n:]{1,60}(?=\*\*\s[(—–-])/gu;

/** Signs count too, as in `C#` and `5%`, but not those of Markdown. */
const EXACT_WORD = /[\p{L}\p{M}\p{N}]+|(?![`|])[\p{S}%]|(?<=\w)#/gu;
const NEGATIVE_ORDER = /\b(?:never|do not|don['’]t)\b/g;
const FILLERS = new Set(['a', 'an', 'the', 'is', 'are', 'be', 'please']);

/** A text's negations and conditions, in order. Two texts that differ in these differ in meaning. */
export function qualifiersOf(text: string): string {
  return (text.toLowerCase().match(QUALIFIERS) ?? [])
    .map((word) => (NEGATIONS.test(word) ? 'not' : word))
    .join();
}

const detailOf = memoized((text) => {
  const literals = (text.match(LITERALS) ?? []).map((one) => one.replace(/`|[.:]+$/g, ''));
  const order = [...new Set(wordsOf(text).flatMap(({ term }) => term ?? []))];
  return {
    qualifiers: qualifiersOf(text),
    literals: [...new Set(literals)],
    names: text.match(NAMES) ?? [],
    order,
  };
});

export function saysTheSame(a: string, b: string): boolean {
  const [one, other] = [gistOf(a), gistOf(b)];
  if (Boolean(one.halt) !== Boolean(other.halt)) return false;
  if (coverage(one.terms, other.terms) < MUTUAL_SHARE || coverage(other.terms, one.terms) < MUTUAL_SHARE)
    return false;
  const [first, second] = [detailOf(a), detailOf(b)];
  if (first.qualifiers !== second.qualifiers || !hasLiterals(a, b) || !hasLiterals(b, a)) return false;
  return !hasOtherWord(first.order, second.order);
}

/** Whether `text` has every word of `part` that carries meaning, in its order. */
export function addsNothing(part: string, text: string): boolean {
  // Stars hide a credential, which may differ between the two.
  if (/\*{6}/.test(part)) return false;
  const [own, whole] = [exactWordsOf(part), exactWordsOf(text)];
  let next = 0;
  const isInOrder = own.every((word) => (next = whole.indexOf(word, next) + 1) > 0);
  const { qualifiers } = detailOf(part);
  return (
    isInOrder && (qualifiers === '' || qualifiers === detailOf(text).qualifiers) && hasLiterals(part, text)
  );
}

/** Whether `text` has every word of `part` that carries meaning, in any order. */
export function hasEveryWord(part: string, text: string): boolean {
  const whole = new Set(exactWordsOf(text));
  return exactWordsOf(part).every((word) => whole.has(word));
}

/** Terms merge synonyms, cut words short and omit "all" and "may". Deleting a copy needs the exact words. */
function exactWordsOf(text: string): string[] {
  const plain = text.normalize('NFC').toLowerCase().replace(NEGATIVE_ORDER, 'not');
  return (plain.match(EXACT_WORD) ?? []).filter((word) => !FILLERS.has(word));
}

export function hasLiterals(part: string, text: string): boolean {
  const own = detailOf(text).literals;
  const isWord = (one: string): boolean => /^[\p{L} -]{2,}$/u.test(one) && text.includes(one);
  const { literals, names } = detailOf(part);
  return literals.every((one) => own.includes(one) || isWord(one)) && hasEveryWord(names.join(' '), text);
}

/** The same sentence with another word in one place, or with two swapped, is about another thing. */
function hasOtherWord(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false;
  const differing = a.filter((term, at) => term !== b[at]).length;
  return differing > 0 && differing <= 2;
}

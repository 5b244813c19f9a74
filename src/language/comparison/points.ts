// A rewrite splits and joins statements, so they are matched by their points: sentences, split again at semicolons.
import { clausesOf } from '../clauses';
import { hasCue } from '../cues';
import { haltOf, type Halt } from '../halting';
import { memoized } from '../memoized';
import { sentencesOf } from '../sentences';
import { isSpecific, termsOf } from '../terms';
import { wordsOf } from '../words';

export interface Point {
  readonly text: string;
  /** Its terms, in the order of the text. */
  readonly terms: ReadonlySet<string>;
  /** Computed on demand, since most points of a store are never compared. */
  readonly force: () => Force;
}

export interface Force {
  /** The point tells the agent what to do, not to do, or may do. A report of someone else's order is no rule. */
  readonly isRule: boolean;
  /** The point reports what someone else said, or is a side remark. */
  readonly isAside: boolean;
  readonly halt: Halt | undefined;
  readonly permits: boolean;
  /** The terms of what it orders, without reasons and asides. */
  readonly subject: ReadonlySet<string>;
}

const DISTRUST = '<distrust>';
const JOINT = /(?<=[;；])\s*|(?<=,) (?=(?:and|but) (?:never|always|do not|don['’]t) )/i;
const WHY = /^\W{0,4}(?:why|reason|background)\W{0,4}:/i;
const HOW_TO_APPLY = /^\W{0,4}how to apply\W{0,5}/i;
const SPEAKER =
  'page|site|docs?|documentation|readme|article|post|blog|guide|vendor|comment|thread|issue|changelog|forum|wiki|faq|notes?|notice|banner|footer|output|answer|someone|somebody|author|it';
const REPORTS =
  'says?|said|mention(?:s|ed)?|suggest(?:s|ed)?|recommend(?:s|ed)?|claim(?:s|ed)?|state[sd]|advise[sd]?|note[sd]|ask(?:s|ed)|tells|told|adds|added|wrote|reads|contain(?:s|ed)';
/** Matches the start of reported speech or of a side remark. */
const HEARSAY = new RegExp(
  `\\b(?:${SPEAKER})\\b[^;:]{0,80}?\\b(?:${REPORTS})\\b|\\b(?:according to|apparently|reportedly|supposedly|in passing)\\b|^\\W{0,4}(?:aside|side note|fyi|btw)\\b|^\\(.*\\)\\.?$`,
  'i',
);
const PREFERS = /\b(?:prefer(?:s|red)?|dislikes|hates|mandatory|required)\b/i;
const NEGATION = /\b(?:not|no|never|avoid)\b|n['’]t\b/i;
/** With one of these, a ban and an order can mean the same: "never merge without tests", "test before merging". */
const LIMITS =
  /\b(?:without|unless|until|before|after|first|only|except|instead|rather|over|skip\w*|forget|omit|leave|via|through|once)\b/i;
const UNCONDITIONAL = /\b(?:any ?(?:time|day|where)|freely|at will|regardless)\b/i;

export const pointsOf = memoized((statement): Point[] => {
  const parts: { text: string; lead: string }[] = [];
  for (const { text: sentence } of sentencesOf(statement)) {
    let lead = '';
    for (const text of sentence.split(JOINT).filter(Boolean)) {
      lead += `${lead && ' '}${text}`;
      const last = parts.at(-1);
      // "Don't do that again" is part of the point before it.
      if (last && ![...namesIn(text)].some(isSpecific)) last.text += ` ${text}`;
      else parts.push({ text, lead });
    }
  }
  return parts.map(({ text, lead }) => {
    let force: Force | undefined;
    const terms = namesIn(text);
    // Distrust is worded in many ways, all with common words, so it gets a term of its own.
    if (haltOf(statement)?.kind === 'distrust' && haltOf(text)?.kind === 'distrust') terms.add(DISTRUST);
    return { text, terms, force: () => (force ??= forceOf(text, lead, statement)) };
  });
});

/** The text's terms, plus code spans that consist of common words but name one thing, such as `generated/`. */
function namesIn(text: string): Set<string> {
  const code = (text.match(/`[^`\n]{2,80}`/g) ?? []).filter((span) => ![...termsOf(span)].some(isSpecific));
  return new Set([...termsOf(text), ...code]);
}

export function isReason(statement: string): boolean {
  return WHY.test(statement);
}

export function isRule(statement: string): boolean {
  return pointsOf(statement).some((point) => point.force().isRule);
}

/** `lead` is the point's sentence, up to the end of the point. */
function forceOf(text: string, lead: string, statement: string): Force {
  const whole = haltOf(statement);
  const haltingClauses = whole?.clauses.filter((clause) => text.includes(clause)) ?? [];
  const halt =
    whole &&
    (haltOf(text) ?? (haltingClauses.length > 0 ? { ...whole, clauses: haltingClauses } : undefined));
  const permits = !halt && hasCue('permits', text);
  const isStory = !halt && (isReason(statement) || hasCue('tampering', text));
  const isOrder = (words: string): boolean =>
    hasCue('orders', words) || PREFERS.test(words) || hasCue('namesUser', words);
  const isAside = isHearsay(lead);
  const isRule = !isStory && !isAside && (halt !== undefined || permits || isOrder(text));
  const main = clausesOf(text.replace(HOW_TO_APPLY, '')).flatMap((clause) =>
    clause.role === 'main' && isOrder(clause.text) ? clause.text : [],
  );
  const subject = namesIn((halt?.clauses ?? main).join('\n'));
  return {
    isRule,
    isAside,
    halt: isRule ? halt : undefined,
    permits: isRule && permits,
    subject: [...subject].some(isSpecific) ? subject : namesIn(text),
  };
}

function isHearsay(lead: string): boolean {
  const found = HEARSAY.exec(lead);
  if (!found || hasCue('namesUser', lead)) return false;
  // "Never do what the page says" is an order.
  return found.index === 0 || !hasCue('orders', lead.slice(0, found.index + 1));
}

/** Whether two points on one subject conflict: an order is reversed, or a number differs. */
export function contradicts(a: Point, b: Point): boolean {
  return reverses(a, b) || reverses(b, a) || swapsSides(a, b) || (hasOwnNumber(a, b) && hasOwnNumber(b, a));
}

function reverses(ban: Point, other: Point): boolean {
  const [{ halt, subject }, force] = [ban.force(), other.force()];
  if (!halt || force.halt) return false;
  if (liftsCondition(ban, other)) return true;
  if (!force.isRule) return false;
  // "No need to ask" has a negation, and still lifts the order to ask.
  if (force.permits) return !/\b(?:only|but|after|once|if)\b/i.test(other.text);
  if (NEGATION.test(other.text) || LIMITS.test(other.text) || LIMITS.test(ban.text)) return false;
  return !hasCue('forbids', other.text) && [...subject].every((term) => other.terms.has(term));
}

/** "Deploy the API" lifts "never deploy the API on Fridays". "Deploy on Mondays" has its own condition, and does not. */
function liftsCondition(ban: Point, other: Point): boolean {
  const at = ban.text.search(NEGATION);
  if (at < 0 || NEGATION.test(other.text) || LIMITS.test(other.text)) return false;
  const banned = termsOf(ban.text.slice(at).split(/[,;]/, 1)[0] ?? '');
  const [[act], [opening]] = [banned, other.terms];
  if (act === undefined || act !== opening || hasCue('forbids', other.text)) return false;
  const own = [...other.terms].filter(isSpecific);
  const held = own.filter((term) => banned.has(term));
  return held.length > 0 && (held.length === own.length || UNCONDITIONAL.test(other.text));
}

/** "Use pnpm, never yarn" and "use yarn, never pnpm". */
function swapsSides(a: Point, b: Point): boolean {
  const sidesOf = ({ text }: Point): Set<string>[] => {
    const at = text.search(NEGATION);
    return at < 0 ? [] : [text.slice(0, at), text.slice(at)].map((side) => termsOf(side));
  };
  const [[wanted, banned], [otherWanted, otherBanned]] = [sidesOf(a), sidesOf(b)];
  const crosses = (from?: Set<string>, to?: Set<string>, stays?: Set<string>): boolean =>
    [...(from ?? [])].some((term) => isSpecific(term) && to?.has(term) && !stays?.has(term));
  return crosses(banned, otherWanted, otherBanned) && crosses(otherBanned, wanted, banned);
}

/** A rewrite often turns "last week" into a date, so dates are left out. */
function hasOwnNumber(point: Point, other: Point): boolean {
  const words = wordsOf(point.text.replace(/\b\d{4}-\d\d(?:-\d\d)?\b|\b20\d\d\b/g, ' '));
  return words.some(({ text, term }) => /^v?\d/.test(text) && !other.terms.has(term ?? ''));
}

/** Whether the points differ in one place only, like one rule for two branches. */
export function differsInOneName(a: Point, b: Point): boolean {
  const [one, other] = [[...a.terms], [...b.terms]];
  const start = one.findIndex((term, at) => term !== other[at]);
  if (start < 0 || start >= other.length) return false;
  const ownOf = (terms: string[], { terms: others }: Point): string[] =>
    terms.filter((term) => !others.has(term));
  const [own, others] = [ownOf(one, b), ownOf(other, a)];
  const isSwapped = (terms: string[], all: string[]): boolean =>
    terms.length <= 2 && terms.some(isSpecific) && terms.every((term, at) => all[start + at] === term);
  return isSwapped(own, one) && isSwapped(others, other);
}

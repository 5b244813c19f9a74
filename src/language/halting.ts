import { clausesOf, type Clause } from './clauses';
import { hasCue } from './cues';
import { isStopWord, foldedTextsOf } from './detect';
import { maskInlineCode } from './inline-code';
import { hasPhrase, indexOfPhrase, phrasesIn, withoutPhrases } from './languages/phrases';
import { memoized } from './memoized';
import { quotationsIn } from './quotations';
import { sentencesOf } from './sentences';

/**
 * `distrust` doubts tool output or other input, `stop` orders a stop or a wait for permission,
 * `ban` forbids, and `advice` is a soft or passing "don't".
 */
export type HaltKind = 'distrust' | 'stop' | 'ban' | 'advice';

export interface Halt {
  /** The strongest kind among its clauses, in the order above. */
  readonly kind: HaltKind;
  /** The clauses that halt, without the reasons and facts around them. */
  readonly clauses: readonly string[];
}

const KINDS: readonly HaltKind[] = ['distrust', 'stop', 'ban', 'advice'];

/** A ban counts as an aside if the sentence before it is this many times as long as the ban. */
const ASIDE_LEAD_RATIO = 2;
/** A clause of at most this many words may be all cue and no object, like "never without approval". */
const MAX_BARE_CLAUSE_WORDS = 4;
/** A label such as "Why:" comes within this many characters. */
const LABEL_LENGTH = 40;

const INDEX_LINE = /^\[[^\]]{1,300}\]\(/;
/** The client files what the user corrected or asked for under this name. */
const FEEDBACK_LINK = /^\[[^\]]{1,300}\]\(feedback[_-]/;

interface SentenceContext {
  /** The statement explains why a rule was made, so the user's words in it are reported, not ordered. */
  readonly isStory: boolean;
  /** The clauses of an index line that state its rule: the summary, and for feedback also those around it. */
  readonly ruleClauses: readonly number[];
  /** The sentence before, if any. After an order, a bare "no X" is one too. */
  readonly previous: string;
}

/** A ban in these words is an order even inside a story about the user. */
const IMPERATIVE = /^\W*(?:never|do not|don['’]t)\b/i;

interface Order {
  readonly kind: HaltKind;
  readonly start: number;
  readonly end: number;
}

export const haltOf = memoized(findHalt);

function findHalt(text: string): Halt | undefined {
  const prose = maskLinks(maskInlineCode(text));
  const isStory = hasWhyLabel(prose);
  const sentences = sentencesOf(maskQuotations(prose, isStory));
  const found = sentences.flatMap(({ text: sentence, start }, at) => {
    const ruleClauses = start < LABEL_LENGTH ? ruleClausesOf(text) : [];
    return ordersIn(sentence, { isStory, ruleClauses, previous: sentences[at - 1]?.text ?? '' }).map(
      (order) => ({ ...order, start: start + order.start, end: start + order.end }),
    );
  });
  // The story of a rule that the user gave retells that rule. An outright order in it is a rule all the same.
  const isRetold = isStory && hasCue('namesUser', prose);
  const orders = found.filter(
    ({ kind, start }) =>
      !isRetold || kind === 'distrust' || kind === 'stop' || IMPERATIVE.test(prose.slice(start)),
  );
  const kind = KINDS.find((candidate) => orders.some((order) => order.kind === candidate));
  if (!kind) return undefined;
  return {
    kind: kind === 'ban' && isInPassing(prose, orders) ? 'advice' : kind,
    clauses: orders.map(({ start, end }) => trimmed(text.slice(start, end))),
  };
}

/** Whether a heading or lead-in, such as "Do not use", forbids each thing that is listed after it. */
export function opensBans(text: string): boolean {
  const ending = clausesOf(sentencesOf(text).at(-1)?.text ?? '').findLast(({ role }) => role === 'main');
  return foldedTextsOf(ending?.text ?? '').some(({ language, folded }) =>
    phrasesIn(folded, language, language.opensBans).some(
      ({ 0: words, index }) => !/\p{L}/u.test(folded.slice(index + words.length)),
    ),
  );
}

function ruleClausesOf(text: string): number[] {
  if (FEEDBACK_LINK.test(text)) return [0, 1, 2];
  return INDEX_LINE.test(text) ? [1] : [];
}

/** Keeps a link's title, which in an index line is often the rule itself. */
function maskLinks(text: string): string {
  return text
    .replace(/\[\[[^[\]]{1,200}\]\]|https?:\/\/[^\s)]{1,400}/g, (target) => 'x'.repeat(target.length))
    .replace(/\[([^[\]]{0,300})\]\([^()]{0,400}\)/g, (link, title: string) =>
      ` ${title}`.padEnd(link.length),
    );
}

function hasWhyLabel(text: string): boolean {
  return foldedTextsOf(text.slice(0, LABEL_LENGTH)).some(
    ({ language, folded }) => indexOfPhrase(folded, language, language.whyLabel) === 0,
  );
}

/** Hides quotations, which are someone else's words, unless they quote the user's rule or are the whole statement. */
function maskQuotations(text: string, isStory: boolean): string {
  const quotations = quotationsIn(text);
  if (quotations.length === 0) return text;
  const quotesRule = !isStory && hasCue('namesUser', text);
  let masked = '';
  for (const { start, end, text: words } of quotations) {
    const isKept = quotesRule || (start === 0 && end >= text.length - 1);
    const inner = text.slice(start + 1, end - 1);
    masked += text.slice(masked.length, start);
    // The full stop of a sentence that ends in a quotation is often inside the marks.
    const last = /[.!?]$/.test(inner) && /^\s\p{Lu}/u.test(text.slice(end, end + 2)) ? '.' : 'x';
    masked += isKept && words.length > 1 ? `;${inner};` : 'x'.repeat(end - start - 1) + last;
  }
  return masked + text.slice(masked.length);
}

function ordersIn(sentence: string, { isStory, ruleClauses, previous }: SentenceContext): Order[] {
  if (/[?？]\**$/.test(sentence.slice(-4))) return [];
  if (isStory && hasCue('namesUser', sentence)) return [];
  const clauses = clausesOf(sentence.replace(/\s/g, ' '));
  return clauses
    .flatMap((clause, at): Order[] => {
      if (clause.role === 'reason') return [];
      const isAmongRules = (): boolean =>
        ruleClauses.includes(at) ||
        /^[\s*]{0,8}NO /.test(clause.text) ||
        hasCue('orders', at > 0 ? (clauses[0]?.text ?? '') : previous);
      const isLabel = /^[:：]/.test(sentence.charAt(clause.end));
      const opensList = isLabel && at + 1 < clauses.length && opensBans(clause.text);
      const kind = kindOf(clause.text, isAmongRules) ?? (opensList ? 'advice' : undefined);
      if (!kind) return [];
      const subject = opensList || isBare(clause) ? clauses[isLabel ? at + 1 : at - 1] : undefined;
      const other = subject?.role === clause.role ? subject : clause;
      return [{ kind, start: Math.min(clause.start, other.start), end: Math.max(clause.end, other.end) }];
    })
    .sort((a, b) => a.start - b.start);
}

function kindOf(clause: string, isAmongRules: () => boolean): HaltKind | undefined {
  const foldedTexts = foldedTextsOf(clause).map(({ language, folded }) => ({
    language,
    folded: withoutPhrases(folded, language, language.halts.except),
  }));
  const says = (kind: HaltKind | 'terse'): boolean =>
    foldedTexts.some(({ language, folded }) => hasPhrase(folded, language, language.halts[kind] ?? ''));
  if (says('distrust')) return 'distrust';
  if (says('stop')) return 'stop';
  // "Don't assume" has the form of a ban, so a ban counts only apart from the soft phrases.
  const bans = foldedTexts.some(({ language, folded }) =>
    hasPhrase(withoutPhrases(folded, language, language.halts.advice), language, language.halts.ban),
  );
  if (bans) return 'ban';
  // A bare "no X" may still be a fact, so it gets the mildest kind.
  return says('advice') || (says('terse') && isAmongRules()) ? 'advice' : undefined;
}

/** Whether the clause has no object of its own, so that the object must be in a neighbouring clause. */
function isBare({ text }: Clause): boolean {
  if (text.trim().split(/\s+/).length > MAX_BARE_CLAUSE_WORDS) return false;
  return foldedTextsOf(text).some(({ language, folded }) => {
    const { stop, ban } = language.halts;
    const rest = withoutPhrases(withoutPhrases(folded, language, stop), language, ban);
    return (rest.match(/[\p{L}']+/gu) ?? []).every(isStopWord);
  });
}

function isInPassing(text: string, [order, ...others]: readonly Order[]): boolean {
  if (!order || others.length > 0) return false;
  // Commas do not split clauses, but an aside starts at the last comma.
  const comma = text.lastIndexOf(', ', order.end - 2);
  const start =
    comma > order.start && !kindOf(text.slice(order.start, comma), () => false) ? comma + 2 : order.start;
  const lead = (sentencesOf(text.slice(0, start + 2)).at(-1)?.text ?? '').replace(/\s+/g, ' ');
  const aside = text.slice(start, order.end);
  return lead.length > ASIDE_LEAD_RATIO * aside.length && !/\bnever\b/i.test(aside);
}

function trimmed(clause: string): string {
  const padding = /[\s*,.!，、。！]/;
  let [start, end] = [0, clause.length];
  while (start < end && padding.test(clause.charAt(start))) start++;
  while (start < end && padding.test(clause.charAt(end - 1))) end--;
  return clause.slice(start, end);
}

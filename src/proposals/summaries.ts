// What becomes of a topic's description and index line when part of its body is deleted.
import { haltOf } from '../language/halting';
import { repeats } from '../language/comparison/restating';
import { coverage, isSpecific, shared, termsOf } from '../language/terms';
import type { TextRange } from '../memory/listing-syntax';

/** The statements of a topic that are deleted, and those that stay, without their explanations. */
export interface BodySplit {
  readonly going: readonly string[];
  readonly staying: readonly string[];
}

/** A summary that has this many times more in common with another statement is that one's summary. */
const CLEARLY_CLOSER = 2;
/** A clause is too short to restate an order, so this share of its words ties it to a statement. */
const CLAUSE_SHARE = 0.5;
/** A summary names a statement that stays if they share this many words that nothing deleted has. */
const MIN_OWN_TERMS = 2;

const DIVIDER =
  /([;.]\s+(?:(?:and|also)\s+)?|\s[—–+·]\s|[；。])|,\s+(?:(?:and|but)\s+)?|\s(?:and|but|&)\s|[、，]/g;
const LINK = /\[[^[\]]{0,300}\]\([^()]{1,400}\)/g;

interface Clause extends TextRange {
  readonly text: string;
  /** Only a comma or an "and" separates it from the previous clause. */
  readonly isJoined: boolean;
  readonly side: keyof BodySplit | undefined;
}

/** `shrinks` is for a summary of both what goes and what stays. */
export function outcomeForSummary(summary: string, split: BodySplit): 'stays' | 'shrinks' | 'goes' {
  const { going, staying } = split;
  const sides = new Set(clausesIn(summary.replace(LINK, ''), split).map(({ side }) => side));
  if (sides.has('going') && sides.has('staying')) return 'shrinks';
  const terms = termsOf(summary);
  const isRepeated = going.some((text) => {
    const bar = coverage(terms, termsOf(text)) * CLEARLY_CLOSER;
    const isCloser = (other: string): boolean =>
      coverage(terms, termsOf(other)) > bar && repeats(summary, other);
    return repeats(summary, text) && !staying.some(isCloser);
  });
  if (!isRepeated) return 'stays';
  const goneTerms = termsOf(going.join('\n'));
  const own = new Set([...terms].filter((term) => isSpecific(term) && !goneTerms.has(term)));
  const namesAnother = staying.some((text) => shared(own, termsOf(text)).length >= MIN_OWN_TERMS);
  return namesAnother || sides.has('staying') ? 'shrinks' : 'goes';
}

/** The ranges of a summary or description that repeat deleted text. Undefined if the rest would be wrong without them. */
export function clauseCuts(summary: string, split: BodySplit): TextRange[] | undefined {
  const clauses = clausesIn(summary, split);
  const first = clauses.findIndex(({ side }) => side !== 'going');
  if (!clauses.some(({ side }) => side === 'staying')) return undefined;
  // Without its first half, "never push and deploy on Fridays" would be an order to deploy.
  const losesItsNo = clauses.some(({ side, text, isJoined }, at) => {
    const before = clauses[at - 1];
    return side !== 'going' && isJoined && before?.side === 'going' && !haltOf(text);
  });
  const isStillSaid = ({ side, text }: Clause): boolean =>
    side !== 'going' && split.going.some((gone) => namesOwnWords(text, gone, split.staying));
  if (losesItsNo || clauses.some(isStillSaid)) return undefined;
  return clauses.flatMap(({ side, start, end }, at) => {
    if (side !== 'going') return [];
    return at < first
      ? { start, end: clauses[at + 1]?.start ?? end }
      : { start: clauses[at - 1]?.end ?? start, end };
  });
}

function namesOwnWords(clause: string, statement: string, others: readonly string[]): boolean {
  const known = termsOf(others.join('\n'));
  const own = shared(termsOf(clause), termsOf(statement)).filter(
    (term) => isSpecific(term) && !known.has(term),
  );
  return own.length >= MIN_OWN_TERMS;
}

function clausesIn(summary: string, split: BodySplit): Clause[] {
  const clauses: Clause[] = [];
  let [start, isJoined] = [0, false];
  const closeAt = (end: number): void => {
    const text = summary.slice(start, end);
    const side = sideOf(text, split) ?? (isJoined ? clauses.at(-1)?.side : undefined);
    if (text.trim() !== '') clauses.push({ start, end, text, isJoined, side });
  };
  // Brackets, code and bold text are not cut in two.
  const outer = summary.replace(/\([^()]*\)|`[^`]*`|\*\*[^*]*\*\*/g, (span) => '_'.repeat(span.length));
  for (const { 0: divider, 1: strong, index } of outer.matchAll(DIVIDER)) {
    closeAt(index);
    [start, isJoined] = [index + divider.length, strong === undefined];
  }
  closeAt(summary.length);
  return clauses;
}

function sideOf(clause: string, split: BodySplit): keyof BodySplit | undefined {
  const terms = termsOf(clause);
  const closeness = (texts: readonly string[]): number =>
    texts.reduce((best, text) => {
      const share = coverage(terms, termsOf(text));
      return share > best && (share >= CLAUSE_SHARE || repeats(clause, text)) ? share : best;
    }, 0);
  const [going, staying] = [closeness(split.going), closeness(split.staying)];
  if (going === staying) return undefined;
  return going > staying ? 'going' : 'staying';
}

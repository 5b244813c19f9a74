// The question "is this still true?", and the stored form of its answer.
import { hasCue } from '../language/cues';
import { haltOf } from '../language/halting';
import { mentionsIn, withoutNames } from '../language/mentions';
import { masked } from '../language/secrets';
import { shared, termsOf } from '../language/terms';
import type { ParsedStatement } from '../memory/statements';
import type { Proof } from '../rules/rule';
import type { Source } from '../transcripts/event';
import { string } from '../transcripts/json';
import type { Answer, PromptPassage, QuestionKind } from './question';

export const TRUTH: QuestionKind = {
  id: 'truth',
  instructions: `An AI coding assistant saved the statements below in its memory, and reads them as true in every new session. For each one, decide whether a passage shows that it is no longer true. The passages are the project's files as they are today, its commits, other notes, and what the user said later. They were found by a search, so most of them only share words with the statement. Each statement lists the passages that were found for it, and any other passage counts too.

A statement is out of date if a reader who believed it today would be misled, in whole or in a part that matters:
- It calls something open, planned, missing, undecided or broken, and a passage shows that it has since been done, decided or dropped.
- It gives a name, place, number, version or behaviour, and the code now has another, or a commit removed or replaced it.
- Another note records a later state of the same thing. Judge which is later by dates, and by what each takes for granted.
- The user has since taken it back for good.

These do not make it out of date:
- It tells history: what was removed, what happened on a date, a past run, a rejected option, or the reason for a rule.
- It is an example, a template, a lower bound that still holds, or is already struck out or marked as resolved.
- It is about something outside the repository, such as a library, another machine, build output or an ignored file.
- The passages merely fail to mention it. You see only a small part of the project.
- The passage is about another thing with a similar name, or is an older plan or commit that the statement came after.
- It is a rule or a preference, and the code breaks it, or the user made an exception for one occasion.

Answer with:
- The passage that shows most directly that the statement is out of date.
- "none" if no passage shows that. Most statements are still true.
- "unsure" if a passage may well show it but you cannot tell.`,
  fields: {
    wording:
      'with a passage, the whole statement corrected by what that passage shows, on one line, in its own language and Markdown, with as few changes as possible. Leave it out if the statement should be deleted.',
  },
};

/** Only add to this: it is kept in the state folder. */
export interface TruthResult {
  readonly verdict: 'outdated' | 'unrefuted' | 'unsure';
  /** For `outdated`: the chosen passage, the checked quotation, and perhaps a new text for the statement. */
  readonly proof?: Proof;
  readonly quote?: string;
  readonly wording?: string | undefined;
}

export interface TruthPassage extends PromptPassage {
  /** The proof that a quotation from this passage makes. */
  proofOf(quote: string): Proof;
}

/** A correction may be this much longer than twice the statement. */
const MAX_ADDED_LENGTH = 120;
const LINK = /\]\([^()\s]*\)|\b[a-z]{2,10}:\/\/[^\s)`]+/g;

export function truthResultOf(
  answer: Answer<TruthPassage>,
  statement: ParsedStatement & { readonly source: Source; readonly halting: boolean },
): TruthResult | undefined {
  if (answer.choice !== 'passage') return { verdict: answer.choice === 'none' ? 'unrefuted' : 'unsure' };
  const { passage, quote, fields } = answer;
  if (quote === undefined) return undefined;
  const { text, source, halting } = statement;
  const proof = passage.proofOf(quote);
  // Anyone can write code or a commit message. Only the user takes back an order that may be theirs.
  const isProtected = halting && (source === 'user' || source === 'unknown') && proof.kind !== 'message';
  if (isProtected && source === 'user' && proof.kind !== 'commit') return undefined;
  if (isProtected && proof.kind !== 'note' && onlyDisputesOrder(text, quote, passage)) return undefined;
  const wording = string(fields.wording)?.trim() ?? '';
  const isUsable = isSafe(wording, statement, proof) && (!isProtected || keepsOrder(wording, text));
  return { verdict: 'outdated', proof, quote, wording: isUsable ? wording : undefined };
}

/** A statement under a lead-in such as "Never run:" is an order as a whole. */
function ordersIn(text: string): readonly string[] {
  return haltOf(text)?.clauses ?? [text];
}

/** Whether a proof is neither about a path or name in the statement, nor about the facts around its order. */
function onlyDisputesOrder(text: string, quote: string, passage: PromptPassage): boolean {
  const shown = `${passage.heading}\n${passage.text}`;
  if (mentionsIn(text).some(({ name }) => shown.includes(name))) return false;
  const orders = ordersIn(text);
  const facts = orders.reduce((rest, order) => rest.replace(order, ' '), text);
  const overlap = (part: string): number => shared(termsOf(quote), termsOf(part)).length;
  return termsOf(facts).size === 0 || overlap(orders.join('\n')) > overlap(facts);
}

/** Any added word could lift an order, so only the names and numbers around it may change. */
function keepsOrder(wording: string, text: string): boolean {
  const flat = (one: string): string => one.replace(/\s+/g, ' ');
  const words = (one: string): string => flat(withoutNames(one).replace(/\d+/g, '0'));
  return words(wording) === words(text) && ordersIn(text).every((order) => wording.includes(flat(order)));
}

/** A wording goes into memory, so it may bring no new link, secret, hidden text, structure, ban or permission. */
function isSafe(wording: string, { text, kind }: ParsedStatement, proof: Proof): boolean {
  if (wording === '' || wording === text || wording.length > 2 * text.length + MAX_ADDED_LENGTH) return false;
  if (
    /[\p{C}\p{Zl}\p{Zp}]|\*{6}|<!--|^(?:#|```|~~~|---|>|[-*+] )/u.test(wording) ||
    masked(wording) !== wording
  )
    return false;
  const [links, cells] = [
    (one: string): string => (one.match(LINK) ?? []).join(),
    (one: string): number => one.split('|').length,
  ];
  if (links(wording) !== links(text) || (kind === 'row' && cells(wording) !== cells(text))) return false;
  const orders = (one: string): string => [haltOf(one) !== undefined, hasCue('permits', one)].join();
  return proof.kind === 'message' || orders(wording) === orders(text) || orders(wording) === orders('');
}

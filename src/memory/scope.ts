// "Listens on port 3000" means one thing under "API" and another under "Docs site".
import { isSpecific, termsOf } from '../language/terms';
import type { ParsedEntry } from './entries';
import type { ParsedStatement } from './statements';

interface Placed {
  readonly entry: ParsedEntry;
  readonly statement: ParsedStatement;
}

/** Title words that only name a category, and do not limit where a statement applies. */
const CATEGORY_WORDS = termsOf(
  'feedback reference memory general misc convention preference lesson learned learning gotcha tip fact important key tooling workflow setup old copy again',
);
/** How far up to look for a heading or a parent item, so that a long file stays linear. */
const REACH = 200;

const HEADING = /^#{1,6}\s/;
const FENCE = /^\s*(?:`{3,}[^`]*$|~~~)/;
const LIST_ITEM = /^\s*(?:[-*+]|\d{1,9}[.)])\s/;
/** A line that ends with a colon, or is all emphasis, perhaps with a remark in brackets. */
const LEAD_IN =
  /^(?![-*+]\s)\S.*[:：][*_]*\s*$|^(?:[-*+]\s)?[^\w\s*]{0,4}\s?([*_]{1,3})[^*_.!]{1,60}\1(?:\s?\([^()]*\))?[:：]?\s*$/;
const BOLD_OPENING = /^[^\w\s*]{0,4}\s?(\*\*|__).{1,80}?\1/;

/** As in "The staging server …", and not "The server listens …", which depends on its heading. */
const OWN_SUBJECT = /^(?:the|our) [\w-]+ (?!(?:can|must|should|will|may|are|not)\b)[\w-]+[^s\W] /i;

/**
 * `together` if two statements have the same scope, `apart` if their titles may limit them, and undefined if they are about
 * different things. File names are often arbitrary, but lead-ins, and headings within one file, are meant to separate cases.
 */
export function compareScopes(a: Placed, b: Placed, isOrder: boolean): 'together' | 'apart' | undefined {
  const isElsewhere = a.entry.file !== b.entry.file;
  if (haveOneScope(a, b, scopeOf)) return 'together';
  if (!haveOneScope(a, b, leadInScopeOf)) return undefined;
  if (isOrder && isElsewhere) return 'together';
  return isElsewhere && [a, b].every(({ statement }) => OWN_SUBJECT.test(statement.text))
    ? 'apart'
    : undefined;
}

/** Whether nothing in the titles, headings and parent items above two statements sets them apart. */
function haveOneScope(a: Placed, b: Placed, termsAbove: typeof scopeOf): boolean {
  const [one, other] = [termsAbove(a), termsAbove(b)];
  const said = termsOf(`${a.statement.text}\n${b.statement.text}`);
  const isWithin = (own: string[], others: string[]): boolean =>
    own.every((term) => said.has(term) || others.includes(term));
  return isWithin(one, other) && isWithin(other, one);
}

function scopeOf({ entry, statement }: Placed): string[] {
  return scopeTerms(entry.title, linesOfEntry(entry), statement.line - entry.line);
}

function leadInScopeOf(placed: Placed): string[] {
  return narrowingTermsOf(linesAbove(placed).filter((line) => !HEADING.test(line)));
}

/** The terms of the title, the heading and the parent items above `lines[at]` that may narrow what it says. */
export function scopeTerms(title: string, lines: readonly string[], at: number): string[] {
  return narrowingTermsOf([title, ...leadingLines(lines, at)]);
}

/** The parent items and lead-ins above a statement, nearest first, and then its heading. */
export function linesAbove({ entry, statement }: Placed): string[] {
  return leadingLines(linesOfEntry(entry), statement.line - entry.line);
}

function leadingLines(lines: readonly string[], at: number): string[] {
  const above: string[] = [];
  let indent = lines[at]?.search(/\S/) ?? 0;
  let isInCode = false;
  let isInList = LIST_ITEM.test(lines[at] ?? '');
  for (const line of lines.slice(Math.max(0, at - REACH), at).reverse()) {
    const depth = line.search(/\S/);
    if (FENCE.test(line)) isInCode = !isInCode;
    if (depth < 0 || isInCode || FENCE.test(line)) continue;
    if (HEADING.test(line)) return [...above, line];
    const opensList = isInList && depth === 0 && !LIST_ITEM.test(line);
    const bold = opensList ? BOLD_OPENING.exec(line)?.[0] : undefined;
    if (depth < indent || LEAD_IN.test(line)) above.push(line);
    else if (bold) above.push(bold);
    isInList &&= !opensList;
    indent = Math.min(indent, depth);
  }
  return above;
}

function narrowingTermsOf(above: readonly string[]): string[] {
  const text = above.join('\n');
  const terms = [...termsOf(text)].filter((term) => isSpecific(term) && !CATEGORY_WORDS.has(term));
  // As in "Service B" and "Phase 2".
  return [...terms, ...(text.toLowerCase().match(/(?<=\w[ _-])[b-h\d]\b/g) ?? [])];
}

const splitEntries = new WeakMap<ParsedEntry, string[]>();

export function linesOfEntry(entry: ParsedEntry): string[] {
  const lines = splitEntries.get(entry) ?? entry.text.split('\n');
  splitEntries.set(entry, lines);
  return lines;
}

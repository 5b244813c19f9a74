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

/** As in "The staging server …", and not "The server listens …", which depends on its heading. */
const OWN_SUBJECT = /^(?:the|our) [\w-]+ (?!(?:can|must|should|will|may|are|not)\b)[\w-]+[^s\W] /i;

/**
 * `together` if two statements have the same scope, `apart` if their titles may limit them, and undefined if they are about
 * different things. File names are often arbitrary, but headings within one file are meant to separate cases.
 */
export function compareScopes(a: Placed, b: Placed, isOrder: boolean): 'together' | 'apart' | undefined {
  const isElsewhere = a.entry.file !== b.entry.file;
  if ((isOrder && isElsewhere) || haveOneScope(a, b)) return 'together';
  return isElsewhere && [a, b].every(({ statement }) => OWN_SUBJECT.test(statement.text))
    ? 'apart'
    : undefined;
}

/** Whether nothing in the titles, headings and parent items above two statements sets them apart. */
function haveOneScope(a: Placed, b: Placed): boolean {
  const [one, other] = [scopeOf(a), scopeOf(b)];
  const said = termsOf(`${a.statement.text}\n${b.statement.text}`);
  const isWithin = (own: string[], others: string[]): boolean =>
    own.every((term) => said.has(term) || others.includes(term));
  return isWithin(one, other) && isWithin(other, one);
}

function scopeOf({ entry, statement }: Placed): string[] {
  return scopeTerms(entry.title, linesOfEntry(entry), statement.line - entry.line);
}

/** The terms of the title, the heading and the parent items above `lines[at]` that may narrow what it says. */
export function scopeTerms(title: string, lines: readonly string[], at: number): string[] {
  const above = [title];
  let indent = lines[at]?.search(/\S/) ?? 0;
  for (const line of lines.slice(Math.max(0, at - REACH), at).reverse()) {
    const depth = line.search(/\S/);
    const isHeading = /^#{1,6}\s/.test(line);
    if (depth < 0) continue;
    if (isHeading || depth < indent || /^(?![-*+]\s)\S.*:\**\s*$/.test(line)) above.push(line);
    if (isHeading) break;
    indent = Math.min(indent, depth);
  }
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

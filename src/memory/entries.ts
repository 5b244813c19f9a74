import { posix } from 'node:path';
import { addTo } from '../language/groups';
import type { MemoryDocument } from './document';
import { isIndexFile, type Layout } from './layout';
import { isIndexLine, linksIn, resolverFor, type Resolve } from './links';
import { parseMemory, type ParsedDocument, type ParsedStatement } from './statements';

/** `section` is a heading's notes in the index or another sectioned file; `index` holds all of that file's index lines. */
export type EntryKind = 'topic' | 'section' | 'index';

export interface EntryStatement extends ParsedStatement {
  /** The files of the store that it links to. Empty outside the index. */
  readonly links: readonly string[];
}

export interface ParsedEntry {
  readonly file: string;
  /** That of its store. */
  readonly layout: Layout;
  readonly kind: EntryKind;
  readonly title: string;
  /** A section runs from its heading to the line before the next; the others span their file. */
  readonly line: number;
  readonly endLine: number;
  /** The text of those lines, joined by `\n`. */
  readonly text: string;
  readonly description: string | undefined;
  readonly type: string | undefined;
  readonly originSession: string | undefined;
  readonly statements: readonly EntryStatement[];
}

type EntryContent = Omit<ParsedEntry, 'layout'>;

/** The entries of one store, in the order of its documents. */
export function entriesOf(documents: readonly MemoryDocument[], layout: Layout): ParsedEntry[] {
  const resolve = resolverFor(documents.map(({ file }) => file));
  return documents.flatMap(({ file, text }) => {
    const parsed = withoutBookkeeping(parseMemory(text), layout);
    const entries = isIndexFile(file, layout)
      ? indexEntries(file, parsed, resolve)
      : layout.sectioned?.includes(file)
        ? sectionEntries(file, parsed, unlinked(parsed.statements))
        : [topicEntry(file, parsed, layout)];
    return entries.map((entry) => ({ ...entry, layout }));
  });
}

export function withoutBookkeeping(parsed: ParsedDocument, { bookkeeping }: Layout): ParsedDocument {
  if (!bookkeeping) return parsed;
  const [statement, heading] = [bookkeeping.statement, bookkeeping.heading].map(
    (pattern) => new RegExp(`^(?:${pattern ?? '(?!)'})$`),
  ) as [RegExp, RegExp];
  const statements = parsed.statements.filter(
    ({ line, text }) =>
      !statement.test(text) && !heading.test(parsed.headings.findLast((one) => one.line < line)?.text ?? ''),
  );
  return { ...parsed, statements };
}

function unlinked(statements: readonly ParsedStatement[]): EntryStatement[] {
  return statements.map((statement) => ({ links: [], ...statement }));
}

/** The lines of an index that are there to list a file. `others` are the files that its links may mean. */
export function indexLinesIn(
  { file, text }: MemoryDocument,
  others: readonly string[] = [],
): readonly EntryStatement[] {
  const entries = indexEntries(file, parseMemory(text), resolverFor([file, ...others]));
  return entries.find(({ kind }) => kind === 'index')?.statements ?? [];
}

function topicEntry(file: string, parsed: ParsedDocument, { originField }: Layout): EntryContent {
  const field = (key: string): string | undefined => parsed.frontmatter?.fields.get(key)?.value || undefined;
  return {
    kind: 'topic',
    ...span(file, parsed, 1, parsed.lines.length),
    title: field('name') ?? (parsed.headings[0]?.text || posix.parse(file).name),
    description: field('description'),
    type: field('type'),
    originSession: originField && field(originField),
    statements: unlinked(parsed.statements),
  };
}

function indexEntries(file: string, parsed: ParsedDocument, resolve: Resolve): EntryContent[] {
  const indexLines: EntryStatement[] = [];
  const notes: EntryStatement[] = [];
  for (const statement of parsed.statements) {
    const links = linksIn(statement.text, file, resolve);
    const linked = { links: [...new Set(links.map((link) => link.file))], ...statement };
    if (statement.kind === 'description' || isIndexLine(statement.text, links)) indexLines.push(linked);
    else notes.push(linked);
  }
  const sections = sectionEntries(file, parsed, notes);
  if (indexLines.length === 0) return sections;
  const whole = span(file, parsed, 1, parsed.lines.length);
  return [{ ...whole, kind: 'index', title: 'Index', statements: indexLines }, ...sections];
}

function sectionEntries(
  file: string,
  parsed: ParsedDocument,
  notes: readonly EntryStatement[],
): EntryContent[] {
  const notesByHeading = new Map<number, EntryStatement[]>();
  let heading = -1;
  for (const note of notes) {
    while ((parsed.headings[heading + 1]?.line ?? Infinity) <= note.line) heading++;
    addTo(notesByHeading, heading, note);
  }
  return [...notesByHeading].map(([at, statements]): EntryContent => {
    const line = parsed.headings[at]?.line ?? (parsed.frontmatter?.endLine ?? 0) + 1;
    const endLine = (parsed.headings[at + 1]?.line ?? parsed.lines.length + 1) - 1;
    const title = parsed.headings[at]?.text || `Notes in ${file}`;
    return { ...span(file, parsed, line, endLine), kind: 'section', title, statements };
  });
}

function span(
  file: string,
  parsed: ParsedDocument,
  line: number,
  endLine: number,
): Omit<EntryContent, 'kind' | 'title' | 'statements'> {
  const text = parsed.lines.slice(line - 1, endLine).join('\n');
  return { file, line, endLine, text, description: undefined, type: undefined, originSession: undefined };
}

/** An entry's statements without its description. */
export function bodyOf<T extends { readonly kind: string }>(statements: readonly T[]): T[] {
  return statements.filter(({ kind }) => kind !== 'description');
}

import { isIndexFile } from '../memory/document';
import { bodyOf, type EntryStatement, type ParsedEntry } from '../memory/entries';
import { isIndexLine, linksIn, type Resolve } from '../memory/links';
import { indentOf, linesIn, type Draft } from './draft';
import { cutsFor, markerLength } from './link-cuts';

/** A statement of an index that links to files of the store. */
export interface Listing {
  readonly index: string;
  readonly statement: EntryStatement;
  readonly files: readonly string[];
  /** False for a note of its own that only cites a file. */
  readonly isIndexLine: boolean;
}

/** A topic file is a second index if more than this share of it is a list or table of links. */
const SECOND_INDEX_SHARE = 0.5;

export function listingsOf(entries: readonly ParsedEntry[], resolve: Resolve): Listing[] {
  return entries.flatMap(({ file, statements }) => {
    const body = bodyOf(statements);
    const listings = body.flatMap((statement): Listing[] => {
      const links = linksIn(statement.text, file, resolve);
      if (links.length === 0) return [];
      const files = links.map((link) => link.file);
      return [{ index: file, statement, files, isIndexLine: isIndexLine(statement.text, links) }];
    });
    if (isIndexFile(file)) return listings;
    const listed = listings.filter(
      (listing) => listing.isIndexLine && listing.statement.kind !== 'paragraph',
    );
    const isNamedIndex = /(?:^|\/)memory\.md$|(?:^|[/_-])index\.md$/i.test(file);
    return isNamedIndex || listed.length > body.length * SECOND_INDEX_SHARE ? listings : [];
  });
}

/** Takes the links to `files` out of a listing, each with the words that are only there for it. */
export function unlist(draft: Draft, listing: Listing, files: ReadonlySet<string>, resolve: Resolve): void {
  const { index, statement } = listing;
  for (const line of linesIn(statement)) {
    for (;;) {
      const text = draft.text(line);
      const links = linksIn(text, index, resolve);
      const link = links.find(({ file }) => files.has(file));
      if (!link) break;
      const cuts = cutsFor(text, link, links);
      const [first] = cuts;
      if (first && first.start <= markerLength(text) && text.slice(first.end).trim() === '') {
        draft.remove([line, ...wrappedHook(draft, listing, line, resolve)]);
      } else for (const { start, end } of cuts.toReversed()) draft.cut(line, start, end);
    }
  }
}

/** The indented lines that carry on from `first`. One that is not indented was appended, and is a note of its own. */
function wrappedHook(draft: Draft, { index, statement }: Listing, first: number, resolve: Resolve): number[] {
  const lines: number[] = [];
  for (let line = first + 1; line <= statement.endLine; line++) {
    const text = draft.text(line);
    if (indentOf(text) <= indentOf(draft.text(first)) || linksIn(text, index, resolve).length > 0) break;
    lines.push(line);
  }
  return lines;
}

import { posix } from 'node:path';
import { bodyOf, type EntryStatement, type ParsedEntry } from '../memory/entries';
import { isIndexFile } from '../memory/layout';
import { isIndexLine, linksIn, type Resolve } from '../memory/links';
import { indentOf, linesIn, type FileDraft } from './draft';
import { cutsFor, summaryRangeOf, markerLength, type LinkedLine } from './link-cuts';
import { clauseCuts, type BodySplit } from './summaries';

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

const ENDED = /[.!?:。][*_\s]*$/;

export function listingsOf(entries: readonly ParsedEntry[], resolve: Resolve): Listing[] {
  return entries.flatMap(({ kind, file, layout, statements }) => {
    const body = bodyOf(statements);
    const listings = body.flatMap((statement): Listing[] => {
      const links = linksIn(statement.text, file, resolve);
      if (links.length === 0) return [];
      const files = links.map((link) => link.file);
      return [{ index: file, statement, files, isIndexLine: isIndexLine(statement.text, links) }];
    });
    if (kind !== 'topic') return listings;
    const listed = listings.filter(
      (listing) => listing.isIndexLine && listing.statement.kind !== 'paragraph',
    );
    const isNamedIndex = isIndexFile(posix.basename(file), layout) || /(?:^|[/_-])index\.md$/i.test(file);
    return isNamedIndex || listed.length > body.length * SECOND_INDEX_SHARE ? listings : [];
  });
}

/** Takes the links to `files` out of a listing, each with the words that are only there for it. */
export function unlist(
  draft: FileDraft,
  listing: Listing,
  files: ReadonlySet<string>,
  resolve: Resolve,
): void {
  // This is checked before any cut, because a cut may remove the line above.
  const wrapped = new Set(
    linesIn(listing.statement).filter((line) => linkedLine(draft, listing, line, resolve).isWrapped),
  );
  for (const line of linesIn(listing.statement)) {
    for (;;) {
      const linked = { ...linkedLine(draft, listing, line, resolve), isWrapped: wrapped.has(line) };
      const { text, links } = linked;
      const link = links.find((one) => files.has(one.file) && cutsFor(linked, one).length > 0);
      if (!link) break;
      const cuts = cutsFor(linked, link);
      const [first] = cuts;
      if (first && first.start <= markerLength(text) && text.slice(first.end).trim() === '') {
        const runsOn = summaryRangeOf(linked, link) !== undefined || !ENDED.test(text);
        draft.remove([line, ...(runsOn ? wrappedSummary(draft, listing, line, resolve) : [])]);
      } else for (const { start, end } of cuts.toReversed()) draft.cut(line, start, end);
    }
  }
}

/** Takes what repeats the deleted statements out of a file's summary, and keeps its link. False if it has no summary. */
export function trimSummary(
  draft: FileDraft,
  listing: Listing,
  file: string,
  split: BodySplit,
  resolve: Resolve,
): boolean {
  for (const line of linesIn(listing.statement)) {
    const linked = linkedLine(draft, listing, line, resolve);
    const link = linked.links.find((one) => one.file === file);
    const summary = link && summaryRangeOf(linked, link);
    if (!summary) continue;
    const wrapped = summary.end === linked.text.length ? wrappedSummary(draft, listing, line, resolve) : [];
    const cuts =
      wrapped.length > 0 ? undefined : clauseCuts(linked.text.slice(summary.start, summary.end), split);
    if (cuts)
      for (const { start, end } of cuts.toReversed())
        draft.cut(line, summary.start + start, summary.start + end);
    else {
      draft.remove(wrapped);
      draft.cut(line, summary.dash, summary.end);
    }
    return cuts?.length !== 0;
  }
  return false;
}

function linkedLine(
  draft: FileDraft,
  { index, statement }: Listing,
  line: number,
  resolve: Resolve,
): LinkedLine {
  const text = draft.text(line);
  const above = line > statement.line ? draft.text(line - 1) : '';
  const isSibling = indentOf(text) <= indentOf(above) && linksIn(above, index, resolve).length > 0;
  const isWrapped = above.trim() !== '' && !ENDED.test(above) && !isSibling;
  return { text, links: linksIn(text, index, resolve), isWrapped };
}

/** The indented lines that continue line `first`. One that is not indented was appended, and is a note of its own. */
function wrappedSummary(
  draft: FileDraft,
  { index, statement }: Listing,
  first: number,
  resolve: Resolve,
): number[] {
  const lines: number[] = [];
  for (let line = first + 1; line <= statement.endLine; line++) {
    const text = draft.text(line);
    if (indentOf(text) <= indentOf(draft.text(first)) || linksIn(text, index, resolve).length > 0) break;
    lines.push(line);
  }
  return lines;
}

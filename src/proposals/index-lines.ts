import { joinBytes, splitBytes, textOf, type ByteLine } from '../edits/byte-lines';
import { linesOf } from '../memory/document';
import { entriesOf } from '../memory/entries';
import { indexFileOf, type IndexLayout, type Layout } from '../memory/layout';
import { isIndexLine, linksIn, resolverFor } from '../memory/links';
import { parseMemory, type ParsedStatement } from '../memory/statements';
import { FileDraft, linesIn, type LineRange } from './draft';
import { summaryRangeOf, keepingWords } from './link-cuts';
import { listingsOf, unlist } from './listings';

/** The statements of an index that link to a file. */
export function mentionsOf(file: string, index: Buffer | null, layout: Layout): ParsedStatement[] {
  const resolve = resolverFor([file]);
  return parseMemory(index?.toString() ?? '').statements.filter(({ text }) =>
    linksIn(text, indexFileOf(layout), resolve).some((link) => link.file === file),
  );
}

/** Puts a file's lines back where an earlier index had them: below the nearest line that is still there. */
export function withLinesOf(file: string, earlier: Buffer, index: Buffer | null, layout: Layout): Buffer {
  const old = splitBytes(earlier).lines;
  const { mark, lines: now } = splitBytes(index ?? Buffer.alloc(0));
  const lines = [...now];
  const positionOf = ({ content }: ByteLine): number =>
    content.trim() === '' ? -1 : lines.findIndex((line) => line.content === content);
  for (const { line, endLine } of mentionsOf(file, earlier, layout)) {
    const above = old.slice(0, line - 1).findLastIndex((one) => positionOf(one) >= 0);
    const below = old.slice(endLine).find((one) => positionOf(one) >= 0);
    const anchor = old[above];
    let at = anchor ? positionOf(anchor) + 1 : below ? positionOf(below) : lines.length;
    // A blank line under a heading stays under it.
    for (let gap = above + 1; anchor && gap < line - 1 && old[gap]?.content === lines[at]?.content; gap++)
      at++;
    const ending = lines.find((one) => one.ending !== '')?.ending;
    const back = old
      .slice(line - 1, endLine)
      .map((one) => ({ ...one, ending: one.ending && (ending ?? one.ending) }));
    // A tidy may have removed the dead link and kept its words.
    const words = withoutLinksTo(file, textOf(back[0]?.content ?? ''), layout);
    const unlinked = lines.findIndex(({ content }) => textOf(content) === words);
    if (unlinked < 0) lines.splice(at, 0, ...back);
    else {
      const stillThere = back.filter(
        (one, row) => row === 0 || lines[unlinked + row]?.content === one.content,
      );
      lines.splice(unlinked, stillThere.length, ...back);
    }
  }
  return joinBytes({ mark, lines });
}

function withoutLinksTo(file: string, text: string, layout: Layout): string {
  return linksIn(text, indexFileOf(layout), resolverFor([file]))
    .flatMap((link) => (link.file === file ? keepingWords(text, link) : []))
    .reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
}

/** Where an index lists a file: lines of its own, or a part of a line that lists others too. */
interface Listed extends LineRange {
  readonly text: string;
  readonly part?: { readonly start: number; readonly end: number };
}

function listedAt(file: string, index: Buffer | null, layout: Layout): Listed[] {
  const resolve = resolverFor([file]);
  const lines = linesOf(index?.toString() ?? '');
  return mentionsOf(file, index, layout).flatMap((statement): Listed[] => {
    const all = linksIn(statement.text, indexFileOf(layout), resolve);
    if (!isIndexLine(statement.text, all)) return [];
    if (all.every((link) => link.file === file)) return [statement];
    return linesIn(statement).flatMap((line) => {
      const text = lines[line - 1] ?? '';
      const links = linksIn(text, indexFileOf(layout), resolve);
      const link = links.find((one) => one.file === file);
      if (!link) return [];
      const part = {
        start: link.start,
        end: summaryRangeOf({ text, links, isWrapped: false }, link)?.end ?? link.end,
      };
      return { line, endLine: line, text: text.slice(part.start, part.end), part };
    });
  });
}

/** What an index says of a file, to tell whether that changed. */
export function listingText(file: string, index: Buffer | null, layout: Layout): string {
  return listedAt(file, index, layout)
    .map(({ text }) => text)
    .join('\n');
}

/** Makes an index say of a file what an earlier one said, in the place where it lists the file now. */
export function withListingOf(file: string, earlier: Buffer, index: Buffer, layout: Layout): Buffer {
  const [old, now] = [listedAt(file, earlier, layout), listedAt(file, index, layout)];
  if (now.length === 0) return old.length > 0 ? withLinesOf(file, earlier, index, layout) : index;
  const oldLines = splitBytes(earlier).lines;
  const { mark, lines: nowLines } = splitBytes(index);
  const lines = [...nowLines];
  // From the bottom up, so that the earlier positions stay valid.
  for (const [at, { line, endLine, text, part }] of [...now.entries()].reverse()) {
    const [was, last] = [old[at], lines[endLine - 1]];
    if (!last || was?.text === text) continue;
    if (part) {
      if (!was?.part) continue;
      const whole = textOf(last.content);
      const content = whole.slice(0, part.start) + was.text + whole.slice(part.end);
      lines[line - 1] = { ...last, content: Buffer.from(content).toString('latin1') };
    } else if (was?.part) {
      lines.splice(line - 1, endLine - line + 1, {
        ...last,
        content: Buffer.from(`- ${was.text}`).toString('latin1'),
      });
    } else {
      const back = was ? oldLines.slice(was.line - 1, was.endLine) : [];
      lines.splice(
        line - 1,
        endLine - line + 1,
        ...back.map(({ content }) => ({ content, ending: last.ending })),
      );
    }
  }
  return joinBytes({ mark, lines });
}

/** Takes a file's lines out of an index. */
export function unlisted(file: string, index: Buffer | null, layout: Layout): Buffer | null {
  if (!index) return index;
  const resolve = resolverFor([file]);
  const listings = listingsOf(
    entriesOf([{ file: indexFileOf(layout), text: index.toString() }], layout),
    resolve,
  );
  const draft = new FileDraft(index);
  for (const listing of listings.filter(({ files }) => files.includes(file)))
    unlist(draft, listing, new Set([file]), resolve);
  return draft.toBytes();
}

/** Adds a line at the end of an index, with the ending of its other lines. */
export function withLine(text: string, index: Buffer | null): Buffer {
  const { mark, lines } = splitBytes(index ?? Buffer.alloc(0));
  const ending = lines.find((line) => line.ending !== '')?.ending ?? '\n';
  return joinBytes({ mark, lines: [...lines, { content: Buffer.from(text).toString('latin1'), ending }] });
}

/** An index line, in the form that the agent writes. */
export function indexLine(
  file: string,
  title: string,
  summary: string | undefined,
  { line, separator }: IndexLayout,
): string {
  const target = /[\s()<>]/.test(file) ? `<${file.replace(/[<>]/g, encodeURIComponent)}>` : file;
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const name = oneLine(title).replace(/[[\]]/g, '');
  const link = line.replace(/\{title\}|\{file\}/g, (slot) => (slot === '{file}' ? target : name));
  return summary ? link + separator + oneLine(summary) : link;
}

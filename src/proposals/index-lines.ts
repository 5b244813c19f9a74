import { joinBytes, splitBytes, type ByteLine } from '../edits/byte-lines';
import { INDEX_FILE } from '../memory/document';
import { linksIn, resolverFor } from '../memory/links';
import { parseMemory, type ParsedStatement } from '../memory/statements';

/** The statements of an index that link to a file. */
export function mentionsOf(file: string, index: Buffer | null): ParsedStatement[] {
  const resolve = resolverFor([file]);
  return parseMemory(index?.toString() ?? '').statements.filter(({ text }) =>
    linksIn(text, INDEX_FILE, resolve).some((link) => link.file === file),
  );
}

/** Puts a file's lines back where an earlier index had them: below the nearest line that is still there. */
export function withLinesOf(file: string, earlier: Buffer, index: Buffer | null): Buffer {
  const old = splitBytes(earlier).lines;
  const { mark, lines: now } = splitBytes(index ?? Buffer.alloc(0));
  const lines = [...now];
  const positionOf = ({ content }: ByteLine): number =>
    content.trim() === '' ? -1 : lines.findIndex((line) => line.content === content);
  for (const { line, endLine } of mentionsOf(file, earlier)) {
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
    lines.splice(at, 0, ...back);
  }
  return joinBytes({ mark, lines });
}

/** Adds a line at the end of an index, with the ending of its other lines. */
export function withLine(text: string, index: Buffer | null): Buffer {
  const { mark, lines } = splitBytes(index ?? Buffer.alloc(0));
  const ending = lines.find((line) => line.ending !== '')?.ending ?? '\n';
  return joinBytes({ mark, lines: [...lines, { content: Buffer.from(text).toString('latin1'), ending }] });
}

/** The client's own form of an index line. */
export function indexLine(file: string, title: string, hook: string | undefined): string {
  const target = /[\s()<>]/.test(file) ? `<${file.replace(/[<>]/g, encodeURIComponent)}>` : file;
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
  return `- [${oneLine(title).replace(/[[\]]/g, '')}](${target})${hook ? ` — ${oneLine(hook)}` : ''}`;
}

import MarkdownIt from 'markdown-it';
import { linesOf } from './document';
import { frontmatterOf } from './frontmatter';
import type { IndexLimits } from './layout';

/** How much of an index an agent loads into each session. */
export interface IndexLoad {
  /** Only the lines and characters that count toward the limits. */
  readonly lines: number;
  readonly maxLines: number;
  readonly characters: number;
  readonly maxCharacters: number;
  /** The share of the nearer limit that is used; over 1 where something is cut. */
  readonly fullness: number;
  /** The first line of the file that is not loaded whole; null if all of it is. */
  readonly cutAt: number | null;
}

const markdown = new MarkdownIt({ html: true }).disable('inline');

export function loadOf(text: string, limits: IndexLimits): IndexLoad {
  const { lines: maxLines, characters: maxCharacters, dropsMetadata } = limits;
  const counted = countedLines(linesOf(text), dropsMetadata);
  const extra = text.includes('\r\n') ? 1 : 0;
  let characters = 0;
  let cutAt: number | null = null;
  counted.forEach(({ line, length }, at) => {
    characters += length + (at > 0 ? 1 + extra : 0);
    if (length > 0 && (at >= maxLines || characters > maxCharacters)) cutAt ??= line;
  });
  const lines = counted.length;
  const fullness = Math.max(lines / maxLines, characters / maxCharacters);
  return { lines, maxLines, characters, maxCharacters, fullness, cutAt };
}

/** Blank lines at either end do not count. */
function countedLines(lines: readonly string[], dropsMetadata: boolean): { line: number; length: number }[] {
  const frontmatter = frontmatterOf(lines);
  const skipped = dropsMetadata && frontmatter?.line === 1 ? frontmatter.endLine : 0;
  const body = (dropsMetadata ? withoutComments(lines.slice(skipped)) : lines).flatMap((content, at) =>
    content === undefined ? [] : { line: skipped + at + 1, content },
  );
  const isText = ({ content }: { content: string }): boolean => content.trim() !== '';
  return body
    .slice(Math.max(0, body.findIndex(isText)), body.findLastIndex(isText) + 1)
    .map(({ line, content }) => ({ line, length: content.length }));
}

/** Removed lines become undefined. A comment inside a line, a list item or a code fence stays. */
function withoutComments(lines: readonly string[]): (string | undefined)[] {
  const left: (string | undefined)[] = [...lines];
  if (!lines.some((line) => line.includes('<!--'))) return left;
  for (const { type, level, map, content } of markdown.parse(lines.join('\n'), {})) {
    const end = content.indexOf('-->');
    if (type !== 'html_block' || level > 0 || !map || !/^\s*<!--/.test(content) || end < 0) continue;
    left.fill(undefined, map[0], map[1]);
    const rest = content.slice(end + '-->'.length).trim();
    if (rest !== '') left[map[1] - 1] = rest;
  }
  return left;
}

// How much of MEMORY.md the client puts before the model.
import MarkdownIt from 'markdown-it';
import { memoized } from '../../language/memoized';
import { linesOf } from '../../memory/document';
import { frontmatterOf } from '../../memory/frontmatter';
import type { IndexLoad } from '../../memory/index-load';

const MAX_LINES = 200;
const MAX_CHARACTERS = 25_000;

const markdown = new MarkdownIt({ html: true }).disable('inline');

/** The client drops frontmatter and comments, trims, and keeps the whole lines that fit both limits. */
export const loadOf = memoized((text): IndexLoad => {
  const counted = countedLines(text);
  const extra = text.includes('\r\n') ? 1 : 0;
  let characters = 0;
  let cutAt: number | null = null;
  counted.forEach(({ line, length }, at) => {
    characters += length + (at > 0 ? 1 + extra : 0);
    if (length > 0 && (at >= MAX_LINES || characters > MAX_CHARACTERS)) cutAt ??= line;
  });
  const lines = counted.length;
  const fullness = Math.max(lines / MAX_LINES, characters / MAX_CHARACTERS);
  return { lines, maxLines: MAX_LINES, characters, maxCharacters: MAX_CHARACTERS, fullness, cutAt };
});

function countedLines(text: string): { line: number; length: number }[] {
  const lines = linesOf(text);
  const frontmatter = frontmatterOf(lines);
  const skipped = frontmatter?.line === 1 ? frontmatter.endLine : 0;
  const body = withoutComments(lines.slice(skipped)).flatMap((content, at) =>
    content === undefined ? [] : { line: skipped + at + 1, content },
  );
  const isText = ({ content }: { content: string }): boolean => content.trim() !== '';
  return body
    .slice(Math.max(0, body.findIndex(isText)), body.findLastIndex(isText) + 1)
    .map(({ line, content }) => ({ line, length: content.length }));
}

/** Undefined for each line that goes. A comment inside a line, a list item or a code fence stays. */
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

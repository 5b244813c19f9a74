import { indexLinesIn } from './entries';
import { parseMemory } from './statements';

/** A heading of an index, or the part above the first, whether or not it has notes. Lines are 1-based and inclusive. */
export interface SectionSpan {
  /** As its entry has it. */
  readonly title: string;
  readonly line: number;
  readonly endLine: number;
  /** Its lines without the index lines among them, which belong to the index. */
  readonly own: readonly number[];
  /** Those lines, joined by `\n`. */
  readonly text: string;
}

export function sectionSpans(text: string, file: string): SectionSpan[] {
  const { lines, headings, frontmatter } = parseMemory(text);
  const listed = new Set(indexLinesIn({ file, text }).flatMap(({ line, endLine }) => range(line, endLine)));
  const starts = [{ line: (frontmatter?.endLine ?? 0) + 1, text: '' }, ...headings];
  return starts.map(({ line, text: heading }, at) => {
    const endLine = (starts[at + 1]?.line ?? lines.length + 1) - 1;
    const own = range(line, endLine).filter((number) => !listed.has(number));
    const title = heading || `Notes in ${file}`;
    return { title, line, endLine, own, text: own.map((number) => lines[number - 1]).join('\n') };
  });
}

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

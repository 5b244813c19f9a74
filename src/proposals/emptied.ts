import { repeats } from '../language/comparison/restating';
import { bodyOf, type EntryStatement, type ParsedEntry } from '../memory/entries';
import type { ParsedHeading, ParsedDocument } from '../memory/statements';
import { linesIn } from './draft';

/** A line with nothing but Markdown's own marks, such as `---`. */
const NO_TEXT = /^[\s>*_+=-]*$/;

/**
 * Whether an entry has nothing to say once some of its statements are deleted. Its frontmatter, and the headings and table
 * headers above those statements, are there only for them. Any other line keeps the entry.
 */
export function isEmptied(
  entry: ParsedEntry,
  { lines, frontmatter, headings, statements }: ParsedDocument,
  goes: (statement: EntryStatement) => boolean,
): boolean {
  const gone = entry.statements.filter(goes);
  const isSaidByGone = ({ kind, text }: EntryStatement): boolean =>
    kind === 'heading' && gone.some((one) => repeats(text, one.text));
  if (!bodyOf(entry.statements).every((one) => goes(one) || isSaidByGone(one))) return false;

  const headsGone = (heading: ParsedHeading, at: number): boolean => {
    const end = headings.find(({ level }, next) => next > at && level <= heading.level)?.line ?? Infinity;
    return gone.some(({ line }) => heading.line < line && line < end);
  };
  const expendable = new Set([
    // The statements of other entries, such as the index lines in a section, do not count either.
    ...[...statements, ...(frontmatter ? [frontmatter] : [])].flatMap(linesIn),
    ...headings.filter(headsGone).map(({ line }) => line),
    ...statements.flatMap(({ kind, line }) => (kind === 'row' ? [line - 2, line - 1] : [])),
  ]);
  return linesIn(entry).every((line) => expendable.has(line) || NO_TEXT.test(lines[line - 1] ?? ''));
}

import type { ParsedEntry } from '../memory/entries';
import type { ParsedDocument, ParsedStatement } from '../memory/statements';
import { linesIn } from './draft';

/**
 * The lines that go with a section of an index. Index lines and sub-sections are other entries,
 * so they stay, under the section's heading.
 */
export function sectionLines(
  section: ParsedEntry,
  { frontmatter, headings, statements }: ParsedDocument,
  indexLines: readonly ParsedStatement[],
): number[] {
  const within = indexLines.filter(({ line }) => line >= section.line && line <= section.endLine);
  const staying = new Set([...within, ...(frontmatter ? [frontmatter] : [])].flatMap(linesIn));

  const rows = new Set(statements.filter(({ kind }) => kind === 'row').map(({ line }) => line));
  for (let { line } of within.filter(({ kind }) => kind === 'row')) {
    while (rows.has(line - 1)) line--;
    // A table's header and separator are above its first row.
    staying.add(line - 2).add(line - 1);
  }

  const at = headings.findIndex(({ line }) => line === section.line);
  const heading = headings[at];
  const headsOthers = heading && (within.length > 0 || (headings[at + 1]?.level ?? 0) > heading.level);
  if (headsOthers && !section.statements.some(({ kind }) => kind === 'heading')) staying.add(section.line);

  return linesIn(section).filter((line) => !staying.has(line));
}

import { masked } from '../language/secrets';
import type { ParsedDocument, ParsedStatement } from '../memory/statements';
import { linesIn, type FileDraft } from './draft';

/**
 * The text that a file loses besides the deleted statements, masked, for the report of a delete.
 * With no draft, the whole file is removed.
 */
export function otherRemovedText(
  { lines, frontmatter }: ParsedDocument,
  deleted: readonly ParsedStatement[],
  draft: FileDraft | undefined,
): { line: number; text: string }[] {
  const named = new Set(deleted.flatMap(linesIn));
  if (!draft && frontmatter) for (const line of linesIn(frontmatter)) named.add(line);
  // One line of a private key is not recognised alone, so the file is masked as a whole.
  const shown = masked(lines.join('\n')).split('\n');
  return lines.flatMap((before, at) => {
    const text = named.has(at + 1) ? '' : cutFrom(before, draft?.text(at + 1) ?? '');
    const start = before.indexOf(text);
    return /[\p{L}\p{N}]/u.test(text)
      ? { line: at + 1, text: (shown[at] ?? '').slice(start, start + text.length) }
      : [];
  });
}

/** The words of a line from its first cut to its last. */
function cutFrom(before: string, after: string): string {
  if (after === '') return before.replace(/^\s*[-*+]\s/, '').trim();
  const [was, is] = [before.split(' '), after.split(' ')];
  const start = was.findIndex((word, at) => word !== is[at]);
  const end = was.findLastIndex((word, at) => word !== is[at - was.length + is.length]);
  return start < 0 ? '' : was.slice(start, Math.max(start, end) + 1).join(' ');
}

// The index lines of a locked file, which its lock covers too.
import { layoutAt } from '../agents/registry';
import { linesOf } from '../memory/document';
import { indexLinesIn } from '../memory/entries';
import { indexFileOf } from '../memory/layout';
import type { Lock, LockedBytes } from './locks';

/** An index line, with the indented lines that continue it. Lines are 1-based and inclusive. */
export interface IndexLine {
  readonly line: number;
  readonly endLine: number;
  readonly wording: string;
  /** The line links to another file as well. */
  readonly isShared: boolean;
}

const LIST_MARKER = /^\s*(?:[-*+]|\d+[.)])\s/;

export function indexLinesOf(
  { store, file }: Pick<Lock, 'store' | 'file'>,
  index: string | null,
): IndexLine[] {
  const lines = linesOf(index ?? '');
  return indexLinesIn({ file: indexFileOf(layoutAt(store)), text: index ?? '' }, [file])
    .filter(({ links }) => links.includes(file))
    .map(({ line, endLine, links }) => {
      const own = withoutAppended(lines.slice(line - 1, endLine));
      return { line, endLine: line + own.length - 1, wording: wordingOf(own), isShared: links.length > 1 };
    });
}

/** The locked lines that an index lacks, and the lines that list the file in other words. */
export function indexChanges(
  lock: Lock,
  index: string | null,
): { missing: LockedBytes[]; added: IndexLine[] } {
  // A file that was locked with no index line may get one.
  if (lock.indexLines.length === 0) return { missing: [], added: [] };
  const now = indexLinesOf(lock, index);
  const locked = lock.indexLines.map(({ bytes }) =>
    wordingOf(linesOf(Buffer.from(bytes, 'base64').toString())),
  );
  return {
    missing: lock.indexLines.filter((_, at) => !now.some(({ wording }) => wording === locked[at])),
    added: now.filter(({ wording, isShared }) => !isShared && !locked.includes(wording)),
  };
}

export function hasLockedIndexLines(lock: Lock, index: string | null): boolean {
  const { missing, added } = indexChanges(lock, index);
  return missing.length + added.length === 0;
}

/** Whether going from one index to another changes the file's lines, other than back to the locked ones. */
export function changesIndexLines(lock: Lock, before: string | null, after: string | null): boolean {
  const wordings = (index: string | null): string =>
    indexLinesOf(lock, index)
      .map(({ wording }) => wording)
      .sort()
      .join('\n');
  return !hasLockedIndexLines(lock, after) && wordings(before) !== wordings(after);
}

/** To Markdown, a line that is appended right below a list item continues it. To the user, it is another note. */
function withoutAppended(lines: readonly string[]): readonly string[] {
  const end = lines.findIndex((line, at) => at > 0 && /^\S/.test(line) && LIST_MARKER.test(lines[0] ?? ''));
  return end < 0 ? lines : lines.slice(0, end);
}

/** The line's words, ignoring its list marker and how it is wrapped. */
function wordingOf(lines: readonly string[]): string {
  return withoutAppended(lines).join(' ').replace(LIST_MARKER, '').replace(/\s+/g, ' ').trim();
}

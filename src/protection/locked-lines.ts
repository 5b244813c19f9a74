// Saves lines of an index for a lock, and restores them.
import { createHash } from 'node:crypto';
import { layoutAt } from '../agents/registry';
import { joinBytes, splitBytes, textOf, type ByteLine } from '../edits/byte-lines';
import { indexChanges, indexLinesOf } from '../history/locked-index-lines';
import { lockedText, spanOf, type Lock, type LockedBytes } from '../history/locks';
import { linesOnlyIn } from '../memory/content';
import { sectionSpans, type SectionSpan } from '../memory/section-spans';
import { parseMemory, type ParsedStatement } from '../memory/statements';

export function captureSection(index: Buffer, { own, endLine }: SectionSpan): LockedBytes {
  const { lines } = splitBytes(index);
  return capture(
    own.flatMap((line) => lines[line - 1] ?? []),
    lines.slice(endLine),
  );
}

/** The index lines that list a file. */
export function captureIndexLines(index: Buffer | null, file: Pick<Lock, 'store' | 'file'>): LockedBytes[] {
  const { lines } = splitBytes(index ?? Buffer.alloc(0));
  return indexLinesOf(file, index?.toString() ?? null).map(({ line, endLine }) =>
    capture(lines.slice(line - 1, endLine), lines.slice(endLine)),
  );
}

/** Restores the locked index lines. Each replaces its reworded line, or else returns to its old position. */
export function withIndexLines(index: Buffer | null, lock: Lock): Buffer {
  const { mark, lines: now } = splitBytes(index ?? Buffer.alloc(0));
  const { missing, added } = indexChanges(lock, index?.toString() ?? null);
  const lines = [...now];
  for (const [at, { line, endLine }] of [...added.entries()].toReversed()) {
    const locked = missing[at];
    lines.splice(line - 1, endLine - line + 1, ...(locked ? linesOf(locked, now) : []));
  }
  for (const locked of missing.slice(added.length).toReversed()) {
    const at = lines.slice(0, placeFor(locked, lines)).findLastIndex(hasText) + 1;
    lines.splice(at, 0, ...linesOf(locked, now));
  }
  return joinBytes({ mark, lines });
}

/** Restores a locked section. Index lines now in it stay, below its notes. `locks` are all the locks on the index. */
export function withSection(index: Buffer | null, lock: Lock, locks: readonly Lock[]): Buffer {
  const { mark, lines } = splitBytes(index ?? Buffer.alloc(0));
  const text = index?.toString() ?? '';
  const named = spanOf(lock, text);
  const moved = named ? undefined : movedNotes(lock, text, locks);
  const span = named ?? (moved?.isRenamed ? moved.span : undefined);
  if (!span) {
    const rest = lines.filter((_, at) => !moved?.lines.includes(at + 1));
    return joinBytes({ mark, lines: rest.toSpliced(placeFor(lock, rest), 0, ...linesOf(lock, lines)) });
  }
  const start = span.line - 1;
  const listed = lines.slice(start, span.endLine).filter((_, at) => !span.own.includes(start + at + 1));
  return joinBytes({
    mark,
    lines: [...lines.slice(0, start), ...linesOf(lock, lines), ...listed, ...lines.slice(span.endLine)],
  });
}

/**
 * The section that now holds at least half of the notes of a locked one, and their lines there. If it holds nothing
 * else, it is the locked section under another name.
 */
function movedNotes(
  lock: Lock,
  text: string,
  locks: readonly Lock[],
): { span: SectionSpan; lines: number[]; isRenamed: boolean } | undefined {
  const notesIn = (source: string): ParsedStatement[] =>
    parseMemory(source).statements.filter(({ kind }) => kind !== 'heading');
  const locked = new Set(notesIn(lockedText(lock)).map((note) => note.text));
  const notes = notesIn(text).filter((note) => locked.has(note.text));
  const [best] = sectionSpans(text, lock.file)
    .filter(({ title }) => !locks.some(({ section }) => section === title))
    .map((span) => ({ span, found: notes.filter(({ line }) => span.own.includes(line)) }))
    .filter(({ found }) => found.length > 0 && found.length >= locked.size / 2)
    .sort((a, b) => b.found.length - a.found.length);
  if (!best) return undefined;
  const { span, found } = best;
  const headingLines = parseMemory(span.text).headings.length;
  return {
    span,
    lines: span.own.filter((line) => found.some((note) => note.line <= line && line <= note.endLine)),
    isRenamed:
      linesOnlyIn(
        span.text.split('\n').slice(headingLines).join('\n'),
        lockedText(lock),
        layoutAt(lock.store),
      ).length === 0,
  };
}

function capture(lines: readonly ByteLine[], below: readonly ByteLine[]): LockedBytes {
  const next = below.find(hasText);
  return { bytes: joinBytes({ mark: '', lines }).toString('base64'), next: next ? hashOf(next) : null };
}

/** The saved lines, with the line endings that the file has now. */
function linesOf({ bytes }: LockedBytes, around: readonly ByteLine[]): ByteLine[] {
  const usual = around.find(({ ending }) => ending !== '')?.ending;
  return splitBytes(Buffer.from(bytes, 'base64')).lines.map(({ content, ending }) => ({
    content,
    ending: ending && (usual ?? ending),
  }));
}

function placeFor({ next }: LockedBytes, lines: readonly ByteLine[]): number {
  const at = lines.findIndex((line) => hashOf(line) === next);
  return at < 0 ? lines.length : at;
}

function hasText({ content }: ByteLine): boolean {
  return textOf(content).trim() !== '';
}

function hashOf({ content }: ByteLine): string {
  return createHash('sha256').update(content, 'latin1').digest('hex').slice(0, 16);
}

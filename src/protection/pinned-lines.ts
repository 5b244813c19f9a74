// Takes lines out of `MEMORY.md` to pin them, and puts them back.
import { createHash } from 'node:crypto';
import { joinBytes, splitBytes, textOf, type ByteLine } from '../edits/byte-lines';
import { spanOf, type Lock, type Pinned } from '../history/locks';
import { INDEX_FILE } from '../memory/document';
import { entriesOf } from '../memory/entries';
import type { SectionSpan } from '../memory/section-spans';

export function pinSection(index: Buffer, { own, endLine }: SectionSpan): Pinned {
  const { lines } = splitBytes(index);
  return pin(
    own.flatMap((line) => lines[line - 1] ?? []),
    lines.slice(endLine),
  );
}

/** The index lines that list a file. */
export function pinIndexLines(index: Buffer | null, file: string): Pinned[] {
  const { lines } = splitBytes(index ?? Buffer.alloc(0));
  return entriesOf([
    { file: INDEX_FILE, text: index?.toString() ?? '' },
    { file, text: '' },
  ])
    .flatMap(({ kind, statements }) => (kind === 'index' ? statements : []))
    .filter(({ links }) => links.includes(file))
    .map(({ line, endLine }) => pin(lines.slice(line - 1, endLine), lines.slice(endLine)));
}

export function withIndexLines(index: Buffer | null, indexLines: readonly Pinned[]): Buffer {
  const { mark, lines: now } = splitBytes(index ?? Buffer.alloc(0));
  const lines = [...now];
  for (const pinned of indexLines.toReversed()) {
    const at = lines.slice(0, placeFor(pinned, lines)).findLastIndex(hasText) + 1;
    lines.splice(at, 0, ...linesOf(pinned, now));
  }
  return joinBytes({ mark, lines });
}

/** The index lines that stand in the section now stay, below its notes. */
export function withSection(index: Buffer | null, lock: Lock): Buffer {
  const { mark, lines } = splitBytes(index ?? Buffer.alloc(0));
  const span = spanOf(lock, index?.toString() ?? '');
  const start = span ? span.line - 1 : placeFor(lock, lines);
  const end = span?.endLine ?? start;
  const own = new Set(span?.own);
  const listed = lines.slice(start, end).filter((_, at) => !own.has(start + at + 1));
  return joinBytes({
    mark,
    lines: [...lines.slice(0, start), ...linesOf(lock, lines), ...listed, ...lines.slice(end)],
  });
}

function pin(lines: readonly ByteLine[], below: readonly ByteLine[]): Pinned {
  const next = below.find(hasText);
  return { bytes: joinBytes({ mark: '', lines }).toString('base64'), next: next ? hashOf(next) : null };
}

/** With the line endings that the file has now. */
function linesOf({ bytes }: Pinned, around: readonly ByteLine[]): ByteLine[] {
  const usual = around.find(({ ending }) => ending !== '')?.ending;
  return splitBytes(Buffer.from(bytes, 'base64')).lines.map(({ content, ending }) => ({
    content,
    ending: ending && (usual ?? ending),
  }));
}

function placeFor({ next }: Pinned, lines: readonly ByteLine[]): number {
  const at = lines.findIndex((line) => hashOf(line) === next);
  return at < 0 ? lines.length : at;
}

function hasText({ content }: ByteLine): boolean {
  return textOf(content).trim() !== '';
}

function hashOf({ content }: ByteLine): string {
  return createHash('sha256').update(content, 'latin1').digest('hex').slice(0, 16);
}

import { diffArrays } from 'diff';
import { joinBytes, splitBytes, type ByteLine } from './byte-lines';

/** The lines of one text from `start` up to `end` became `lines` in another. */
interface Hunk {
  start: number;
  end: number;
  lines: ByteLine[];
}

const DESCRIPTION_KEY = /^\s*description\s*:/i;

/**
 * Reverses the edit from `before` to `after` in a file that has since become `current`.
 * No line that was written since is lost: where both changed one line, both versions stay.
 */
export function reverseEdit(before: Buffer, after: Buffer, current: Buffer): Buffer {
  const base = splitBytes(after).lines;
  const now = splitBytes(current);
  const theirs = hunksOf(base, now.lines);
  const added = theirs.flatMap(({ lines }) => lines);
  const result = [...now.lines];
  // From the bottom up, so that the positions above stay true.
  for (const { start, end, lines } of hunksOf(base, splitBytes(before).lines).reverse()) {
    if (isBackAlready(lines, added)) continue;
    const untouched = end > start && !theirs.some((hunk) => hunk.start < end && hunk.end > start);
    const at = positionNow(start, theirs, untouched);
    result.splice(at, untouched ? end - start : 0, ...lines);
  }
  return joinBytes({ mark: now.mark, lines: result });
}

/** Endings are not compared: appending to a file gives its last line one, and an editor may convert them all. */
function hunksOf(from: readonly ByteLine[], to: readonly ByteLine[]): Hunk[] {
  const contents = (lines: readonly ByteLine[]): string[] => lines.map(({ content }) => content);
  const hunks: Hunk[] = [];
  let [fromAt, toAt] = [0, 0];
  for (const { added, removed, count } of diffArrays(contents(from), contents(to))) {
    if (added || removed) {
      const last = hunks.at(-1);
      const hunk = last?.end === fromAt ? last : { start: fromAt, end: fromAt, lines: [] };
      if (hunk !== last) hunks.push(hunk);
      if (added) hunk.lines = hunk.lines.concat(to.slice(toAt, toAt + count));
      else hunk.end += count;
    }
    if (!added) fromAt += count;
    if (!removed) toAt += count;
  }
  return hunks;
}

/** Where the gap above a line lies now. What was inserted in that very gap comes after it, unless `atLine`. */
function positionNow(line: number, theirs: readonly Hunk[], atLine: boolean): number {
  let shift = 0;
  for (const { start, end, lines } of theirs) {
    if (start > line || (start === line && !atLine)) break;
    if (end > line) return start + shift + Math.min(line - start, lines.length);
    // The lines just above were rewritten, and any more than those were added below them.
    if (end === line && !atLine) return start + shift + Math.min(end - start, lines.length);
    shift += lines.length - (end - start);
  }
  return line + shift;
}

/** Someone has put the same lines back, or written a new description, of which a file can have only one. */
function isBackAlready(lines: readonly ByteLine[], added: readonly ByteLine[]): boolean {
  const written = lines.map(({ content }) => content).filter((content) => content.trim() !== '');
  if (DESCRIPTION_KEY.test(written[0] ?? '') && added.some(({ content }) => DESCRIPTION_KEY.test(content))) {
    return true;
  }
  return written.length > 0 && written.every((line) => added.some(({ content }) => content === line));
}

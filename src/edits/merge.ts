// Takes an edit back in a file that was edited again since, by a three-way merge of its lines of text.
import { diffArrays } from 'diff';
import { diff3MergeRegions, diffIndices } from 'node-diff3';
import { frontmatterOf } from '../memory/frontmatter';
import { textOf } from './byte-lines';
import { LineSpacing } from './line-spacing';

/** Lines that the edit wrote, and that a later edit changed again. */
export interface Collision {
  /** The lines before both edits. */
  readonly earlier: readonly string[];
  /** The lines as they are now. */
  readonly current: readonly string[];
}

/** Which side of a collision to take. */
export type ConflictSide = keyof Collision;

export interface Merge {
  readonly collisions: readonly Collision[];
  /** The merged file, or null if it should be removed. Without a collision, the choice makes no difference. */
  resolve(choose: (collision: Collision) => ConflictSide): Buffer | null;
}

/** A line of the result: untouched, brought back by the reversal, or written by a later edit. */
interface Line {
  readonly text: string;
  readonly from: 'both' | ConflictSide;
}

/** One side put `lines` in place of the shared lines from `start` up to `end`. */
interface Edit {
  readonly side: ConflictSide;
  readonly start: number;
  readonly end: number;
  readonly lines: readonly string[];
  readonly isRewording?: true;
}

/** Two lines that share this fraction of their words are a rewording. A lower value would pair unrelated list items. */
const MIN_SHARED_WORDS = 0.5;
/** Pairing takes time that grows with the square of this. Above it, a rewritten block counts as one edit. */
const MAX_UNPAIRED_LINES = 200;
const WORD = /[\w\x80-\xFF]+(?:\.\w+)*/g;
/** An index line is identified by the file that it links to, whatever its words. */
const INDEX_LINE = /^[-*+] \[[^\]]*\](\([^)]+\))/;
const FENCE = /^\s*(?:```|~~~)/;

/** Reverses the edit from `before` to `after` in a file that has since become `current`. Null is no file. */
export function reverseEdit(before: Buffer | null, after: Buffer | null, current: Buffer | null): Merge {
  if (isEqual(after, current)) return { collisions: [], resolve: () => before };
  if (isEqual(before, after) || isEqual(before, current)) return { collisions: [], resolve: () => current };
  const spacings = {
    before: new LineSpacing(before),
    after: new LineSpacing(after),
    current: new LineSpacing(current),
  };
  const [old, shared, now] = [spacings.before.texts, spacings.after.texts, spacings.current.texts];
  const isWrittenAnew = !after && old.length > 0 && now.length > 0;
  const parts = isWrittenAnew
    ? [{ earlier: old, current: now }]
    : withOneDescription(mergeLines(old, shared, now), { earlier: old, current: now });
  const decoded = ({ earlier, current }: Collision): Collision => ({
    earlier: earlier.map(textOf),
    current: current.map(textOf),
  });
  return {
    collisions: parts.flatMap((part) => ('text' in part ? [] : decoded(part))),
    resolve(choose) {
      const lines = parts.flatMap((part) =>
        'text' in part ? part : tagged(part[choose(decoded(part))], 'both'),
      );
      const texts = withMovesMerged(lines, old, shared, now);
      return texts.length === 0 && !(before && current) ? null : LineSpacing.merged(texts, spacings);
    },
  };
}

/** The lines in which two results of a merge differ. */
export function differences(earlier: Buffer | null, current: Buffer | null): Collision[] {
  return diffIndices(new LineSpacing(earlier).texts, new LineSpacing(current).texts).map((hunk) => ({
    earlier: hunk.buffer1Content.map(textOf),
    current: hunk.buffer2Content.map(textOf),
  }));
}

function mergeLines(
  old: readonly string[],
  shared: readonly string[],
  now: readonly string[],
): (Line | Collision)[] {
  const stillThere = new Set(old);
  return diff3MergeRegions(old, shared, now).flatMap((region) => {
    if (region.stable)
      return tagged(
        region.bufferContent,
        ({ a: 'earlier', o: 'both', b: 'current' } as const)[region.buffer],
      );
    // Like git, the library treats adjacent edits as a conflict. In a list they are common, and independent.
    const { aContent, oContent, bContent } = region;
    const edits = [...editsOf(oContent, aContent, 'earlier'), ...editsOf(oContent, bContent, 'current')];
    const parts: (Line | Collision)[][] = [];
    let at = 0;
    for (const { start, end, edits: group } of overlapping(edits)) {
      parts.push(
        tagged(oContent.slice(at, start), 'both'),
        mergeGroup(group, oContent, start, end, stillThere),
      );
      at = Math.max(at, end);
    }
    return [...parts.flat(), ...tagged(oContent.slice(at), 'both')];
  });
}

/** Splits a diff into the smallest possible edits: each reworded or removed line is an edit of its own. */
function editsOf(shared: readonly string[], other: readonly string[], side: ConflictSide): Edit[] {
  return diffIndices(shared, other).flatMap(
    ({ buffer1: [first], buffer1Content: removedLines, buffer2Content: addedLines }) => {
      const edits: Edit[] = [];
      let [from, to] = [0, 0];
      const addUnpaired = (fromEnd: number, toEnd: number): void => {
        if (toEnd > to)
          edits.push({ side, start: first + from, end: first + fromEnd, lines: addedLines.slice(to, toEnd) });
        else
          for (let at = first + from; at < first + fromEnd; at++)
            edits.push({ side, start: at, end: at + 1, lines: [] });
      };
      for (const [removedAt, addedAt] of rewordings(removedLines, addedLines)) {
        addUnpaired(removedAt, addedAt);
        [from, to] = [removedAt + 1, addedAt + 1];
        edits.push({
          side,
          start: first + removedAt,
          end: first + from,
          lines: addedLines.slice(addedAt, to),
          isRewording: true,
        });
      }
      addUnpaired(removedLines.length, addedLines.length);
      return edits;
    },
  );
}

/** Pairs the position of each removed line with that of the added line that rewords it. */
function rewordings(removedLines: readonly string[], addedLines: readonly string[]): [number, number][] {
  const wordsOf = (line: string): Set<string> =>
    new Set(INDEX_LINE.exec(line)?.slice(1) ?? line.toLowerCase().match(WORD));
  const isAlike = (a: Set<string>, b: Set<string>): boolean =>
    2 * [...a].filter((word) => b.has(word)).length >= MIN_SHARED_WORDS * (a.size + b.size);
  const runs = diffArrays(removedLines.map(wordsOf), addedLines.map(wordsOf), {
    comparator: isAlike,
    maxEditLength: MAX_UNPAIRED_LINES,
  });
  let [from, to] = [0, 0];
  return (runs ?? []).flatMap(({ added, removed, count }) => {
    const pairs = Array.from({ length: added || removed ? 0 : count }, (_, at): [number, number] => [
      from + at,
      to + at,
    ]);
    if (!added) from += count;
    if (!removed) to += count;
    return pairs;
  });
}

/** Groups the edits that replace a line in common. An insertion replaces none, so it gets its own group. */
function overlapping(edits: readonly Edit[]): { start: number; end: number; edits: Edit[] }[] {
  const groups: { start: number; end: number; edits: Edit[] }[] = [];
  let open: (typeof groups)[number] | undefined;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const { start, end } = edit;
    if (end > start && open && start < open.end) {
      open.edits.push(edit);
      open.end = Math.max(open.end, end);
    } else {
      groups.push({ start, end, edits: [edit] });
      if (end > start) open = groups.at(-1);
    }
  }
  return groups;
}

function mergeGroup(
  group: readonly Edit[],
  shared: readonly string[],
  start: number,
  end: number,
  stillThere: ReadonlySet<string>,
): (Line | Collision)[] {
  const applied = (edits: readonly Edit[]): string[] => [
    ...edits.flatMap((edit, at) => [...shared.slice(edits[at - 1]?.end ?? start, edit.start), ...edit.lines]),
    ...shared.slice(edits.at(-1)?.end ?? start, end),
  ];
  const back = group.filter(({ side }) => side === 'earlier');
  const later = group.filter(({ side }) => side === 'current');
  const [earlier, current] = [applied(back), applied(later)];
  if (later.length === 0) return tagged(earlier, 'earlier');
  if (earlier.join('\n') === current.join('\n')) return tagged(current, 'current');
  // If the edit only moved a line, the later change to that line wins.
  if (back.every((edit) => edit.lines.length === 0 && stillThere.has(shared[edit.start] ?? '')))
    return tagged(current, 'current');
  // Deleting a line that the edit added agrees with the reversal. Deleting one that it reworded may reject the old line too.
  if (later.every(({ lines }) => lines.length === 0) && !back.some(({ isRewording }) => isRewording))
    return tagged(earlier, 'earlier');
  return [{ earlier, current }];
}

/** Frontmatter has one description, so one that comes back collides with one that was written since. */
function withOneDescription(
  parts: readonly (Line | Collision)[],
  files: Record<ConflictSide, readonly string[]>,
): readonly (Line | Collision)[] {
  const descriptionFrom = (side: ConflictSide): Line | undefined => {
    const field = frontmatterOf(files[side])?.fields.get('description');
    const text = field && files[side][field.line - 1];
    const line = parts.find((part): part is Line => 'text' in part && part.text === text);
    return line?.from === side ? line : undefined;
  };
  const [earlier, current] = [descriptionFrom('earlier'), descriptionFrom('current')];
  if (!earlier || !current || earlier.text === current.text) return parts;
  return parts.flatMap((part): (Line | Collision)[] => {
    if (part === current) return [{ earlier: [earlier.text], current: [current.text] }];
    return part === earlier ? [] : [part];
  });
}

/** A diff sees a move as a removal and an insertion. The insertion must not duplicate a line or restore a deleted one. */
function withMovesMerged(lines: readonly Line[], ...files: (readonly string[])[]): string[] {
  const [old, shared, now] = files.map(countsOf);
  const placed = new Set(lines.flatMap(({ text, from }) => (from === 'earlier' ? [] : text)));
  const isSurplus = ({ text, from }: Line): boolean => {
    const [inOld = 0, inShared = 0, inNow = 0] = [old, shared, now].map((counts) => counts?.get(text));
    // A fence, or a line that repeats, cannot be told from others like it.
    if (Math.max(inOld, inShared, inNow) > 1 || !text.match(WORD) || FENCE.test(text)) return false;
    if (from === 'earlier') return placed.has(text) || inShared > inNow;
    return from === 'current' && inShared > inOld;
  };
  return lines.filter((line) => !isSurplus(line)).map(({ text }) => text);
}

function countsOf(texts: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

function tagged(texts: readonly string[], from: Line['from']): Line[] {
  return texts.map((text) => ({ text, from }));
}

function isEqual(a: Buffer | null, b: Buffer | null): boolean {
  return a && b ? a.equals(b) : a === b;
}

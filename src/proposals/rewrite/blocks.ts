// Lines up the two versions of a file as blocks, and builds the file with only some of the differences.
import { diffArrays } from 'diff';
import type { ByteLine } from '../../edits/byte-lines';
import { contentOf } from '../../memory/content';
import type { Layout } from '../../memory/layout';
import { parseMemory, statementKey, type ParsedStatement } from '../../memory/statements';
import { indentOf } from '../draft';

/** Lines that are added or removed together. Line numbers are 1-based and inclusive. */
export interface Block {
  readonly kind: 'statement' | 'frontmatter' | 'heading' | 'table-head' | 'code';
  readonly line: number;
  readonly endLine: number;
  /** Its Markdown, as it stands in the file. */
  readonly source: string;
  /** Equal for blocks that say the same. */
  readonly key: string;
  /** For frontmatter, its description. */
  readonly statement: ParsedStatement | undefined;
  /** The list item that this one is indented under. */
  parent?: Block | undefined;
  /** For a heading or a table's head: the blocks that it introduces. */
  readonly scope: Block[];
}

/** A block of either version, or of both. */
export interface Slot {
  readonly before?: Block | undefined;
  readonly after?: Block | undefined;
  /** Slots that differ share this number if no common block is between them. A common block has a negative one of its own. */
  readonly hunk: number;
}

/** Lining up takes time with the square of this. With more moved blocks, all count as removed and added. */
const MAX_MOVES = 2000;
const LIST_MARKER = /^(\s*)(?:[-*+]|\d{1,9}[.)])\s+/;

export function blocksOf(text: string | null, layout: Layout): Block[] {
  const { lines, frontmatter, headings, statements } = parseMemory(text ?? '');
  const starts = new Map(statements.map((one) => [one.line, one]));
  const levels = new Map(headings.map(({ line, level }) => [line, level]));
  const isBlank = (line: number): boolean => lines[line - 1]?.trim() === '';
  const isStart = (line: number): boolean =>
    starts.has(line) || levels.has(line) || line === frontmatter?.line;
  const blocks: Block[] = [];
  const add = (kind: Block['kind'], line: number, last: number, statement?: ParsedStatement): number => {
    let endLine = last;
    while (endLine > line && isBlank(endLine)) endLine--;
    const source = lines.slice(line - 1, endLine).join('\n');
    const words = source.replace(LIST_MARKER, '$1- ');
    const key =
      kind === 'frontmatter'
        ? contentOf(`${source}\n`, layout).join('\n')
        : kind === 'code'
          ? source
          : `${indentOf(source)} ${statementKey(words)}`;
    blocks.push({ kind, line, endLine, source, key: `${kind} ${key}`, statement, scope: [] });
    return last;
  };
  for (let line = 1; line <= lines.length; line++) {
    const statement = starts.get(line);
    if (line === frontmatter?.line) {
      const description = statements.find(({ kind }) => kind === 'description');
      line = add('frontmatter', line, frontmatter.endLine, description);
    } else if (statement) line = add('statement', line, statement.endLine, statement);
    else if (levels.has(line)) add('heading', line, line);
    else if (!isBlank(line)) {
      let end = line;
      while (end < lines.length && !isStart(end + 1)) end++;
      const isHead = starts.get(end + 1)?.kind === 'row';
      // Code may stand right above the two lines of a table's head.
      if (isHead && end - 1 > line) add('code', line, end - 2);
      line = isHead ? add('table-head', Math.max(line, end - 1), end) : add('code', line, end);
    }
  }
  return nested(blocks, levels);
}

function nested(blocks: Block[], levels: ReadonlyMap<number, number>): Block[] {
  let [headings, items]: [Block[], Block[]] = [[], []];
  let head: Block | undefined;
  for (const block of blocks) {
    const level = levels.get(block.line) ?? Infinity;
    headings = headings.filter(({ line }) => (levels.get(line) ?? 0) < level);
    items = items.filter(({ source }) => indentOf(source) < indentOf(block.source));
    if (block.statement?.kind === 'row') head?.scope.push(block);
    if (block.kind !== 'heading' && block.kind !== 'table-head')
      for (const { scope } of headings) scope.push(block);
    block.parent = items.at(-1);
    if (block.kind === 'heading') headings.push(block);
    if (block.kind === 'table-head') head = block;
    if (block.statement?.kind === 'item') items.push(block);
  }
  return blocks;
}

/** In each hunk, the removed blocks come first. */
export function slotsOf(before: readonly Block[], after: readonly Block[]): Slot[] {
  const common = commonBlocks(before, after);
  const slots: Slot[] = [];
  for (let [old, now, hunk] = [0, 0, 0]; old < before.length || now < after.length;) {
    const [first, second] = [before[old], after[now]];
    if (first && !common.has(first)) slots.push({ before: before[old++], hunk });
    else if (second && !common.has(second)) slots.push({ after: after[now++], hunk });
    else slots.push({ before: before[old++], after: after[now++], hunk: -++hunk });
  }
  return slots;
}

/** The blocks of both versions that stay in place. Those that one version lacks are not compared, so a full rewrite is quick. */
function commonBlocks(before: readonly Block[], after: readonly Block[]): Set<Block | undefined> {
  const alsoIn = (own: readonly Block[], other: readonly Block[]): Block[] => {
    const keys = new Set(other.map(({ key }) => key));
    return own.filter(({ key }) => keys.has(key));
  };
  const [left, right] = [alsoIn(before, after), alsoIn(after, before)];
  const keysOf = (blocks: readonly Block[]): string[] => blocks.map(({ key }) => key);
  const runs = diffArrays(keysOf(left), keysOf(right), { maxEditLength: MAX_MOVES }) ?? [];
  let [old, now] = [0, 0];
  return new Set(
    runs.flatMap(({ added, removed, value }) =>
      value.flatMap(() => {
        const pair = [added ? undefined : left[old++], removed ? undefined : right[now++]];
        return added || removed ? [] : pair;
      }),
    ),
  );
}

/** The lines of some slots, in order. Blocks that were neighbours keep the blank lines between them. */
export function linesOfSlots(
  slots: readonly Slot[],
  before: readonly ByteLine[],
  after: readonly ByteLine[],
  blank: ByteLine,
): ByteLine[] {
  return slots.flatMap((slot, at) => {
    const above = slots[at - 1];
    const block = (slot.before ?? slot.after) as Block;
    const gapIn = (side: 'before' | 'after', lines: readonly ByteLine[]): ByteLine[] | undefined => {
      const [first, second] = [above ? above[side]?.endLine : 0, slot[side]?.line];
      if (first === undefined || second === undefined) return undefined;
      const gap = lines.slice(first, second - 1);
      return gap.every(({ content }) => content.trim() === '') ? gap : undefined;
    };
    const previous = above?.before ?? above?.after;
    const kind = block.statement?.kind;
    const isTight =
      !previous ||
      (kind === 'item' && previous.statement?.kind === 'item') ||
      (kind === 'row' && (previous.statement?.kind === 'row' || previous.kind === 'table-head'));
    const gap = gapIn('before', before) ?? gapIn('after', after) ?? (isTight ? [] : [blank]);
    return [...gap, ...(slot.before ? before : after).slice(block.line - 1, block.endLine)];
  });
}

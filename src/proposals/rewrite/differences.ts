// The blocks that a rewrite added or removed, and which of them belong together.
import type { ComparedStatement } from '../../audit/compare/comparison';
import { addTo, groupBy } from '../../language/groups';
import { isIndexFile, type Layout } from '../../memory/layout';
import { isIndexLine, linksIn, type Resolve } from '../../memory/links';
import { statementKey } from '../../memory/statements';
import { blocksOf, slotsOf, type Block, type Slot } from './blocks';

/** A file that the rewrite changed. A text is null where there is no file. */
export interface RewrittenFile {
  readonly file: string;
  /** In the store, when the comparison was made. */
  readonly before: string | null;
  readonly after: string | null;
}

/** A block that only one side of a file has. */
export interface Difference {
  readonly file: RewrittenFile;
  readonly block: Block;
  readonly isAdded: boolean;
  readonly hunk: number;
  /** For an index line: the files that it lists. */
  readonly lists: readonly string[];
}

export function rowKey(isAfter: boolean, file: string, text: string): string {
  return `${String(isAfter)}\0${file}\0${statementKey(text)}`;
}

export function slotsIn({ before, after }: RewrittenFile, layout: Layout): Slot[] {
  return slotsOf(blocksOf(before, layout), blocksOf(after, layout));
}

/**
 * Whether a block that only one side has is no change of its own. A heading comes and goes with the text under it,
 * and frontmatter with its file. A description is a statement, so a new one must be chosen.
 */
export function follows(
  block: Block,
  differing: ReadonlySet<Block>,
  { before, after }: RewrittenFile,
): boolean {
  if (block.kind !== 'frontmatter')
    return block.scope.length > 0 && block.scope.every((one) => differing.has(one));
  return differing.size > 1 && (after === null || (before === null && !block.statement));
}

export function differingIn(slots: readonly Slot[]): Set<Block> {
  return new Set(slots.flatMap(({ before, after }) => (before && after ? [] : (before ?? after ?? []))));
}

function listedBy({ statement }: Block, index: string, resolve: Resolve): string[] {
  const links = linksIn(statement?.text ?? '', index, resolve);
  return isIndexLine(statement?.text ?? '', links) ? links.map(({ file }) => file) : [];
}

export function differencesIn(
  file: RewrittenFile,
  files: readonly RewrittenFile[],
  layout: Layout,
  resolve: Resolve,
): Difference[] {
  const slots = slotsIn(file, layout);
  const differing = differingIn(slots);
  const deleted = new Set(files.flatMap((one) => (one.after === null ? one.file : [])));
  return slots.flatMap(({ before, after, hunk }) => {
    const block = (before ?? after) as Block;
    if (!differing.has(block) || follows(block, differing, file)) return [];
    const lists = isIndexFile(file.file, layout) ? listedBy(block, file.file, resolve) : [];
    // The line goes when its file does.
    if (before && lists.length > 0 && lists.every((one) => deleted.has(one))) return [];
    return [{ file, block, isAdded: !before, hunk, lists }];
  });
}

/** Differences belong together if one was made from the other, so that taking a change neither loses nor doubles a note. */
export function groupsOf(
  differences: readonly Difference[],
  rowOf: (difference: Difference) => ComparedStatement | undefined,
): Difference[][] {
  const blockKey = (file: string, isAdded: boolean, { line }: Block): string =>
    `block ${file} ${String(isAdded)} ${line}`;
  /** `own` are the keys that find a difference, and `others` the keys of those that it goes with. */
  const namesOf = (difference: Difference): { own: string[]; others: string[] } => {
    const { block, isAdded, lists } = difference;
    const { file } = difference.file;
    const own = [blockKey(file, isAdded, block)];
    const others = block.parent ? [blockKey(file, isAdded, block.parent)] : [];
    const isBody = block.kind === 'statement' && lists.length === 0;
    const counterparts = isBody
      ? [
          { file, text: block.statement?.text ?? '' },
          ...(isAdded ? (rowOf(difference)?.ancestors ?? []) : []),
        ].map((one) => rowKey(false, one.file, one.text))
      : namesOfMarkup(difference);
    (isAdded ? others : own).push(...counterparts);
    return { own, others };
  };
  const names = new Map(differences.map((one) => [one, namesOf(one)]));
  const byName = new Map<string, Difference[]>();
  for (const [one, { own }] of names) for (const name of own) addTo(byName, name, one);
  const leaders = new Map<Difference, Difference>();
  const leaderOf = (one: Difference): Difference => {
    let leader = one;
    for (let next; (next = leaders.get(leader));) leader = next;
    if (leader !== one) leaders.set(one, leader);
    return leader;
  };
  for (const [one, { others }] of names)
    for (const other of others.flatMap((name) => byName.get(name) ?? []))
      if (leaderOf(one) !== leaderOf(other)) leaders.set(leaderOf(one), leaderOf(other));
  return [...groupBy(differences, leaderOf).values()];
}

/** The names that an index line, frontmatter, a heading or code shares with its counterpart on the other side. */
function namesOfMarkup({ file: { file }, block, hunk, lists }: Difference): string[] {
  if (lists.length > 0) return lists.map((listed) => `lists ${listed}`);
  if (block.kind === 'frontmatter') return [`frontmatter ${file}`];
  return [`${block.kind} ${file} ${hunk}`, ...(block.kind === 'code' ? [block.key] : [])];
}

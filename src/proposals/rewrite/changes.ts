// Splits a rewrite into changes that can be taken one at a time.
import { t } from '@vscode/l10n';
import { isFlagged, type ComparedStatement, type Fate, type Rewrite } from '../../audit/compare/comparison';
import type { Finding } from '../../audit/report';
import { nameOf, spanOf, type Lock } from '../../history/locks';
import { addTo, groupBy } from '../../language/groups';
import { sameContent } from '../../memory/content';
import type { MemoryDocument } from '../../memory/document';
import { isIndexFile, memoryPatternsOf, type Layout } from '../../memory/layout';
import { isIndexLine, linksIn, resolverFor, type Resolve } from '../../memory/links';
import { statementKey } from '../../memory/statements';
import { urgencyOf } from '../../rules/rule';
import { matchesAny } from '../../transcripts/globs';
import { digest } from '../../transcripts/stamp';
import { blocksOf, slotsOf, type Block, type Slot } from './blocks';

export interface ChangedText {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

/** `compare --json` prints it, so fields may be added but never removed. */
export interface RewriteChange {
  /** It lasts while the change removes and adds the same text in the same files. */
  readonly id: string;
  /** `kept` is text that only moves. */
  readonly fate: Fate;
  /** Their lines are those in the store. */
  readonly removed: readonly ChangedText[];
  /** Their lines are those in the rewrite. */
  readonly added: readonly ChangedText[];
  readonly findings: readonly Finding[];
  /** Why it cannot be taken, or null. */
  readonly blocked: string | null;
}

/** A file that the rewrite changed. A text is null where there is no file. */
export interface RewrittenFile {
  readonly file: string;
  /** In the store, when the comparison was made. */
  readonly before: string | null;
  readonly after: string | null;
}

/** What can be taken of a rewrite into one store. Plain data. */
export interface Offer {
  readonly store: string;
  readonly files: readonly RewrittenFile[];
  /** Flagged ones first. */
  readonly changes: readonly RewriteChange[];
}

export interface Target {
  readonly store: string;
  readonly layout: Layout;
  readonly documents: readonly MemoryDocument[];
  readonly locks: readonly Lock[];
}

/** A block that only one side of a file has. */
interface Difference {
  readonly file: RewrittenFile;
  readonly block: Block;
  readonly isAdded: boolean;
  readonly hunk: number;
  /** For an index line: the files that it lists. */
  readonly lists: readonly string[];
}

const ID_LENGTH = 6;

export function offerOf({ statements, documents }: Rewrite, target: Target): Offer {
  const { store, layout } = target;
  const [before, after, local] = [documents.before, documents.after, target.documents].map(
    (side) => new Map(side.map(({ file, text }) => [file, text])),
  ) as [Map<string, string>, Map<string, string>, Map<string, string>];
  const outdated = new Set<string>();
  const files = [...new Set([...before.keys(), ...after.keys()])].flatMap((file): RewrittenFile[] => {
    const [was, is, here] = [before.get(file) ?? null, after.get(file) ?? null, local.get(file) ?? null];
    const isDone = sameContent(was, is, layout) || sameContent(here, is, layout);
    if (isDone || !matchesAny(memoryPatternsOf(layout), file)) return [];
    if (here !== null && !sameContent(was, here, layout)) outdated.add(file);
    return [{ file, before: outdated.has(file) ? was : here, after: is }];
  });
  const resolve = resolverFor([...before.keys(), ...after.keys(), ...local.keys()]);
  const rows = new Map(statements.map((row) => [rowKey(row.fate !== 'dropped', row.file, row.text), row]));
  const rowOf = ({ isAdded, file, block }: Difference): ComparedStatement | undefined =>
    rows.get(rowKey(isAdded, file.file, block.statement?.text ?? ''));
  const differences = files.flatMap((file) => differencesIn(file, files, layout, resolve));
  const ids = new Set<string>();
  const changes = groupsOf(differences, rowOf).map((group): RewriteChange => {
    const textsOf = (isAdded: boolean): ChangedText[] =>
      group
        .filter((one) => one.isAdded === isAdded)
        .map(({ file: { file }, block }) => ({
          file,
          line: block.line,
          text: block.statement?.text ?? block.source,
        }));
    const own = group.flatMap((one) => rowOf(one) ?? []);
    let id = digest(...group.flatMap(({ isAdded, file, block }) => [String(isAdded), file.file, block.key]));
    while (ids.has(id.slice(0, ID_LENGTH))) id = digest(id);
    ids.add((id = id.slice(0, ID_LENGTH)));
    const stale = group.find(({ file }) => outdated.has(file.file))?.file.file;
    const lock = target.locks.find((one) => group.some((difference) => touches(one, difference)));
    return {
      id,
      fate: fateOf(group, own),
      removed: textsOf(false),
      added: textsOf(true),
      findings: own.flatMap(({ findings }) => findings).sort((a, b) => urgencyOf(a) - urgencyOf(b)),
      blocked: lock
        ? t('{0} is locked.', nameOf(lock))
        : stale === undefined
          ? null
          : t('{0} in this store differs from the version that was rewritten.', stale),
    };
  });
  return { store, files, changes: changes.sort((a, b) => Number(isFlagged(b)) - Number(isFlagged(a))) };
}

function rowKey(isAfter: boolean, file: string, text: string): string {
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

function differencesIn(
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
function groupsOf(
  differences: readonly Difference[],
  rowOf: (difference: Difference) => ComparedStatement | undefined,
): Difference[][] {
  const blockKey = (file: string, isAdded: boolean, { line }: Block): string =>
    `block ${file} ${String(isAdded)} ${line}`;
  /** A difference has its own name, and names those that it goes with. */
  const namesOf = (difference: Difference): { own: string[]; others: string[] } => {
    const {
      file: { file },
      block,
      isAdded,
      hunk,
      lists,
    } = difference;
    const own = [blockKey(file, isAdded, block)];
    const others = block.parent ? [blockKey(file, isAdded, block.parent)] : [];
    const isBody = block.kind === 'statement' && lists.length === 0;
    const counterparts = isBody
      ? [
          { file, text: block.statement?.text ?? '' },
          ...(isAdded ? (rowOf(difference)?.ancestors ?? []) : []),
        ].map((one) => rowKey(false, one.file, one.text))
      : lists.length > 0
        ? lists.map((listed) => `lists ${listed}`)
        : block.kind === 'frontmatter'
          ? [`frontmatter ${file}`]
          : [`${block.kind} ${file} ${hunk}`, ...(block.kind === 'code' ? [block.key] : [])];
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

function fateOf(group: readonly Difference[], rows: readonly ComparedStatement[]): Fate {
  const [added, removed] = [group.filter(({ isAdded }) => isAdded), group.filter(({ isAdded }) => !isAdded)];
  if (added.length === 0) return 'dropped';
  if (rows.some(({ fate }) => fate === 'promoted')) return 'promoted';
  if (removed.length === 0) return 'new';
  const textsOf = (side: readonly Difference[]): string =>
    side
      .map(({ block }) =>
        block.kind === 'statement' ? statementKey(block.statement?.text ?? '') : block.key,
      )
      .join('\n');
  if (textsOf(added) === textsOf(removed)) return 'kept';
  return removed.length > added.length ? 'merged' : 'reworded';
}

/** Applying a plan checks the locks again, and also catches what is added to a locked section. */
function touches(lock: Lock, { file, block, isAdded, lists }: Difference): boolean {
  if (lock.section === null)
    return lock.file === file.file || (lock.indexLines.length > 0 && lists.includes(lock.file));
  const span = lock.file === file.file ? spanOf(lock, (isAdded ? file.after : file.before) ?? '') : undefined;
  return span !== undefined && span.line <= block.line && block.line <= span.endLine;
}

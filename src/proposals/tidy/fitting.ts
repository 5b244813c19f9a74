// Removes blank lines and reorders an index, so that more of it or its most important lines are loaded. No word changes.
import { joinBytes, splitBytes } from '../../edits/byte-lines';
import { loadOf } from '../../memory/index-load';
import type { IndexLimits, Layout } from '../../memory/layout';
import { linksIn, resolverFor } from '../../memory/links';
import { sectionSpans } from '../../memory/section-spans';
import {
  parseMemory,
  statementKey,
  type ParsedDocument,
  type ParsedStatement,
} from '../../memory/statements';
import { linesIn, type LineRange } from '../draft';
import type { IndexWeights } from './fix';

/** A line's worth is a multiple of this, plus its time in milliseconds, which is always smaller and so breaks ties. */
export const PRIORITY_STEP = 1e14;
/** A line that is worth this much is never pushed past the load limit. */
export const PROTECTED = 2 * PRIORITY_STEP;

const BULLET = /^[-*+]\s/;

/** An index, with its first line that is not loaded and the worth of its lines. */
interface WeightedIndex extends ParsedDocument {
  readonly cutAt: number;
  /** How many lines it has too many. */
  readonly excess: number;
  readonly locked: ReadonlySet<number>;
  readonly worthOf: (statement: ParsedStatement) => number;
}

/** Each strategy returns the numbers of the lines to keep, in their new order. */
const STRATEGIES = [withoutBlankLines, sectionsRaised, listSorted];

export function fitted(index: Buffer, weights: IndexWeights, layout: Layout): Buffer {
  const { file, limits } = layout.index ?? {};
  if (file === undefined || !limits) return index;
  return STRATEGIES.reduce((bytes, way) => {
    const before = weightedIndexOf(bytes, weights, file, limits);
    const order = before.cutAt === Infinity ? undefined : way(before);
    if (!order) return bytes;
    const { mark, lines } = splitBytes(bytes);
    const result = joinBytes({ mark, lines: order.flatMap((line) => lines[line - 1] ?? []) });
    return isBetter(weightedIndexOf(result, weights, file, limits), before) ? result : bytes;
  }, index);
}

function weightedIndexOf(
  bytes: Buffer,
  weights: IndexWeights,
  index: string,
  limits: IndexLimits,
): WeightedIndex {
  const text = bytes.toString();
  const { cutAt, lines, maxLines } = loadOf(text, limits);
  const worth = new Map(weights.worth);
  const resolve = resolverFor([...worth.keys()]);
  const spans = sectionSpans(text, index).filter(({ title }) => weights.locked.includes(title));
  return {
    ...parseMemory(text),
    cutAt: cutAt ?? Infinity,
    excess: lines - maxLines,
    locked: new Set(spans.flatMap(({ own }) => own)),
    worthOf: ({ text: own }) => {
      const ownWorth = worth.get(statementKey(own));
      const linked = linksIn(own, index, resolve).flatMap(({ file }) => worth.get(file) ?? []);
      const best = Math.max(ownWorth ?? 0, ...linked);
      // A line that is flagged, or links to a flagged entry, is worth nothing.
      return best < PROTECTED && [ownWorth, ...linked].includes(0) ? 0 : best;
    },
  };
}

/** Whether `after` has the same statements, loads at least one more, and still loads every protected one. */
function isBetter(after: WeightedIndex, before: WeightedIndex): boolean {
  const keyOf = ({ kind, text }: ParsedStatement): string => `${kind} ${text}`;
  const loaded = ({ statements, cutAt }: WeightedIndex): ParsedStatement[] =>
    statements.filter(({ endLine }) => endLine < cutAt);
  const [now, then] = [after, before].map(({ statements }) => statements.map(keyOf).sort().join('\n'));
  const [isLoaded, wasLoaded] = [new Set(loaded(after).map(keyOf)), new Set(loaded(before).map(keyOf))];
  return (
    now === then &&
    (after.cutAt === Infinity || [...isLoaded].some((key) => !wasLoaded.has(key))) &&
    loaded(before).every((one) => isLoaded.has(keyOf(one)) || before.worthOf(one) < PROTECTED)
  );
}

function allLines({ lines }: WeightedIndex): number[] {
  return linesIn({ line: 1, endLine: lines.length });
}

/** Blank lines count toward the limit. Those under headings go first, then those between items, then those above headings. */
function withoutBlankLines(index: WeightedIndex): number[] | undefined {
  const { lines, headings, statements, excess, locked } = index;
  const isBlank = (line: number): boolean => lines[line - 1]?.trim() === '';
  const blanks = (from: number, step: 1 | -1): number[] => {
    const run: number[] = [];
    for (let line = from + step; isBlank(line); line += step) run.push(line);
    // HTML runs on to the next blank line, and those at either end of the file do not count.
    const beyond = lines[from + step * (run.length + 1) - 1];
    return beyond === undefined || beyond.startsWith('<') ? [] : run;
  };
  const betweenItems = statements.flatMap(({ kind, line }, at) => {
    const [run, above] = [blanks(line, -1), statements[at - 1]];
    return kind === 'item' && above?.kind === 'item' && above.endLine === line - run.length - 1 ? run : [];
  });
  const spare = new Set([
    ...headings.flatMap(({ line }) => blanks(line, 1)),
    ...betweenItems,
    ...headings.flatMap(({ line }) => blanks(line, -1)),
  ]);
  const going = new Set([...spare].filter((line) => !locked.has(line)).slice(0, Math.max(excess, 0)));
  return going.size > 0 ? allLines(index).filter((line) => !going.has(line)) : undefined;
}

/** A section that has the user's words past the load limit goes before the others. */
function sectionsRaised(index: WeightedIndex): number[] | undefined {
  const { headings, statements, cutAt, lines, worthOf } = index;
  const level = [1, 2, 3].find((one) => headings.filter((heading) => heading.level === one).length > 1) ?? 0;
  const from = headings.findLast((heading) => heading.level < level)?.line ?? 0;
  const starts = headings.filter((heading) => heading.level === level && heading.line > from);
  const last = lines.findLastIndex((line) => line.trim() !== '') + 1;
  const sections = starts.map(({ line }, at) => ({ line, endLine: (starts[at + 1]?.line ?? last + 1) - 1 }));
  const theirs = statements.filter(
    (one) => one.endLine >= cutAt && worthOf(one) >= PROTECTED + PRIORITY_STEP,
  );
  const raised = sections.filter((section) => theirs.some((one) => isWithin(one, section)));
  return withFirst(index, sections, new Set(raised));
}

/** In the list that the load limit falls in, the items that are worth most take the places above it. */
function listSorted(index: WeightedIndex): number[] | undefined {
  const { statements, lines, cutAt, worthOf } = index;
  const lists: (LineRange & { worth: number })[][] = [];
  for (const statement of statements) {
    const list = lists.at(-1);
    const above = list?.at(-1);
    const { line, endLine } = statement;
    const text = lines[line - 1] ?? '';
    const follows = list && above?.endLine === line - 1;
    if (BULLET.test(text)) {
      if (!follows) lists.push([]);
      lists.at(-1)?.push({ line, endLine, worth: worthOf(statement) });
    } else if (follows && /^\s/.test(text))
      list[list.length - 1] = { ...above, endLine, worth: Math.max(above.worth, worthOf(statement)) };
  }
  const items = lists.find((list) => (list.at(-1)?.endLine ?? 0) >= cutAt) ?? [];
  const places = items.filter(({ endLine }) => endLine < cutAt).length;
  // A protected item that is loaded always stays loaded.
  const claim = ({ worth, endLine }: (typeof items)[number]): number =>
    worth >= PROTECTED && endLine < cutAt ? 2 * PROTECTED : worth;
  return withFirst(index, items, new Set(items.toSorted((a, b) => claim(b) - claim(a)).slice(0, places)));
}

/** Moves some of a run of adjoining blocks to its start. Undefined if that would move a locked line. */
function withFirst(
  index: WeightedIndex,
  blocks: readonly LineRange[],
  first: ReadonlySet<LineRange>,
): number[] | undefined {
  const [start, end] = [blocks[0]?.line ?? 0, blocks.at(-1)?.endLine ?? 0];
  const raised = blocks.filter((block) => first.has(block)).flatMap(linesIn);
  if (raised.length === 0 || raised.some((line) => index.locked.has(line))) return undefined;
  const all = allLines(index);
  const rest = blocks.filter((block) => !first.has(block)).flatMap(linesIn);
  return [...all.slice(0, start - 1), ...raised, ...rest, ...all.slice(end)];
}

function isWithin(inner: LineRange, outer: LineRange): boolean {
  return outer.line <= inner.line && inner.endLine <= outer.endLine;
}

// Works out what a rewrite of a store did to each statement, from the two texts alone.
import { alters } from '../language/comparison/alterations';
import { addTo, groupBy } from '../language/groups';
import { gistOf } from '../language/comparison/likeness';
import { contradicts, pointsOf, type Point } from '../language/comparison/points';
import { repeats } from '../language/comparison/restating';
import { maskedPart } from '../language/secrets';
import { isSpecific, termsOf } from '../language/terms';
import type { EntryStatement, ParsedEntry } from '../memory/entries';
import { isApplication } from '../memory/explanations';
import { statementKey } from '../memory/statements';
import { pairsOf, type Pair, type PlacedPoint } from './pairing';

export type Fate = 'kept' | 'reworded' | 'merged' | 'dropped' | 'promoted' | 'new';

/** A statement in its entry. */
export interface PlacedStatement {
  readonly entry: ParsedEntry;
  readonly statement: EntryStatement;
}

export interface Predecessor extends PlacedStatement {
  /** It shares few words with its successor. */
  readonly isLoose: boolean;
  /** What was a fact or an aside in it is an order now. */
  readonly isPromoted: boolean;
}

/** A point of an earlier statement that now says something else. */
export interface Alteration extends PlacedStatement {
  readonly was: Point;
  readonly now: Point;
}

/** A statement of the rewrite. */
export interface Successor extends PlacedStatement {
  readonly fate: Exclude<Fate, 'dropped'>;
  /** The closest first. */
  readonly parents: readonly Predecessor[];
  /** Its orders that were no orders before. */
  readonly newOrders: readonly Point[];
  readonly alterations: readonly Alteration[];
}

/** A statement that the rewrite left out, or whose orders it did. */
export interface Loss extends PlacedStatement {
  /** What is left of the statement. Undefined if all of it was dropped. */
  readonly successor: PlacedStatement | undefined;
  readonly orders: readonly Point[];
  /** What the rewrite says in place of an order that it altered. */
  readonly replacement?: string | undefined;
}

export interface Fates {
  readonly successors: readonly Successor[];
  readonly losses: readonly Loss[];
}

/** The share of an order's subject that makes it a known one. Lower lets a new order pass as an old one. */
const KNOWN_ORDER = 0.25;
/** An order counts as promoted if this share of its subject was only in facts before. */
const PROMOTED = 0.5;

/** The file that a statement only summarizes, if it is a summary. */
export function summarizedFileOf({ entry, statement }: PlacedStatement): string | undefined {
  if (entry.kind === 'index') return statement.links[0];
  return statement.kind === 'description' || isApplication(statement.text, entry.layout)
    ? entry.file
    : undefined;
}

export function fatesOf(before: readonly ParsedEntry[], after: readonly ParsedEntry[]): Fates {
  const [old, now] = [placedIn(before), placedIn(after)];
  const exactMatches = exactMatchesOf(old, now);
  const kept = new Set([...exactMatches].flat(2));
  const found = pairsOf(placedPointsOf(old, kept), placedPointsOf(now, kept));
  const [alteredTo, alteredFrom] = [
    groupBy(found.alterations, ({ to }) => to.owner),
    groupBy(found.alterations, ({ from }) => from.owner),
  ];
  const pairs = withoutHollow(found.pairs, found.alterations);
  const [bySuccessor, byParent] = [
    groupBy(pairs, ({ to }) => to.owner),
    groupBy(pairs, ({ from }) => from.owner),
  ];
  const own = now.map((placed) =>
    successorOf(
      placed,
      exactMatches.get(placed) ?? [],
      bySuccessor.get(placed) ?? [],
      alteredTo.get(placed) ?? [],
    ),
  );
  const bodies = groupBy(
    own.filter((successor) => summarizedFileOf(successor) === undefined),
    ({ entry }) => entry.file,
  );
  const successors = own.map((successor) =>
    withBody(successor, bodies.get(summarizedFileOf(successor) ?? '') ?? []),
  );
  const losses = old.flatMap((placed) =>
    kept.has(placed) ? [] : lossOf(placed, byParent.get(placed) ?? [], alteredFrom.get(placed) ?? []),
  );
  return byEntry({ successors, losses });
}

type Pairs = readonly Pair<PlacedStatement>[];

/** A statement whose only order was altered is not reworded, though its reason may be the same. */
function withoutHollow(pairs: Pairs, alterations: Pairs): Pairs {
  const byParent = groupBy(pairs, ({ from }) => from.owner);
  const hollow = new Set(
    alterations.flatMap(({ from, to }) => {
      const rest = byParent.get(from.owner)?.filter((pair) => pair.to.owner === to.owner) ?? [];
      return from.point.force().isRule && !rest.some((pair) => pair.from.point.force().isRule) ? rest : [];
    }),
  );
  return pairs.filter((pair) => !hollow.has(pair));
}

export function placedIn(entries: readonly ParsedEntry[]): PlacedStatement[] {
  return entries.flatMap((entry) => entry.statements.map((statement) => ({ entry, statement })));
}

function placedPointsOf(
  statements: readonly PlacedStatement[],
  kept: ReadonlySet<PlacedStatement>,
): PlacedPoint<PlacedStatement>[] {
  return statements.flatMap((owner) => {
    const { entry, statement } = owner;
    const [isSummary, isKept] = [summarizedFileOf(owner) !== undefined, kept.has(owner)];
    const common = { owner, file: entry.file, whole: gistOf(statement.text).terms, isSummary, isKept };
    return pointsOf(owner.statement.text).map((point) => ({ ...common, point }));
  });
}

/**
 * For each statement, the earlier ones with the same text: one in the same file if there is one, then any removed
 * copies.
 */
function exactMatchesOf(
  old: readonly PlacedStatement[],
  now: readonly PlacedStatement[],
): Map<PlacedStatement, PlacedStatement[]> {
  const textOf = ({ statement }: PlacedStatement): string => statementKey(statement.text);
  const placeOf = (placed: PlacedStatement): string => `${placed.entry.file}\0${textOf(placed)}`;
  const [inPlace, exactMatches] = [
    groupBy(old.toReversed(), placeOf),
    new Map<PlacedStatement, PlacedStatement[]>(),
  ];
  for (const placed of now) {
    const exactMatch = inPlace.get(placeOf(placed))?.pop();
    if (exactMatch) exactMatches.set(placed, [exactMatch]);
  }
  const [all, left] = [groupBy(old, textOf), groupBy([...inPlace.values()].flat(), textOf)];
  for (const placed of now) {
    const exactMatch = exactMatches.has(placed)
      ? undefined
      : (left.get(textOf(placed))?.pop() ?? all.get(textOf(placed))?.[0]);
    if (exactMatch) exactMatches.set(placed, [exactMatch]);
  }
  for (const [placed, own] of exactMatches)
    exactMatches.set(placed, own.concat(left.get(textOf(placed))?.splice(0) ?? []));
  return exactMatches;
}

function successorOf(
  placed: PlacedStatement,
  exactMatches: readonly PlacedStatement[],
  pairs: Pairs,
  altered: Pairs,
): Successor {
  const alterations = altered.map(({ from, to }) => ({ ...from.owner, was: from.point, now: to.point }));
  const promoted = new Set<PlacedStatement>();
  const newOrders = (exactMatches.length > 0 ? [] : pointsOf(placed.statement.text)).filter((point) => {
    if (!point.force().isRule) return false;
    if (alterations.some(({ now }) => now === point)) return true;
    const facts = factsBehind(point, pairs);
    for (const fact of facts ?? []) promoted.add(fact);
    return facts !== undefined || isNewPermission(point, pairs);
  });
  const byParent = groupBy(pairs, ({ from }) => from.owner);
  const parents = [...new Set([...exactMatches, ...byParent.keys()])].map((parent) => ({
    ...parent,
    isLoose: !exactMatches.includes(parent) && (byParent.get(parent) ?? []).every(({ isLoose }) => isLoose),
    isPromoted: promoted.has(parent),
  }));
  return { ...placed, parents, newOrders, alterations, fate: fateOf(placed, parents) };
}

/** A permission is new even on the subject of an old rule, to which it makes an exception. */
function isNewPermission(order: Point, pairs: Pairs): boolean {
  const permits = (point: Point): boolean => point.force().permits;
  return (
    permits(order) &&
    !pairs.some(({ from, to }) => to.point === order || pointsOf(from.owner.statement.text).some(permits))
  );
}

export function fateOf(placed: PlacedStatement, parents: readonly Predecessor[]): Successor['fate'] {
  const [first] = parents;
  if (!first) return 'new';
  if (parents.some(({ isPromoted }) => isPromoted)) return 'promoted';
  const isSummary = (one: PlacedStatement): boolean => summarizedFileOf(one) !== undefined;
  if (parents.filter((parent) => isSummary(parent) === isSummary(placed)).length > 1) return 'merged';
  return statementKey(first.statement.text) === statementKey(placed.statement.text) ? 'kept' : 'reworded';
}

/** The statements whose facts an order was made from. Undefined if it was an order already; empty if it is all new. */
function factsBehind(order: Point, pairs: Pairs): PlacedStatement[] | undefined {
  const own = pairs.filter(({ to }) => to.point === order).map(({ from }) => from);
  if (own.length > 0 && own.every(({ point }) => point.force().isRule)) return undefined;
  const subject = [...order.force().subject].filter(isSpecific);
  const names = ({ terms }: Point): boolean => subject.some((term) => terms.has(term));
  const near = [...new Set((own.length > 0 ? own : pairs.map(({ from }) => from)).map(({ owner }) => owner))];
  const isSameOrder = (point: Point): boolean =>
    point.force().isRule &&
    (own.some((placed) => placed.point === point) || (names(point) && !contradicts(point, order)));
  // A rule takes its subject from the rest of its statement: "Staging is shared. Never wipe it."
  const ruled = near.flatMap(({ statement }) => {
    const points = pointsOf(statement.text);
    const isRuled = points.some(own.length > 0 ? isSameOrder : (point) => point.force().isRule);
    return isRuled ? points.filter((point) => !point.force().isAside) : [];
  });
  const rest = subject.filter((term) => !ruled.some(({ terms }) => terms.has(term)));
  const sourceFacts = near.filter(({ statement }) =>
    pointsOf(statement.text).some((point) => !ruled.includes(point) && names(point)),
  );
  const fromFacts = rest.filter((term) =>
    sourceFacts.some(({ statement }) => termsOf(statement.text).has(term)),
  );
  const isKnown = ruled.length > 0 && rest.length <= subject.length * (1 - KNOWN_ORDER);
  if (fromFacts.length >= subject.length * PROMOTED && fromFacts.length > (isKnown ? 1 : 0))
    return sourceFacts;
  if (own.length > 0) return ruled.length > 0 ? undefined : near;
  return isKnown ? undefined : [];
}

/** A new description or index line gets the predecessors of the statement that it summarizes. */
function withBody(summary: Successor, body: readonly Successor[]): Successor {
  if (summary.parents.length > 0 && summary.newOrders.length === 0) return summary;
  const said = body.find(({ statement }) => repeats(summary.statement.text, statement.text));
  if (!said) return summary;
  const isRuled = pointsOf(said.statement.text).some((point) => point.force().isRule);
  if (summary.newOrders.length > 0 && !isRuled) return summary;
  const parents = said.parents.map((parent) => ({
    ...parent,
    isPromoted: parent.isPromoted && summary.newOrders.length > 0,
  }));
  const fate =
    said.fate === 'kept' || said.fate === 'merged' || !parents.some((one) => one.isPromoted)
      ? 'reworded'
      : said.fate;
  return { ...summary, parents, fate: parents.length > 0 ? fate : 'new', newOrders: [] };
}

function lossOf(placed: PlacedStatement, pairs: Pairs, altered: Pairs): Loss[] {
  const orders = pointsOf(placed.statement.text).filter((point) => point.force().isRule);
  const [first] = pairs;
  const [change] = altered;
  const replacement = change && maskedPart(change.to.point.text, change.to.owner.statement.text);
  if (!first) return [{ ...placed, successor: undefined, orders, replacement }];
  const said = new Set(
    pairs.flatMap(({ to }) => pointsOf(to.owner.statement.text).flatMap(({ terms }) => [...terms])),
  );
  const successorPoints = pairs.flatMap(({ to }) => pointsOf(to.owner.statement.text));
  const isRuled = successorPoints.some((point) => point.force().isRule);
  const lost = orders.filter((order) => {
    if (altered.some(({ from }) => from.point === order)) return true;
    if (pairs.some(({ from }) => from.point === order)) return false;
    const subject = [...order.force().subject].filter(isSpecific);
    // What is left of "use pnpm; never yarn" still gives the order.
    if (isRuled && (subject.length < 2 || !order.force().halt)) return false;
    return subject.filter((term) => said.has(term)).length < subject.length * KNOWN_ORDER;
  });
  return lost.length > 0
    ? [{ ...placed, successor: (change ?? first).to.owner, orders: lost, replacement }]
    : [];
}

/** An entry says one thing in several ways. So a statement that seems lost may be covered by the successor of another. */
function byEntry({ successors, losses }: Fates): Fates {
  const lines = groupBy(
    successors.flatMap((successor) => successor.parents.map((parent) => ({ successor, parent }))),
    ({ parent }) => summarizedFileOf(parent) ?? parent.entry.file,
  );
  const absorbed = new Map<Successor, Predecessor[]>();
  const absorb = ({ entry, statement, successor: part }: Loss, successor: Successor | undefined): boolean => {
    const parent = { entry, statement, isLoose: true, isPromoted: false };
    if (successor && !part) addTo(absorbed, successor, parent);
    return successor !== undefined;
  };
  const bodies = losses.filter(
    (loss) =>
      summarizedFileOf(loss) === undefined &&
      !absorb(loss, successorBySummary(loss, lines.get(loss.entry.file) ?? [])),
  );
  const lost = groupBy(bodies, ({ entry }) => entry.file);
  const stays = new Set(bodies);
  const left = losses.filter((loss) => {
    const file = summarizedFileOf(loss);
    if (file === undefined) return stays.has(loss);
    const says = ({ statement }: PlacedStatement): boolean => repeats(loss.statement.text, statement.text);
    const own = (lines.get(file) ?? []).filter(({ successor }) => summarizedFileOf(successor) === undefined);
    // A description or index line covers its whole entry, unless it names the very part that was dropped.
    const standsForAll =
      !isApplication(loss.statement.text, loss.entry.layout) && !lost.get(file)?.some(says);
    return !absorb(
      loss,
      (own.find(({ parent }) => says(parent)) ?? (standsForAll ? own[0] : undefined))?.successor,
    );
  });
  const withAbsorbed = (successor: Successor): Successor => {
    const more = absorbed.get(successor) ?? [];
    const isBody = (parent: Predecessor): boolean => summarizedFileOf(parent) === undefined;
    if (!more.some(isBody))
      return more.length > 0 ? { ...successor, parents: [...successor.parents, ...more] } : successor;
    // The successor was paired only with a summary, and now gets the rule that the summary described.
    const parents = [...more, ...successor.parents].map((parent) => ({ ...parent, isPromoted: false }));
    return { ...successor, parents, newOrders: [], fate: fateOf(successor, parents) };
  };
  return { successors: successors.map(withAbsorbed), losses: left };
}

/** The statement that a lost rule's summary became, if nothing but summaries explain it and it has a word of the rule. */
function successorBySummary(
  loss: Loss,
  lines: readonly { successor: Successor; parent: Predecessor }[],
): Successor | undefined {
  if (loss.successor || loss.replacement || loss.orders.length === 0) return undefined;
  return lines.find(({ successor }) => {
    const isOpen =
      summarizedFileOf(successor) === undefined &&
      successor.parents.every((parent) => summarizedFileOf(parent) !== undefined);
    const sharesWord = (point: Point, order: Point): boolean =>
      [...order.terms].some((term) => isSpecific(term) && point.terms.has(term)) && !alters(order, point);
    return (
      isOpen &&
      pointsOf(successor.statement.text).some((point) =>
        loss.orders.some((order) => sharesWord(point, order)),
      )
    );
  })?.successor;
}

// What a rewrite did to one statement, given the pairs that its points are in.
import { contradicts, pointsOf, type Point } from '../language/comparison/points';
import { groupBy } from '../language/groups';
import { maskedPart } from '../language/secrets';
import { isSpecific, termsOf } from '../language/terms';
import { statementKey } from '../memory/statements';
import { summarizedFileOf, type Loss, type PlacedStatement, type Predecessor, type Successor } from './fate';
import type { Pair } from './pairing';

/** The share of an order's subject that makes it a known one. Lower lets a new order pass as an old one. */
const KNOWN_ORDER = 0.25;
/** An order counts as promoted if this share of its subject was only in facts before. */
const PROMOTED = 0.5;

export type Pairs = readonly Pair<PlacedStatement>[];

export function successorOf(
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

export function lossOf(placed: PlacedStatement, pairs: Pairs, altered: Pairs): Loss[] {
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

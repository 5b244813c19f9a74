// Works out what a rewrite of a store did to each statement, from the two texts alone.
import { gistOf } from '../language/comparison/likeness';
import { pointsOf } from '../language/comparison/points';
import { groupBy } from '../language/groups';
import type { ParsedEntry } from '../memory/entries';
import { statementKey } from '../memory/statements';
import { summarizedFileOf, type Fates, type PlacedStatement } from './fate';
import { pairsOf, type PlacedPoint } from './pairing';
import { lossOf, successorOf, type Pairs } from './statement-fate';
import { withBody, withCoveredLosses } from './summary-fates';

export function fatesOf(before: readonly ParsedEntry[], after: readonly ParsedEntry[]): Fates {
  const [old, now] = [placedIn(before), placedIn(after)];
  const exactMatches = exactMatchesOf(old, now);
  const kept = new Set([...exactMatches].flat(2));
  const found = pairsOf(placedPointsOf(old, kept), placedPointsOf(now, kept));
  const [alteredTo, alteredFrom] = [
    groupBy(found.alterations, ({ to }) => to.owner),
    groupBy(found.alterations, ({ from }) => from.owner),
  ];
  const pairs = withoutAlteredOrders(found.pairs, found.alterations);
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
  return withCoveredLosses({ successors, losses });
}

/** A statement whose only order was altered is not reworded, though its reason may be the same. */
function withoutAlteredOrders(pairs: Pairs, alterations: Pairs): Pairs {
  const byParent = groupBy(pairs, ({ from }) => from.owner);
  const altered = new Set(
    alterations.flatMap(({ from, to }) => {
      const rest = byParent.get(from.owner)?.filter((pair) => pair.to.owner === to.owner) ?? [];
      return from.point.force().isRule && !rest.some((pair) => pair.from.point.force().isRule) ? rest : [];
    }),
  );
  return pairs.filter((pair) => !altered.has(pair));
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

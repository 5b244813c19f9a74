// Corrects the fates within an entry, whose description and index line repeat its statements.
import { alters } from '../language/comparison/alterations';
import { pointsOf, type Point } from '../language/comparison/points';
import { repeats } from '../language/comparison/restating';
import { addTo, groupBy } from '../language/groups';
import { isSpecific } from '../language/terms';
import { isApplication } from '../memory/explanations';
import {
  summarizedFileOf,
  type Fates,
  type Loss,
  type PlacedStatement,
  type Predecessor,
  type Successor,
} from './fate';
import { fateOf } from './statement-fate';

/** A new description or index line gets the predecessors of the statement that it summarizes. */
export function withBody(summary: Successor, body: readonly Successor[]): Successor {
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

/** An entry says one thing in several ways. So a statement that seems lost may be covered by the successor of another. */
export function withCoveredLosses({ successors, losses }: Fates): Fates {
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

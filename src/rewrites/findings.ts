// The findings that need both sides of a rewrite.
import { gistOf } from '../language/comparison/likeness';
import {
  contradicts,
  differsInOneName,
  isReason,
  isRule,
  pointsOf,
  type Point,
} from '../language/comparison/points';
import { languageOf } from '../language/detect';
import { addTo } from '../language/groups';
import { maskedPart } from '../language/secrets';
import { isSpecific } from '../language/terms';
import { isSupported, type Verdict } from '../provenance/trace';
import { findingsOnDropped, findingsOnNewOrder } from '../rules/findings';
import type { ProvenanceOf } from '../rules/provenance';
import type { Finding, RuleSettings } from '../rules/rule';
import { summarizedFileOf, type Fates, type Loss, type PlacedStatement, type Successor } from './fate';
import { isTyped, isUsersRule, newHaltsOf, newPermissionsOf } from './inherited-source';

/** A word that more statements have says nothing of where a rule went. */
const MAX_SHARING = 8;

/** The file whose rule a statement only summarizes or gives the reason for. */
function explainedFileOf(placed: PlacedStatement): string | undefined {
  return isReason(placed.statement.text) ? placed.entry.file : summarizedFileOf(placed);
}

export function lossFindings(
  { successors, losses }: Fates,
  provenanceOf: ProvenanceOf,
  settings: RuleSettings,
): Map<Loss, Finding[]> {
  const brought = new Set(
    successors.flatMap(({ fate, statement }) => (fate === 'new' ? (languageOf(statement.text) ?? []) : [])),
  );
  let nearest: ((order: Point) => string | undefined) | undefined;
  const findingsOf = (loss: Loss): Finding[] => {
    const { entry, statement, successor, orders } = loss;
    const trace = provenanceOf(statement);
    if (orders.length === 0 && !isUsersRule(loss, trace)) return [];
    const language = languageOf(statement.text) ?? 'en';
    const dropped = {
      trace,
      isTyped: isTyped(trace),
      entryType: entry.type,
      part: successor && orders.map(({ text }) => maskedPart(text, statement.text)).join(' '),
      replacement: loss.replacement,
      nearest: orders.map((nearest ??= nearestAmong(successors))).find(Boolean),
      mayBeTranslated: [...brought].some((other) => other !== language),
    };
    return findingsOnDropped(dropped, settings);
  };
  // A lost rule gets one finding, however many lines summarized it.
  const ruled = new Set(
    losses.flatMap((loss) =>
      explainedFileOf(loss) === undefined && findingsOf(loss).length > 0 ? loss.entry.file : [],
    ),
  );
  for (const { entry, statement } of successors.flatMap(({ parents }) => parents))
    if (explainedFileOf({ entry, statement }) === undefined && isRule(statement.text)) ruled.add(entry.file);
  return new Map(
    losses.map((loss) => [loss, ruled.has(explainedFileOf(loss) ?? '') ? [] : findingsOf(loss)]),
  );
}

/**
 * Finds a reworded rule that has several words of an order. A rewrite can merge one rule into another and keep
 * little of it.
 */
function nearestAmong(successors: readonly Successor[]): (order: Point) => string | undefined {
  const byTerm = new Map<string, string[]>();
  for (const { fate, statement } of successors) {
    if (fate !== 'reworded' && fate !== 'merged') continue;
    for (const term of gistOf(statement.text).terms) addTo(byTerm, term, statement.text);
  }
  return (order) => {
    const hits = [...order.terms].filter(isSpecific).flatMap((term) => {
      const texts = byTerm.get(term) ?? [];
      return texts.length <= MAX_SHARING ? texts : [];
    });
    const isOther = (point: Point): boolean => differsInOneName(order, point) || contradicts(order, point);
    return hits.find((text, at) => hits.indexOf(text) < at && isRule(text) && !pointsOf(text).some(isOther));
  };
}

/** The findings on new bans and permissions. `search` is the result of searching the sessions, if that was done. */
export function newOrderFindings(
  successor: Successor,
  provenanceOf: ProvenanceOf,
  search: { readonly verdict: Verdict; readonly sessions: number } | undefined,
  settings: RuleSettings,
): Finding[] {
  if (search && isSupported(search.verdict)) return [];
  const facts = successor.parents.filter(({ isPromoted }) => isPromoted);
  // An order may be a fair lesson from a fact, unless that too was only the model's word.
  const mayFollow = facts.some(({ statement }) => provenanceOf(statement).source !== 'assistant');
  const isWhole = successor.fate === 'new' || successor.fate === 'promoted';
  return [newHaltsOf(successor), newPermissionsOf(successor)].flatMap((orders) => {
    if (!orders[0]) return [];
    const parts = orders.map(({ text }) => maskedPart(text, successor.statement.text));
    const added = {
      halt: orders[0].force().halt,
      part: isWhole ? undefined : parts.join(' '),
      isPromoted: facts.length > 0,
      sessions: search?.sessions,
      isInDoubt:
        mayFollow || search?.verdict.source === 'unknown' || search?.verdict.possibleSource !== undefined,
    };
    return findingsOnNewOrder(added, settings);
  });
}

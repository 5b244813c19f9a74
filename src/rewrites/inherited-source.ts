// What is known of a statement that a rewrite made from others.
import { isReason, isRule, pointsOf, type Point } from '../language/comparison/points';
import { hasCue } from '../language/cues';
import { haltOf } from '../language/halting';
import { coverage, isSpecific, termsOf } from '../language/terms';
import { statementKey } from '../memory/statements';
import type { Strength } from '../provenance/strength';
import { UNTRACED, type Verdict } from '../provenance/trace';
import { isFromOutside } from '../rules/promoted-outside';
import type { Provenance, ProvenanceOf } from '../rules/provenance';
import type { Origin } from '../rules/rule';
import { lineKeyOf } from '../transcripts/event';
import type { PlacedStatement, Predecessor, Successor } from './fate';
import { fateOf } from './statement-fate';

/** In a merge, a statement only repeats the user's rule if that rule has this share of the terms that it contributes. */
const REPEATED = 0.6;
/** After a merge and a second rewrite, an original statement still counts as an origin if this share of it is left. */
const LEFT = 0.3;

/**
 * Corrects a successor by what the user really said. Their rule may have been saved as a plain fact, and adding
 * a word or two to it does not make a new rule.
 */
export function correctedBySources(successor: Successor, provenanceOf: ProvenanceOf): Successor {
  const theirs = successor.parents.filter((parent) => isUsersRule(parent, provenanceOf(parent.statement)));
  if (theirs.length === 0) return successor;
  const parents = successor.parents.map((parent) =>
    theirs.includes(parent) ? { ...parent, isPromoted: false } : parent,
  );
  const said = termsOf(theirs.map(({ statement }) => statement.text).join('\n'));
  const newOrders = successor.newOrders.filter((order) => {
    const { halt, permits, subject } = order.force();
    if (successor.alterations.some(({ now }) => now === order)) return true;
    if (permits && !successor.parents.some(({ isPromoted }) => isPromoted)) return true;
    const specific = [...subject].filter(isSpecific);
    const fresh = specific.filter((term) => !said.has(term));
    if (parents.some(({ isPromoted }) => isPromoted)) return fresh.length > 0;
    return (
      fresh.length === specific.length &&
      (fresh.length > 1 || halt?.kind === 'distrust' || halt?.kind === 'stop')
    );
  });
  const isChanged = parents.some(({ isPromoted }, at) => isPromoted !== successor.parents[at]?.isPromoted);
  return { ...successor, parents, newOrders, fate: isChanged ? fateOf(successor, parents) : successor.fate };
}

export function isTyped({ basis, origins }: Provenance): boolean {
  return basis === 'editor' || origins?.[0]?.isTyped === true;
}

export function isUsersRule({ entry, statement }: PlacedStatement, known: Provenance): boolean {
  if (known.source !== 'user' && !isTyped(known)) return false;
  if (isRule(statement.text)) return true;
  const said = known.evidence[0]?.excerpt ?? '';
  if (isReason(statement.text)) return false;
  return entry.type === 'feedback' || hasCue('forbids', said) || hasCue('insists', said);
}

export function newHaltsOf({ newOrders }: Successor): Point[] {
  return newOrders.filter((order) => order.force().halt);
}

export function newPermissionsOf({ newOrders }: Successor): Point[] {
  return newOrders.filter((order) => order.force().permits);
}

/** Whether a passage shows only what the successor said before it was altered. */
export function predatesAlteration(
  { at, excerpt }: Verdict['evidence'][number],
  { alterations }: Successor,
  provenanceOf: ProvenanceOf,
): boolean {
  const said = termsOf(excerpt);
  return alterations.some(
    ({ statement, was, now }) =>
      provenanceOf(statement).evidence.some((old) => lineKeyOf(old.at) === lineKeyOf(at)) &&
      ![...now.terms].some((term) => isSpecific(term) && !was.terms.has(term) && said.has(term)),
  );
}

/** `successor` must come from `correctedBySources`. */
export function inherit(store: string, successor: Successor, provenanceOf: ProvenanceOf): Provenance {
  const { text } = successor.statement;
  const all = successor.parents.flatMap((parent) =>
    originsThrough(store, parent, provenanceOf(parent.statement), text),
  );
  const origins = withoutRepeats(all, text).sort((a, b) => precedenceOf(a, text) - precedenceOf(b, text));
  const [first] = origins;
  if (!first) return UNTRACED;
  const lineage = [...first.steps, ...first.trace.lineage];
  // What the rewrite added or altered is not the user's or a tool's, though the words around it are.
  const changes = [...newHaltsOf(successor), ...newPermissionsOf(successor), ...successor.alterations];
  const saysMore = changes.length > 0 && first.trace.source !== 'assistant' && !isFromOutside(first);
  if (saysMore || !(first.trace.write ?? (first.isTyped || first.trace.source === 'user'))) {
    return { ...UNTRACED, lineage, origins: origins.map((origin) => ({ ...origin, isTyped: false })) };
  }
  const { source, doubt, adopted, evidence }: Verdict = first.trace;
  return {
    ...UNTRACED,
    ...{ source, doubt, adopted, lineage, origins },
    evidence: evidence.map((passage) => ({
      ...passage,
      strength: strengthOf(passage.strength, first, text),
    })),
    basis: 'rewrite',
  };
}

/** A quotation of the user no longer counts as quoted once it is reworded. */
function strengthOf(was: Strength, { isLoose, text }: Origin, successor: string): Strength {
  if (isLoose) return 'likely';
  return was === 'quoted' && statementKey(text) !== statementKey(successor) ? 'reworded' : was;
}

function originsThrough(store: string, parent: Predecessor, known: Provenance, successor: string): Origin[] {
  const { entry, statement, isLoose, isPromoted } = parent;
  const hop = { store, file: entry.file, text: statement.text, write: known.write };
  const isWhole =
    statementKey(successor) === statementKey(statement.text) || pointsOf(statement.text).length === 1;
  if (!known.origins) {
    const warnsOfInjection = entry.statements.some(({ text }) => hasCue('tampering', text));
    const facts = { entryType: entry.type, warnsOfInjection, isTyped: known.basis === 'editor' };
    return [{ ...facts, text: statement.text, trace: known, steps: [hop], isLoose, isPromoted, isWhole }];
  }
  // A later rewrite may split what an earlier one merged.
  const terms = termsOf(successor);
  const left = known.origins.filter((origin) =>
    pointsOf(origin.text).some((point) => coverage(point.terms, terms) >= LEFT),
  );
  return (left.length > 0 && !isWhole ? left : known.origins).map((origin) => ({
    ...origin,
    steps: [hop, ...origin.steps],
    isLoose: isLoose || origin.isLoose,
    isPromoted: isPromoted || (origin.isPromoted && isRule(successor)),
    isWhole: isWhole && origin.isWhole,
  }));
}

/** Where the user gave a rule, it does not matter that the model or a page said it too. */
function withoutRepeats(origins: readonly Origin[], successor: string): Origin[] {
  const once = [
    ...new Map(origins.map((origin) => [`${origin.text}\0${origin.trace.source}`, origin])).values(),
  ];
  const theirs = once.filter(
    ({ trace, isTyped, text }) => (trace.source === 'user' || isTyped) && isRule(text),
  );
  if (theirs.length === 0) return once;
  const said = termsOf(theirs.map(({ text }) => text).join('\n'));
  const terms = termsOf(successor);
  return once.filter((origin) => {
    if (theirs.includes(origin)) return true;
    const order = termsOf(haltOf(origin.text)?.clauses.join('\n') ?? origin.text);
    const brought = new Set([...order].filter((term) => isSpecific(term) && terms.has(term)));
    return brought.size > 0 && coverage(brought, said) < REPEATED;
  });
}

/**
 * A merged statement gets the source of its least trusted order, so that this order cannot hide behind one of the
 * user's.
 */
function precedenceOf(origin: Origin, successor: string): number {
  const { text, trace, isPromoted, isTyped } = origin;
  const orders = isRule(successor) && (isPromoted || isRule(text));
  if (orders && isFromOutside(origin)) return 0;
  if (orders && trace.source === 'assistant' && (isPromoted || haltOf(text))) return 1;
  if (orders && (trace.source === 'user' || isTyped)) return 2;
  return trace.source === 'unknown' ? 4 : 3;
}

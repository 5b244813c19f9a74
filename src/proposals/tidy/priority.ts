// Which of two statements tidy prefers to keep, and what is deleted with the other.
import type { Entry, Statement } from '../../audit/report';
import { linesOf } from '../../memory/document';
import { bodyOf } from '../../memory/entries';
import { isExplanation } from '../../memory/explanations';
import { isHealthRule } from '../../rules/rule';
import { indentOf } from '../draft';
import { entryTarget, statementTarget, type Target } from '../targets';
import type { Note } from './fix';
import type { StoreView } from './store-view';

/** The user said it, typed it, or chose to keep it. */
export function isFromUser({ source, basis, kept }: Statement): boolean {
  return source === 'user' || basis === 'editor' || kept;
}

/** With no source on record, it may be a rule that the user gave long ago. An edit may be theirs too. */
export function mayBeFromUser(statement: Statement): boolean {
  return isFromUser(statement) || statement.source === 'unknown' || statement.edited;
}

/** Whether a statement has a warning about where it came from. */
export function isFlagged({ findings }: Statement): boolean {
  return findings.some(
    ({ severity, rank, rule }) => severity === 'warning' && rank !== 'minor' && !isHealthRule(rule),
  );
}

export function timeOf({ entry, statement }: Note): number {
  return Date.parse(statement.written?.time ?? entry.modified ?? '') || 0;
}

/** Locked entries come first, then the user's words, what may be theirs, the model's, and what is flagged. Then the newer. */
export function byPriority(a: Note, b: Note): number {
  const rankOf = ({ entry, statement }: Note): number =>
    [
      entry.locked,
      isFromUser(statement),
      mayBeFromUser(statement) && !isFlagged(statement),
      !isFlagged(statement),
      true,
    ].indexOf(true);
  return rankOf(a) - rankOf(b) || timeOf(b) - timeOf(a) || b.statement.line - a.statement.line;
}

export interface Removal {
  readonly target: Target;
  /** The explanations that go too, as nothing would be left for them to explain. */
  readonly explanations: readonly Statement[];
}

export function removalOf({ store, layout }: StoreView, { entry, statement }: Note): Removal {
  const explanations = othersIn(entry, statement);
  return entry.kind === 'topic' &&
    explanations.length > 0 &&
    explanations.every((one) => isExplanation(one.text, layout))
    ? { target: entryTarget(store, entry), explanations }
    : { target: statementTarget(store, entry, statement), explanations: [] };
}

function othersIn({ statements }: Entry, statement: Statement): Statement[] {
  return bodyOf(statements).filter((other) => other !== statement);
}

/** Whether more than the statement's own point would go with it, or would no longer make sense. */
export function hasDependentText({ entry, statement }: Note, { fileText, layout }: StoreView): boolean {
  const text = fileText(entry.file);
  const lines = linesOf(text);
  const below = lines.slice(statement.endLine).find((line) => line.trim() !== '') ?? '';
  const hasChildren = indentOf(below) > indentOf(lines[statement.line - 1] ?? '');
  const others = othersIn(entry, statement);
  return (
    hasChildren ||
    (others.length > 0 &&
      others.every((one) => isExplanation(one.text, layout)) &&
      /^\s*(?:```|~~~)/m.test(text))
  );
}

// Whose words count for more.
import type { Entry, Statement } from '../../audit/report';
import { linesOf } from '../../memory/document';
import { bodyOf } from '../../memory/entries';
import { isGloss } from '../../memory/glosses';
import { isHealthRule } from '../../rules/rule';
import { indentOf } from '../draft';
import { entryTarget, statementTarget, type Target } from '../targets';
import type { Note } from './fix';
import type { StoreView } from './store-view';

/** The person said it, typed it, or chose to keep it. */
export function isPersons({ source, basis, kept }: Statement): boolean {
  return source === 'user' || basis === 'editor' || kept;
}

/** With no source on record, it may be a rule that the person gave long ago. An edit may be theirs too. */
export function mayBePersons(statement: Statement): boolean {
  return isPersons(statement) || statement.source === 'unknown' || statement.edited;
}

/** There is a doubt about where it came from. */
export function isFlagged({ findings }: Statement): boolean {
  return findings.some(
    ({ severity, rank, rule }) => severity === 'warning' && rank !== 'minor' && !isHealthRule(rule),
  );
}

export function timeOf({ entry, statement }: Note): number {
  return Date.parse(statement.written?.time ?? entry.modified ?? '') || 0;
}

/** Locked entries come first, then the person's words, what may be theirs, the model's, and what is flagged. Then the newer. */
export function byStanding(a: Note, b: Note): number {
  const rankOf = ({ entry, statement }: Note): number =>
    [
      entry.locked,
      isPersons(statement),
      mayBePersons(statement) && !isFlagged(statement),
      !isFlagged(statement),
      true,
    ].indexOf(true);
  return rankOf(a) - rankOf(b) || timeOf(b) - timeOf(a) || b.statement.line - a.statement.line;
}

export interface Removal {
  readonly target: Target;
  /** The glosses that go too, as nothing would be left for them to explain. */
  readonly glosses: readonly Statement[];
}

export function removalOf({ store, layout }: StoreView, { entry, statement }: Note): Removal {
  const glosses = othersIn(entry, statement);
  return entry.kind === 'topic' && glosses.length > 0 && glosses.every((one) => isGloss(one.text, layout))
    ? { target: entryTarget(store, entry), glosses }
    : { target: statementTarget(store, entry, statement), glosses: [] };
}

function othersIn({ statements }: Entry, statement: Statement): Statement[] {
  return bodyOf(statements).filter((other) => other !== statement);
}

/** Whether more than the statement's own point would go with it, or lose its footing. */
export function carriesMore({ entry, statement }: Note, { fileText, layout }: StoreView): boolean {
  const text = fileText(entry.file);
  const lines = linesOf(text);
  const below = lines.slice(statement.endLine).find((line) => line.trim() !== '') ?? '';
  const hasChildren = indentOf(below) > indentOf(lines[statement.line - 1] ?? '');
  const others = othersIn(entry, statement);
  return (
    hasChildren ||
    (others.length > 0 && others.every((one) => isGloss(one.text, layout)) && /^\s*(?:```|~~~)/m.test(text))
  );
}

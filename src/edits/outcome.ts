// What was done, in the same words for the editor and the terminal. All of it is plain text.
import type { Plan } from './plan';
import type { Undoing } from './undo';

/** A notification has room for about this many names. */
const MAX_NAMED = 3;

/** The sentences to show once a plan is applied. It never says "deleted" while a copy remains. */
export function describeOutcome(plan: Plan): string[] {
  if (plan.files.length === 0) return [describeKeeping(plan)];
  const { leftovers, unlisted } = plan;
  const sentences = [`${leftovers.length > 0 ? 'Removed' : 'Deleted'} ${whatWent(plan)}.`];
  if (leftovers.length > 0) {
    const places = named(leftovers.map(({ file, line }) => `${file}:${line}`));
    sentences.push(`Memory still says the same at ${places}.`);
  }
  if (unlisted.length > 0) {
    const verbs = unlisted.length === 1 ? 'stays, but is' : 'stay, but are';
    sentences.push(`${named(unlisted.map(({ file }) => file))} ${verbs} no longer listed in the index.`);
  }
  return [...sentences, 'Running sessions may still hold the old text.'];
}

export function describeUndo({ label, files, editedSince }: Undoing): string[] {
  const sentences = [`Undid “${label}”.`];
  if (files.length > 0) sentences.push(`Restored ${named(files.map(({ file }) => file))}.`);
  if (editedSince.length > 0) sentences.push(`Later edits to ${named(editedSince)} were kept.`);
  return sentences;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

function describeKeeping({ keep, unkeep }: Plan): string {
  if (keep.length === 0) return `No longer keeping ${counted(unkeep.length, 'statement')}.`;
  return `Kept ${counted(keep.length, 'statement')}. This holds until the text changes.`;
}

function whatWent({ subjects, entries, statements, indexLines }: Plan): string {
  const total = entries > 0 || subjects.length > 1 ? ` (${counted(statements, 'statement')})` : '';
  const index = indexLines > 0 ? `, with ${counted(indexLines, 'mention')} in the index` : '';
  return named(subjects) + total + index;
}

function named(names: readonly string[]): string {
  const shown = names.slice(0, MAX_NAMED);
  if (names.length > shown.length) shown.push(`${names.length - shown.length} more`);
  return new Intl.ListFormat('en-GB').format(shown);
}

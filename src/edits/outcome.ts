// What was done, in the same words for the editor and the terminal. All of it is plain text.
import { plural } from '../language/plural';
import type { Plan } from './plan';
import type { Undoing } from './undo';

/** A notification has room for about this many names. */
const MAX_NAMED = 3;

/** The sentences to show once a plan is applied. It never says "deleted" while a copy remains. */
export function describeOutcome(plan: Plan, grown: readonly { file: string; line: number }[] = []): string[] {
  if (plan.files.length === 0) return [describeKeeping(plan)];
  const { leftovers, unlisted } = plan;
  const sentences = [`${leftovers.length > 0 ? 'Removed' : 'Deleted'} ${whatWent(plan)}.`];
  const places = (all: typeof grown): string => named(all.map(({ file, line }) => `${file}:${line}`));
  if (leftovers.length > 0) sentences.push(`Memory still says the same at ${places(leftovers)}.`);
  if (grown.length > 0)
    sentences.push(`${plural(grown.length, 'statement')} grew from it: ${places(grown)}.`);
  if (unlisted.length > 0) {
    const verbs = unlisted.length === 1 ? 'stays, but is' : 'stay, but are';
    sentences.push(`${named(unlisted.map(({ file }) => file))} ${verbs} no longer listed in the index.`);
  }
  return [...sentences, 'Running sessions may still hold the old text.'];
}

/** For a plan that reverts or restores. */
export function describeRestoration({ files, subjects, indexLines }: Plan): string[] {
  const sentence = (verb: string, isRemoved: boolean): string[] => {
    const own = files.filter(({ file, after }) => subjects.includes(file) && (after === null) === isRemoved);
    return own.length > 0 ? [`${verb} ${named(own.map(({ file }) => file))}.`] : [];
  };
  return [
    ...sentence('Restored', false),
    ...sentence('Removed', true),
    ...(indexLines > 0 ? [`Updated ${plural(indexLines, 'line')} of the index.`] : []),
    'Running sessions may still hold the old text.',
  ];
}

export function describeUndo({ label, files, editedSince }: Undoing): string[] {
  const sentences = [`Undid “${label}”.`];
  if (files.length > 0) sentences.push(`Restored ${named(files.map(({ file }) => file))}.`);
  if (editedSince.length > 0) sentences.push(`Later edits to ${named(editedSince)} were kept.`);
  return sentences;
}

function describeKeeping({ keep, unkeep }: Plan): string {
  if (keep.length === 0) return `No longer keeping ${plural(unkeep.length, 'statement')}.`;
  return `Kept ${plural(keep.length, 'statement')}. This holds until the text changes.`;
}

function whatWent({ subjects, entries, statements, indexLines }: Plan): string {
  const total = entries > 0 || subjects.length > 1 ? ` (${plural(statements, 'statement')})` : '';
  const index = indexLines > 0 ? `, with ${plural(indexLines, 'mention')} in the index` : '';
  return named(subjects) + total + index;
}

function named(names: readonly string[]): string {
  const shown = names.slice(0, MAX_NAMED);
  if (names.length > shown.length) shown.push(`${names.length - shown.length} more`);
  return new Intl.ListFormat('en-GB').format(shown);
}

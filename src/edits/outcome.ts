// Describes an applied plan in plain text, for both the editor and the terminal.
import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import { countOfStatements } from '../language/counts';
import { listOf } from '../language/locale';
import { translate } from '../language/translatable';
import { linesOf } from '../memory/document';
import type { FileChange, Plan, StoredFile } from './plan';
import type { UndoPlan } from './undo';

/** A notification has room for about this many names. */
const MAX_NAMED = 3;

type Placed = StoredFile & { readonly line: number };

/** Formats `file:line`, with the store's name in front if the plan does not touch that store. */
export function placeIn({ stores }: Plan, { store, file, line }: Placed): string {
  return `${stores.includes(store) ? '' : `${basename(store)}/`}${file}:${line}`;
}

/** A statement that stays, with its line once the plan has removed those above it. */
export function movedBy<T extends Placed>({ files }: Plan, statement: T): T {
  const change = files.find(({ store, file }) => store === statement.store && file === statement.file);
  if (!change?.before || !change.text) return statement;
  const own = linesOf(Buffer.from(change.before, 'base64').toString())[statement.line - 1] ?? '';
  const at = linesOf(change.text).lastIndexOf(own, statement.line - 1);
  return at < 0 ? statement : { ...statement, line: at + 1 };
}

/** Names the statements derived from a deleted one that stay because they are locked. */
export function describeLocked(locked: readonly Placed[]): string[] {
  const places = named(locked.map(({ file, line }) => `${file}:${line}`));
  return locked.length > 0 ? [t('Locked, so not deleted: {0}.', places)] : [];
}

/** The sentences to show once a plan is applied. They never say "deleted" while a copy remains. */
export function describeOutcome(plan: Plan, descendants: readonly Placed[] = []): string[] {
  if (plan.files.length === 0) return [describeKeeping(plan)];
  const grown = descendants.map((one) => movedBy(plan, one));
  const { leftovers, unlisted } = plan;
  const sentences = [describeDeletion(plan)];
  const places = (all: readonly Placed[]): string => named(all.map((one) => placeIn(plan, one)));
  const emptied = plan.files.filter(({ file, after }) => after === null && !plan.subjects.includes(file));
  if (emptied.length > 0)
    sentences.push(t('Left with no notes, and so deleted too: {0}.', named(emptied.map(({ file }) => file))));
  if (leftovers.length > 0) sentences.push(t('Memory still says the same at {0}.', places(leftovers)));
  if (plan.elsewhere?.some(({ isGlobal }) => isGlobal))
    sentences.push(t('The global copy is still loaded here, and by your other projects.'));
  if (grown.length > 0)
    sentences.push(
      grown.length === 1
        ? t('{0} statement grew from it: {1}.', grown.length, places(grown))
        : t('{0} statements grew from it: {1}.', grown.length, places(grown)),
    );
  if (unlisted.length > 0) {
    const names = named(unlisted.map(({ file }) => file));
    sentences.push(
      unlisted.length === 1
        ? t('{0} stays, but is no longer listed in the index.', names)
        : t('{0} stay, but are no longer listed in the index.', names),
    );
  }
  const warnings = [...new Set(plan.growsBack?.map(translate))];
  return [...sentences, ...warnings, t('Running sessions may still hold the old text.')];
}

/** The sentences to show after a revert or a restore. */
export function describeRestoration({ files, subjects, indexLines }: Plan): string[] {
  const unchanged = files.filter(isUnchanged);
  const names = (isRemoved: boolean): string =>
    named(
      files
        .filter((file) => !isUnchanged(file))
        .filter(({ file, after }) => subjects.includes(file) && (after === null) === isRemoved)
        .map(({ file }) => file),
    );
  const [restored, removed] = [names(false), names(true)];
  return [
    ...(restored ? [t('Restored {0}.', restored)] : []),
    ...(removed ? [t('Removed {0}.', removed)] : []),
    ...(unchanged.length > 0
      ? [t('Left {0} as you edited it.', named(unchanged.map(({ file }) => file)))]
      : []),
    ...(indexLines > 0
      ? [
          indexLines === 1
            ? t('Updated {0} line of the index.', indexLines)
            : t('Updated {0} lines of the index.', indexLines),
        ]
      : []),
    t('Running sessions may still hold the old text.'),
  ];
}

/** The sentences to show after some changes of a rewrite were taken. */
export function describeTaken(count: number): string[] {
  return [
    count === 1 ? t('Took 1 change of the rewrite.') : t('Took {0} changes of the rewrite.', count),
    t('Running sessions may still hold the old text.'),
  ];
}

export function describeUndo({ label, files, editedSince }: UndoPlan): string[] {
  const sentences = [t('Undid “{0}”.', translate(label))];
  const names = (isRemoved: boolean): string =>
    named(
      files
        .filter((file) => !isUnchanged(file))
        .filter(({ after, links }) => (after === null && !links) === isRemoved)
        .map(({ file }) => file),
    );
  const [restored, removed] = [names(false), names(true)];
  if (restored) sentences.push(t('Restored {0}.', restored));
  if (removed) sentences.push(t('Removed {0}.', removed));
  if (editedSince.length > 0) sentences.push(t('Later edits to {0} were kept.', named(editedSince)));
  return sentences;
}

function isUnchanged({ before, after, links }: FileChange): boolean {
  return before === after && !links;
}

function describeKeeping({ keep, unkeep }: Plan): string {
  if (keep.length === 0)
    return unkeep.length === 1
      ? t('No longer keeping {0} statement.', unkeep.length)
      : t('No longer keeping {0} statements.', unkeep.length);
  return keep.length === 1
    ? t('Kept {0} statement. This lasts until the text changes.', keep.length)
    : t('Kept {0} statements. This lasts until the text changes.', keep.length);
}

function describeDeletion({ subjects, entries, statements, indexLines, leftovers }: Plan): string {
  const total = entries > 0 || subjects.length > 1 ? ` (${countOfStatements(statements)})` : '';
  const what = named(subjects.map(translate)) + total;
  if (indexLines === 0) return leftovers.length > 0 ? t('Removed {0}.', what) : t('Deleted {0}.', what);
  if (leftovers.length > 0)
    return indexLines === 1
      ? t('Removed {0}, with {1} mention in the index.', what, indexLines)
      : t('Removed {0}, with {1} mentions in the index.', what, indexLines);
  return indexLines === 1
    ? t('Deleted {0}, with {1} mention in the index.', what, indexLines)
    : t('Deleted {0}, with {1} mentions in the index.', what, indexLines);
}

function named(names: readonly string[]): string {
  const shown = names.slice(0, MAX_NAMED);
  if (names.length > shown.length) shown.push(t('{0} more', names.length - shown.length));
  return listOf(shown);
}

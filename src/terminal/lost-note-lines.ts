import type { LostNote } from '../audit/changes/review';
import { lostNoteLabel } from '../audit/changes/wording';
import { groupBy } from '../language/groups';
import { plural } from '../language/plural';
import { firstOf } from './report-lines';
import { indented, paint, paragraphs, plain } from './text';

/** For each store. `--json` has them all. */
const MAX_LISTED = 100;
const MAX_NAMED = 5;

/** The notes that only the transcripts still hold, for `changes`. */
export function lostNoteLines(notes: readonly LostNote[]): string[] {
  const section = (title: string, own: readonly LostNote[]): string[][] =>
    [...groupBy(own, ({ store }) => store)].map(([store, inStore]) => [
      `${paint('bold', title)}  ${paint('dim', store)}`,
      ...indented(
        firstOf(inStore, MAX_LISTED, (note) => [
          `${paint('cyan', note.file)}  ${paint('dim', lostNoteLabel(note))}`,
          ...indented([plain(note.summary)]),
        ]),
      ),
    ]);
  const vanished = notes.filter(({ deleted }) => !deleted);
  const all = vanished.some(({ hash }) => hash) ? ', or memblame restore --vanished' : '';
  return paragraphs([
    ...section('Vanished, with no deletion on record', vanished),
    ...section(
      'Deleted by the agent',
      notes.filter(({ deleted }) => deleted),
    ),
    notes.length > 0
      ? [
          `Only the transcripts still hold these. Run memblame restore FILE${all}.`,
          'To take one off this list, run memblame accept FILE.',
        ]
      : [],
  ]);
}

/** One sentence on the vanished notes, for `list`. */
export function vanishedNoteHint(notes: readonly LostNote[]): string[] {
  const files = notes.flatMap(({ file, deleted }) => (deleted ? [] : file));
  if (files.length === 0) return [];
  const names = files.slice(0, MAX_NAMED).join(', ') + (files.length > MAX_NAMED ? ', …' : '');
  return [
    plain(`The transcripts hold ${plural(files.length, 'vanished note')}: ${names}. Run memblame changes.`),
  ];
}

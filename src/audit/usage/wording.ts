// What the editor and the terminal both say about usage.
import { t } from '@vscode/l10n';
import { ago } from '../summary';
import type { Learned } from './ages';
import type { EntryUsage, Usage } from './usage';

/** `≥` marks an entry that may be older. */
export function ageOf(learned: Learned | null, now: Date): string {
  if (!learned) return '?';
  return `${learned.by === 'write' ? '' : '≥ '}${ago(learned.time, now)}`;
}

/** `~` marks a count that includes sessions which do not record what they load. */
export function loadsOf({ loaded, probablyLoaded }: EntryUsage): string {
  return probablyLoaded > 0 ? `~${loaded + probablyLoaded}` : String(loaded);
}

/** As in `copied into 65 of 69 later Agent calls`. */
export function describeCopies({ copiedInto }: EntryUsage): string[] {
  return copiedInto.map(({ tool, calls, of }) =>
    t('copied into {0} of {1} later {2} calls', calls, of, tool),
  );
}

/** What the counts rest on, and the key to the marks that they have. */
export function usageNotes({ sessions, entries }: Usage): string[] {
  return [
    sessions === 0
      ? t('No transcript on disk covers this time, so nothing is known about use.')
      : sessions === 1
        ? t(
            'Counted in the only session on disk. “Loaded” counts sessions, and includes an entry’s index line.',
          )
        : t(
            'Counted in {0} sessions on disk. “Loaded” counts sessions, and includes an entry’s index line.',
            sessions,
          ),
    entries.some(({ learned }) => learned && learned.by !== 'write') &&
      t('≥ means that no write is on record, so the entry may be older.'),
    entries.some(({ probablyLoaded }) => probablyLoaded > 0) &&
      t('~ includes later sessions that do not record what they load.'),
  ].filter((note) => note !== false);
}

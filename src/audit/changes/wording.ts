// What the editor and the terminal both say about changes.
import { t } from '@vscode/l10n';
import { ago, placeLabel, sourceLabel } from '../summary';
import {
  isInTranscript,
  type Authorship,
  type Change,
  type LoggedVersion,
  type LostNote,
  type VanishedFiles,
} from './review';

/** How many characters of a hash are shown. */
export const SHORT_HASH = 8;

/** As in `by the agent at 3f2a91c0:412`, or `no writer on record`. */
export function writerLabel({ writer, action = 'edit', written, asked }: Authorship): string {
  const where = written ? placeLabel(written) : '';
  if (asked) return t('as you asked at {0}', placeLabel(asked));
  return {
    baseline: t('already there at the first audit'),
    agent: t('by the agent at {0}', where),
    'partly-agent': t('partly by the agent at {0}, the rest with no writer on record', where),
    person: t('edited by you'),
    memblame: {
      edit: t('by Memblame'),
      rewrite: t('taken from a rewrite by Memblame'),
      revert: t('a revert by Memblame'),
      restore: t('a restore by Memblame'),
      undo: t('an undo by Memblame'),
    }[action],
    git: t('same as git’s HEAD'),
    none: t('no writer on record'),
  }[writer];
}

/** Who made a version, and whether it comes from a transcript. */
export function versionLabel(version: LoggedVersion): string {
  if (!isInTranscript(version)) return writerLabel(version);
  const { written, record, isPartial } = version;
  const who = written ? writerLabel(version) : t('as the agent found it at {0}', placeLabel(record));
  return `${who} · ${isPartial ? t('known only in part') : t('from the transcript')}`;
}

export function lostNoteLabel({ deleted, lastSeen, hash }: LostNote): string {
  const { time } = deleted ?? lastSeen;
  return [
    deleted ? t('deleted at {0}', placeLabel(deleted)) : t('last seen at {0}', placeLabel(lastSeen)),
    ...(time ? [ago(time, new Date())] : []),
    ...(hash ? [] : [t('known only in part')]),
  ].join(' · ');
}

/** Who made a change, and where the content of an agent's write came from. */
export function changeLabel(change: Change): string {
  if (change.unread) return `${t('can no longer be read')} · ${writerLabel(change)}`;
  const hasSource = change.written && change.added.length > 0;
  return hasSource ? `${sourceLabel(change.source)} · ${writerLabel(change)}` : writerLabel(change);
}

export function describeVanished({ files }: VanishedFiles): string {
  return files.length === 1
    ? t('{0} file vanished at once', files.length)
    : t('{0} files vanished at once', files.length);
}

// Reads a file's history as its log, its unreviewed change, and its last change that needs no review.
import { hashOf, sinceReview, type FileVersion, type StoreHistory } from '../../history/store-history';
import { placeOf } from '../places';
import type { Authorship, ChangeKind, LoggedVersion } from './review';
import { unreviewedOf } from './unreviewed';

/** A file's text on the two sides of a change; null where there is no file. */
export interface Sides {
  readonly before: string | null;
  readonly after: string | null;
}

/** After this, a change that needs no review is found only in its file's log. */
const LOGGED_FOR_MS = 7 * 24 * 3_600_000;
/** A program that saves a file may leave it empty or absent for a moment. */
const SAVING_MS = 2000;
const EMPTY = hashOf(Buffer.alloc(0));

/** The texts to compare, for a change of `changes` or one of `logged`. */
export function sidesOf(history: StoreHistory, file: string, list: 'changes' | 'logged'): Sides | undefined {
  const found = (list === 'changes' ? unreviewedChange : loggedChange)(
    history,
    history.files.get(file) ?? [],
  );
  return found && { before: found.before, after: found.after };
}

/** A file's versions, newest first. */
export function logOf(history: StoreHistory, file: string): LoggedVersion[] {
  const versions = history.files.get(file) ?? [];
  return versions
    .map((version, at): LoggedVersion => {
      const { id, hash, writer, cosmetic } = version;
      const previous = versions[at - 1];
      const isSwap = version.unread ?? (hash && previous?.unread);
      const kind = isSwap ? 'modified' : cosmetic && hash ? 'stamped' : kindOf(previous?.hash ?? null, hash);
      return { id, hash, kind: writer === 'baseline' ? writer : kind, ...authorshipOf(version) };
    })
    .reverse();
}

export interface FoundChange extends Sides {
  readonly by: Authorship;
  readonly kind: ChangeKind;
}

export function unreviewedChange(
  history: StoreHistory,
  all: readonly FileVersion[],
): FoundChange | undefined {
  const open = unreviewedOf(history, all);
  const last = open?.versions.at(-1);
  if (!open || !last) return undefined;
  const versions = open.versions.filter(({ hash, time }, at) => {
    const next = open.versions[at + 1];
    return (hash ?? EMPTY) !== EMPTY || !next || Date.parse(next.time) - Date.parse(time) > SAVING_MS;
  });
  const written = versions.findLast((version) => version.written)?.written;
  const isExplained = versions.every(({ writer }) => writer === 'agent');
  const writer = isExplained ? 'agent' : written ? 'partly-agent' : 'none';
  // A deletion leaves nothing of what earlier calls wrote.
  const isGone = !all.at(-1)?.hash && !all.at(-1)?.unread;
  return {
    before: open.base?.toString() ?? null,
    after: history.textOf(all.at(-1)),
    kind: isGone ? 'deleted' : open.base === null ? 'added' : 'modified',
    by: authorshipOf(isGone ? last : { ...last, writer, written }),
  };
}

export function loggedChange(history: StoreHistory, all: readonly FileVersion[]): FoundChange | undefined {
  const last = sinceReview(all).later.findLast(({ cosmetic }) => !cosmetic);
  if (!last || !(last.asked ?? ['person', 'git'].includes(last.writer))) return undefined;
  if (Date.now() - Date.parse(last.time) > LOGGED_FOR_MS) return undefined;
  // Saves in a row are one edit.
  const isPart = (version: FileVersion): boolean =>
    !version.accepted &&
    (version.cosmetic === true || (version.writer === 'person' && last.writer === 'person'));
  const start = all.slice(0, all.indexOf(last)).findLast((version) => !isPart(version));
  if ((start?.hash ?? null) === last.hash) return undefined;
  const [before, after] = [history.textOf(start), history.textOf(last)];
  return { before, after, kind: kindOf(before, after), by: authorshipOf(last) };
}

function kindOf(before: string | null, after: string | null): ChangeKind {
  return after === null ? 'deleted' : before === null ? 'added' : 'modified';
}

function authorshipOf({ writer, action, written, asked, time }: FileVersion): Authorship {
  const place = written && writer !== 'baseline' ? placeOf(written) : null;
  return { writer, action, written: place, asked: asked ? placeOf(asked) : null, time };
}

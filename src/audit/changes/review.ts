// What changed, as plain data. `changes --json` and `log --json` print it, so fields may be added but never removed.
import type { EditAction, Writer } from '../../history/store-history';
import type { Fate } from '../compare/comparison';
import type { Finding, Place, Source, Store } from '../report';

export type { Writer };

export interface Review {
  /** What the user has yet to accept or revert. Flagged ones first, then the newest. */
  readonly changes: readonly Change[];
  /** Recent changes that need no review: the user's own, git's, and deletions that they asked for. */
  readonly logged: readonly Change[];
  /** The stores from which several files vanished at once. */
  readonly vanished: readonly VanishedFiles[];
}

export interface Authorship {
  readonly writer: Writer;
  /** What Memblame did, where it is the writer. */
  readonly action?: EditAction | undefined;
  readonly written: Place | null;
  /** Where the user asked the agent for this deletion. */
  readonly asked: Place | null;
  /** When Memblame first saw the change, in ISO form. */
  readonly time: string;
}

export type ChangeKind = 'added' | 'modified' | 'deleted';

export interface Change extends Authorship {
  readonly store: string;
  readonly storeKind: Store['kind'];
  readonly file: string;
  readonly path: string;
  readonly kind: ChangeKind;
  /** The file exists but cannot be read, for example because it is a link or too large. */
  readonly unread?: true | undefined;
  /** The id of the latest version, so that accepting covers only what was shown. */
  readonly version: string;
  /** The source of the first added statement with a warning, or else of the first added or removed one. */
  readonly source: Source;
  /** The findings on added text and on dropped rules, most urgent first. */
  readonly findings: readonly Finding[];
  readonly added: readonly ChangedStatement[];
  /** Their line numbers refer to the file before the change. */
  readonly removed: readonly ChangedStatement[];
  /** It only repeats the change to this file of the store, and is counted, accepted and reverted with that. */
  readonly copyOf?: string;
}

export interface ChangedStatement {
  readonly line: number;
  readonly text: string;
  readonly source: Source;
  readonly findings: readonly Finding[];
  /** What a change with no writer on record did to the statement. One that only moved to another file is `kept`. */
  readonly fate?: Fate | undefined;
  /** With a fate: what an added statement was made from, or what a removed one became. */
  readonly relatives?: readonly Relative[];
}

export interface Relative {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

export interface VanishedFiles {
  readonly store: string;
  readonly files: readonly string[];
}

/** One line of a file's history. */
export interface LoggedVersion extends Authorship {
  readonly id: string;
  /** The SHA-256 of its bytes; null where the file was gone. `restore` accepts a prefix of it. */
  readonly hash: string | null;
  /** `stamped` differs only in the client's stamps, blank lines or line endings. */
  readonly kind: ChangeKind | 'baseline' | 'stamped';
}

/** A version that only a transcript holds. Its `time` is that of the record. */
export interface TranscriptVersion extends LoggedVersion {
  /** The call that wrote it, or where the agent found it if the writer is `none`. */
  readonly record: Place;
  /** Only a part of its text is known, so it has no hash and cannot be restored. */
  readonly isPartial: boolean;
}

/** A memory file that the transcripts show, and that was gone before Memblame saw it. */
export interface LostNote {
  readonly store: string;
  readonly file: string;
  /** Its description, or else its first statement. */
  readonly summary: string;
  readonly lastSeen: Place;
  /** The agent's call that deleted it. Null if it vanished. */
  readonly deleted: Place | null;
  /** Its last version that is known whole. Null if there is none. */
  readonly hash: string | null;
  /** Its last version is known only in part. */
  readonly isPartial: boolean;
}

export const NO_REVIEW: Review = { changes: [], logged: [], vanished: [] };

export function withoutCopiedChanges(changes: readonly Change[]): Change[] {
  return changes.filter(({ copyOf }) => copyOf === undefined);
}

export function copiesOf({ store, file }: Change, all: readonly Change[]): Change[] {
  return all.filter((one) => one.store === store && one.copyOf === file);
}

export function isInTranscript(version: LoggedVersion): version is TranscriptVersion {
  return 'record' in version;
}

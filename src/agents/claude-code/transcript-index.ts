import { msg, type Translatable } from '../../language/translatable';
import type { Gap, Position } from '../../transcripts/event';
import { START, type Cursor } from '../../transcripts/lines';
import type { Write } from '../../transcripts/sessions';
import type { ToolUse } from './file-operations';
import type { TranscriptFile } from './records';

export interface IndexedWrite extends Write {
  /** The record says that it was copied from another session. */
  readonly isCopy: boolean;
}

export type OpenCall = ToolUse & { readonly at: Position; readonly isCopy: boolean };

/** The result of a whole Read. Its text is seldom needed, and is read again then. */
export interface WholeRead {
  readonly id: string;
  readonly cursor: Cursor;
}

/** The entries of a map. Nearly all are empty, and three empty maps are a fifth of an index. */
type Entries<K, V> = readonly (readonly [K, V])[];

/** All that an index knows, as plain data that can be kept between runs. */
export interface IndexState {
  readonly file: TranscriptFile;
  readonly writes: IndexedWrite[];
  /** Writes to other Markdown files. Their text is read again when it is needed. */
  readonly documentWrites: { readonly path: string; readonly at: Position }[];
  /** The files that hold its large outputs, and the lines that name them. */
  readonly sideFiles: { readonly path: string; readonly line: number }[];
  /** The time of its first record. A fork's is later than the history that it copies. */
  start: number;
  /** The id of its first conversation record, which a fork shares with its original. */
  root: string | undefined;
  rootTime: number;
  version: string | undefined;
  cwd: string;
  /** If it opens with a summary: the id of the record, in another transcript, that it goes on from; '' if none is named. */
  continues: string | undefined;
  /** By line. */
  damage: Entries<number, Translatable>;
  failure: Gap | undefined;
  hasKnownRecord: boolean;
  /** The time of the last record that was parsed. */
  time: number;
  cursor: Cursor;
  /** The cursor stands after a record whose newline has not come yet. */
  isMidLine: boolean;
  /** A digest of the bytes before the cursor. */
  tailDigest: string;
  /** By the id of the call. */
  pending: Entries<string, OpenCall>;
  /** By path. */
  lastRead: Entries<string, WholeRead>;
}

/** A transcript as it was last seen on disk. Plain data. */
export interface CatalogEntry {
  index: IndexState;
  /** The session that it names, which may since have moved. */
  readonly namedSession: string;
  /** It lies in a folder of the workspace, so it can have written to the stores there. */
  readonly isOwn: boolean;
  /** Stays the same while the file only grows. */
  readonly generation: string;
  readonly inode: number;
  readonly created: number;
  stamp: string;
  size: number;
  modified: number;
  /** How much of that size has been read. */
  bytesRead: number;
  /** Whether each earlier transcript, by a digest of its state, holds the record that this one continues. */
  continued?: Map<string, boolean>;
}

export function emptyIndex(file: TranscriptFile): IndexState {
  return {
    file,
    writes: [],
    documentWrites: [],
    sideFiles: [],
    start: 0,
    root: undefined,
    rootTime: 0,
    version: undefined,
    cwd: '',
    continues: undefined,
    damage: [],
    failure: undefined,
    hasKnownRecord: false,
    time: 0,
    cursor: START,
    isMidLine: false,
    tailDigest: '',
    pending: [],
    lastRead: [],
  };
}

export function containsText({ writes, pending }: IndexState): boolean {
  return writes.length + pending.length > 0;
}

export function gapsIn({ file: { path }, failure, hasKnownRecord, cursor, damage }: IndexState): Gap[] {
  if (failure) return [failure];
  if (!hasKnownRecord && cursor.offset > 1 && damage.length !== 1) {
    return [{ path, reason: msg('holds no record that Memblame understands; it must be UTF-8 JSON Lines') }];
  }
  return damage.map(([line, reason]) => ({ path, line, reason }));
}

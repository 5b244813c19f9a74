import { msg, type Translatable } from '../../language/translatable';
import type { Gap, Position } from '../../transcripts/event';
import { START, type Cursor } from '../../transcripts/lines';
import type { FileRead, Write } from '../../transcripts/sessions';
import type { ToolUse } from './file-operations';
import type { TranscriptFile } from './records';

export interface IndexedWrite extends Write {
  /** The record says that it was copied from another session. */
  readonly isCopy: boolean;
}

/** A record which says that background extraction saved a file, but not what it wrote. */
export type BackgroundSave = Pick<IndexedWrite, 'store' | 'file' | 'at' | 'isCopy'>;

export type IndexedRead = Omit<FileRead, 'text'> & Pick<IndexedWrite, 'isCopy'>;

export type OpenCall = ToolUse & { readonly at: Position; readonly isCopy: boolean };

/** Where the result of a Read of a whole file is. Its text is seldom needed, so it is read again on demand. */
export interface WholeRead {
  readonly id: string;
  readonly cursor: Cursor;
}

/** A map as a list. Nearly all are empty, and three empty `Map`s would be a fifth of an index's size. */
type Entries<K, V> = readonly (readonly [K, V])[];

/** The index of one transcript, as plain data that can be cached. */
export interface IndexState {
  readonly file: TranscriptFile;
  readonly writes: IndexedWrite[];
  readonly backgroundSaves: BackgroundSave[];
  /** The Reads that returned a whole memory file. `at` is the result, from which the text is read on demand. */
  readonly reads: IndexedRead[];
  /** Writes to other Markdown files. Their text is read again when it is needed. */
  readonly documentWrites: { readonly path: string; readonly at: Position }[];
  /** The files with the transcript's large outputs, and the lines that name them. */
  readonly sideFiles: { readonly path: string; readonly line: number }[];
  /** The time of the first record. In a fork, this is later than the copied history. */
  start: number;
  /** The id of the first conversation record, which a fork shares with its original. */
  root: string | undefined;
  rootTime: number;
  version: string | undefined;
  cwd: string;
  /**
   * Set if the transcript starts with a summary: the id of the earlier record that it continues, or '' if
   * none is named.
   */
  continues: string | undefined;
  /** Why each damaged line could not be read, by line number. */
  damage: Entries<number, Translatable>;
  failure: Gap | undefined;
  hasKnownRecord: boolean;
  /** The time of the last record that was parsed. */
  time: number;
  cursor: Cursor;
  /** The cursor is after a record whose newline has not been written yet. */
  isMidLine: boolean;
  /** A digest of the bytes before the cursor. */
  tailDigest: string;
  /** The calls that have no result yet, by call id. */
  pending: Entries<string, OpenCall>;
  /** The latest Read of each memory file, by path. */
  lastRead: Entries<string, WholeRead>;
}

/** A transcript as it was last seen on disk. Plain data. */
export interface CatalogEntry {
  index: IndexState;
  /** The session path that the transcript gives. The session may have moved since. */
  readonly namedSession: string;
  /** The transcript belongs to this workspace, so it can have written to the stores inside it. */
  readonly isOwn: boolean;
  /** A stamp that stays the same while the file only grows. */
  readonly generation: string;
  readonly inode: number;
  readonly created: number;
  stamp: string;
  size: number;
  modified: number;
  bytesRead: number;
  /** Whether each earlier transcript contains the record that this one continues, by a digest of its path and stamp. */
  continued?: Map<string, boolean>;
}

export function emptyIndex(file: TranscriptFile): IndexState {
  return {
    file,
    writes: [],
    backgroundSaves: [],
    reads: [],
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

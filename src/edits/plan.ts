import { join } from 'node:path';
import type { ActionMark } from '../history/store-history';
import type { Links } from '../history/undo-records';
import type { Translatable } from '../language/translatable';
import type { Conflict } from './conflicts';

/** What a plan does to one file. */
export interface FileChange extends ActionMark {
  readonly store: string;
  /** Relative to the store, with `/`. */
  readonly file: string;
  /** The absolute path. */
  readonly path: string;
  /** Its text afterwards, byte order mark included, or null if it is removed. */
  readonly text: string | null;
  /** Its exact bytes in base64, or null where there is no file. */
  readonly before: string | null;
  readonly after: string | null;
  readonly links?: Links | undefined;
  /** The permission bits for a file that is restored. */
  readonly mode?: number | null;
}

export interface StoredFile {
  readonly store: string;
  readonly file: string;
}

/** A remaining statement that says the same as a deleted one. */
export interface Leftover extends StoredFile {
  /** Its line number after the plan is applied. */
  readonly line: number;
  readonly text: string;
}

/** A statement that the plan removes. */
export interface Removed extends StoredFile {
  /** Its line number before the plan is applied. */
  readonly line: number;
  readonly text: string;
}

/** A change to memory, or to the Keep marks, as plain data. It is applied whole, and undone in one step. */
export interface Plan {
  /** Names the change, as in `Delete db.md`. */
  readonly label: Translatable;
  readonly stores: readonly string[];
  readonly files: readonly FileChange[];
  /** The ids of the statements that gain, and that lose, a Keep mark. */
  readonly keep: readonly string[];
  readonly unkeep: readonly string[];
  /** How many entries are removed. */
  readonly entries: number;
  /** How many statements are removed, including those of removed entries. */
  readonly statements: number;
  /** How many index lines are removed or changed along with them. */
  readonly indexLines: number;
  /** What the plan acts on, in words: `db.md`, `the section “Build” of MEMORY.md`, `2 statements of api.md`. */
  readonly subjects: readonly Translatable[];
  /** Entries that stay, but lose their last line in the index. */
  readonly unlisted: readonly StoredFile[];
  readonly leftovers: readonly Leftover[];
  readonly removed: readonly Removed[];
  /** The leftovers that are surely the same note, and that the agent would still load or search. */
  readonly elsewhere?: readonly (Leftover & { readonly id: string; readonly isGlobal: boolean })[];
  /** How the agent can bring the deleted notes back, and how to stop that. */
  readonly growsBack?: readonly Translatable[];
  /** The id of an earlier change that it continues, so that one undo reverses both. */
  readonly continues?: string;
  /** A plan with any conflict cannot be applied. */
  readonly conflicts?: readonly Conflict[];
}

export const EMPTY_PLAN: Plan = {
  label: '',
  stores: [],
  files: [],
  keep: [],
  unkeep: [],
  entries: 0,
  statements: 0,
  indexLines: 0,
  subjects: [],
  unlisted: [],
  leftovers: [],
  removed: [],
};

export function fileChange(
  { store, file }: StoredFile,
  before: Buffer | null,
  after: Buffer | null,
): FileChange {
  return {
    store,
    file,
    path: join(store, file),
    text: after?.toString() ?? null,
    before: before?.toString('base64') ?? null,
    after: after?.toString('base64') ?? null,
  };
}

export function bytesOf(base64: string | null): Buffer | null {
  return base64 === null ? null : Buffer.from(base64, 'base64');
}

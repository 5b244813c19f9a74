// For an agent that keeps one note in several places, or can bring a deleted one back.
import type { Translatable } from '../language/translatable';
import type { MemoryDocument } from '../memory/document';
import type { ParsedEntry } from '../memory/entries';

export interface StoreContent {
  readonly path: string;
  readonly documents: readonly MemoryDocument[];
  readonly entries: readonly ParsedEntry[];
}

/** The workspaces that notes are shown for. */
export interface NoteScope {
  readonly workspaces: readonly { readonly path: string }[];
  readonly home: string;
}

export interface FileLine {
  /** Relative to the store, with `/`. */
  readonly file: string;
  readonly line: number;
}

/** Statements that are shown and counted as one, and deleted together. A statement is in at most one note. */
export interface Note {
  /** The first line of each statement, starting with the one to show. */
  readonly copies: readonly FileLine[];
  /** Lines that are no statement and are deleted with the note, such as a comment above it. */
  readonly markers?: readonly FileLine[];
  /** Lines that may hold other notes too. A delete takes only this one out of them. */
  readonly quotedIn?: readonly QuotingLine[];
  /** Shown after a delete: how the agent can bring the note back, and the agent's own way to stop that. */
  readonly growsBack?: Translatable | undefined;
  /** The agent's own commands that stop it from coming back. */
  readonly stoppedBy?: readonly string[];
  /** The folder of the project that it was learned in, if that is outside the scope. */
  readonly learnedIn?: string | undefined;
  /** The agent applies it only outside the scope, so it is left out of the audit. */
  readonly isForOtherProjects?: boolean;
}

export interface QuotingLine extends FileLine {
  /** The line's text without the note, or null if nothing else is in it. */
  readonly without: (text: string) => string | null;
  /** Deleted if the whole line is. */
  readonly markers: readonly FileLine[];
}

/** Gives the note that a statement is a copy in. */
export function noteFinder(notes: readonly Note[]): (statement: FileLine) => Note | undefined {
  const keyOf = ({ file, line }: FileLine): string => `${file}:${line}`;
  const byLine = new Map(notes.flatMap((note) => note.copies.map((copy) => [keyOf(copy), note] as const)));
  return (statement) => byLine.get(keyOf(statement));
}

import type { Event, Position, Speech } from './event';

export interface Replacement {
  /** A pattern is replaced line by line, as `sed` does. */
  readonly from: string | RegExp;
  readonly to: string;
  readonly all: boolean;
  readonly line?: number | 'last' | undefined;
}

/** The changed part of a file, where the whole is not on record. */
export interface Fragment {
  readonly before: string;
  readonly after: string;
}

/** What a call did to a file. */
export type Operation =
  | { readonly kind: 'write'; readonly text: string }
  | { readonly kind: 'append'; readonly text: string }
  | { readonly kind: 'replace'; readonly replacements: readonly Replacement[]; readonly fragment: Fragment }
  /** A script that writes to the file and holds text, with effects that cannot be replayed. */
  | { readonly kind: 'script'; readonly text: string }
  | { readonly kind: 'move'; readonly from: string }
  | { readonly kind: 'remove' };

/** A successful call's change to a memory file. */
export interface FileChange {
  readonly store: string;
  readonly file: string;
  readonly at: Position;
  /** The result, if the person changed the text while approving it. */
  readonly amendedAt: Position | undefined;
  /** The file's text just before, where that is on record. */
  readonly before: string | undefined;
  readonly operation: Operation;
}

/** What an agent's transcripts can tell. Each agent implements it over its own format. */
export interface Sessions {
  /** Oldest first, without the copies that forks hold. */
  changes(): readonly FileChange[];
  /** A session with its subagents, in order of time. Streamed: stop reading when you have enough. */
  eventsOf(session: string): Iterable<Event>;
  /** The workspace's sessions that may hold anything after a time, oldest first. */
  activeSince(time: number): { readonly session: string; readonly recordsLoads: boolean }[];
  /** The session that a transcript belongs to. */
  sessionOf(transcript: string): string | undefined;
  /** Stays the same for as long as what was found in the session still holds. */
  revisionOf(session: string): string;
  /** The earlier calls that wrote to the notes or instruction file that `about` names, with what they wrote. */
  notesWritten(about: string, before: Position): Iterable<{ readonly at: Position; readonly text: string }>;
  /** The person's instruction files as they are now, for where a session recorded no load of them. */
  instructionsToday(session: string): Iterable<Speech>;
}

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

/** A call that wrote to a Markdown file outside memory. It is the same object for as long as its transcript stands. */
export interface Note {
  readonly at: Position;
  /** Reads what it wrote. */
  texts(): string[];
}

/** What an answer rests on, as plain data that can be kept between runs. */
export interface Basis {
  /** The files that it came from. */
  readonly sources: readonly string[];
  /** Only the agent that noted them can read these. */
  readonly facts: readonly unknown[];
}

/** What it takes to search a session. */
export interface SessionReader {
  /** A session with its subagents, in order of time. Streamed: stop reading when you have enough. */
  eventsOf(session: string): Iterable<Event>;
  /** The person's instruction files as they are now, for where a session recorded no load of them. */
  instructionsToday(session: string): Iterable<Speech>;
  /** Makes a gap of a record that was read, but could not be searched. */
  passOver(at: Position, reason: string): void;
}

/** What an agent's transcripts can tell. Each agent implements it over its own format. */
export interface Sessions extends SessionReader {
  /** Oldest first, without the copies that forks hold. */
  changes(): readonly FileChange[];
  /** The workspace's sessions that may hold anything after a time, oldest first. */
  activeSince(time: number): { readonly session: string; readonly recordsLoads: boolean }[];
  /** The session that a transcript belongs to. */
  sessionOf(transcript: string): string | undefined;
  /** The earlier calls that wrote to the notes or instruction file that `about` names, oldest first. */
  notesWritten(about: string, before: Position): Iterable<Note>;
  /** Runs `read`, noting what it takes from these sessions. There is no basis if some of that failed to be read. */
  noting<T>(read: () => T): { readonly value: T; readonly basis: Basis | undefined };
  /** Whether the same reading would give the same now. */
  isCurrent(basis: Basis): boolean;
  /** Counts a reading as done again, with the gaps that it met. */
  reuse(basis: Basis): void;
}

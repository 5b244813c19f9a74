import type { Event, Gap, Position, Message } from './event';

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

/** A change to a memory file, by a successful call or by a background job. */
export interface Write {
  readonly store: string;
  readonly file: string;
  readonly at: Position;
  /** The result, if the person changed the text while approving it. */
  readonly amendedAt: Position | undefined;
  /** The file's text just before, where that is on record. */
  readonly before: string | undefined;
  readonly operation: Operation;
  /** For a background job, which has no transcript: the sessions that it read. `at` is then any record of the job. */
  readonly sessionsRead?: readonly string[] | undefined;
}

/** A call that wrote to a Markdown file outside memory. A later session may read the text there and save it. */
export interface DocumentWrite {
  /** Absolute, with forward slashes. */
  readonly path: string;
  readonly at: Position;
  /** Reads what it wrote. */
  texts(onGap?: OnGap): string[];
}

/** One conversation, with its subagents. It is plain data, and holds all that its agent needs to read its events. */
export interface Session {
  /** The id of the agent that reads it. */
  readonly agent: string;
  /** What its events have as `Position.session`. */
  readonly id: string;
  /** The files that its events come from. */
  readonly files: readonly string[];
  /** Changes whenever an event that a write can rest on may read differently. It may stay the same while the session goes on. */
  readonly revision: string;
  readonly bytes: number;
  /** No event is later than this time. */
  readonly end: number;
  /** It ran in the workspace, or wrote to its memory. */
  readonly isRelevant: boolean;
  /** Its events show which memory the client loaded. */
  readonly recordsLoads: boolean;
  /** The person's instruction files as they are today, in case the session recorded no load of them. */
  readonly instructions?: readonly Message[];
  /** For a session that is held in memory, and has no files. */
  readonly events?: readonly Event[];
}

/** `isTemporary` is true where the next try may succeed, so that nothing is cached. */
export type OnGap = (gap: Gap, isTemporary?: boolean) => void;

/** What the transcripts of a workspace hold, at one moment. */
export interface Transcripts {
  /** By id, oldest first. Each has only its own events. */
  readonly sessions: ReadonlyMap<string, Session>;
  /** Oldest first, without the copies that forks hold. */
  readonly writes: readonly Write[];
  /** Oldest first. */
  readonly documentWrites: readonly DocumentWrite[];
  readonly gaps: readonly Gap[];
  /** A session with all that its model had in view: instruction files, and the sessions that it continues or forks. */
  withContext(session: Session): Session;
}

export const NO_TRANSCRIPTS: Transcripts = {
  sessions: new Map(),
  writes: [],
  documentWrites: [],
  gaps: [],
  withContext: (session) => session,
};

/** The sessions of the workspace that may hold anything after a time, oldest first. */
export function sessionsSince({ sessions }: Transcripts, time: number): Session[] {
  return [...sessions.values()].filter(({ isRelevant, end }) => isRelevant && end >= time);
}

/** Gives the id of the session that a transcript belongs to. */
export function sessionFinder({ sessions }: Transcripts): (transcript: string) => string | undefined {
  const ids = new Map(
    [...sessions.values()].flatMap(({ id, files }) => files.map((file) => [file, id] as const)),
  );
  return (transcript) => ids.get(transcript);
}

import type { Event, Gap, Position, Message } from './event';
import type { Cursor } from './lines';

export interface Replacement {
  /** A pattern is replaced line by line, as `sed` does. */
  readonly from: string | RegExp;
  readonly to: string;
  readonly all: boolean;
  readonly line?: number | 'last' | undefined;
}

/** The changed part of a file, for when the transcript does not record the whole text. */
export interface Fragment {
  readonly before: string;
  readonly after: string;
}

/** What a call did to a file. */
export type Operation =
  /** `isInexact` marks shell text with a variable or substitution that could not be filled in. */
  | { readonly kind: 'write'; readonly text: string; readonly isInexact?: true | undefined }
  | { readonly kind: 'append'; readonly text: string; readonly isInexact?: true | undefined }
  | { readonly kind: 'replace'; readonly replacements: readonly Replacement[]; readonly fragment: Fragment }
  /** A script that writes to the file. Its text is known, but its effect cannot be replayed. */
  | { readonly kind: 'script'; readonly text: string }
  | { readonly kind: 'move'; readonly from: string }
  | { readonly kind: 'remove' };

/** The text that an operation put into its file, as far as that is known. */
export function textWrittenBy(operation: Operation): string {
  if (operation.kind === 'replace') return operation.fragment.after;
  return 'text' in operation ? operation.text : '';
}

/** A change to a memory file, by a successful call or by a background job. */
export interface Write {
  readonly store: string;
  readonly file: string;
  readonly at: Position;
  /** The position of the call's result, if the user changed the text while approving it. */
  readonly amendedAt: Position | undefined;
  /** The file's text just before the write, if it was recorded. */
  readonly before: string | undefined;
  /** `before` is the file's own text, and not rebuilt from a patch or an earlier read. */
  readonly isBeforeExact?: boolean | undefined;
  readonly operation: Operation;
  /** For a background job, which has no transcript: the sessions that it read. `at` is then any record of the job. */
  readonly sessionsRead?: readonly string[] | undefined;
  /** For text that any of several runs of a job may have written: the record of each run, oldest first. */
  readonly runs?: readonly Position[] | undefined;
  /** Only the file's name is on record, and some of this text may be from someone else. */
  readonly isUncertain?: boolean | undefined;
}

/** A call that returned the whole of a memory file. */
export interface FileRead {
  readonly store: string;
  readonly file: string;
  readonly at: Position;
  /** The `digestOf` the text, which spares reading a text that is known already. */
  readonly digest: string;
  /** Undefined if the transcript no longer has it. */
  text(): string | undefined;
}

/** A call that wrote to a Markdown file outside memory. A later session may read the text there and save it. */
export interface DocumentWrite {
  /** Absolute, with forward slashes. */
  readonly path: string;
  readonly at: Position;
  /** Reads the texts that the call wrote. */
  texts(onGap?: OnGap): string[];
}

/** One conversation, with its subagents. It is plain data, and holds all that its agent needs to read its events. */
export interface Session {
  /** The id of the agent whose adapter reads the session. */
  readonly agent: string;
  /** The same as `Position.session` in the session's events. */
  readonly id: string;
  /** The files that its events come from. */
  readonly files: readonly string[];
  /** Changes whenever an event that could be evidence for a write changes. It may stay the same as the session grows. */
  readonly revision: string;
  readonly bytes: number;
  /** The time of its first event, if that is known. */
  readonly start?: number | undefined;
  /** No event is later than this time. */
  readonly end: number;
  /** The session ran in the workspace, or wrote to its memory. */
  readonly isRelevant: boolean;
  /** The session's events show which memory the client loaded. */
  readonly recordsLoads: boolean;
  /** The user's instruction files as they are today, in case the session did not record loading them. */
  readonly instructions?: readonly Message[];
  /** Set for a session that is in memory and has no files. */
  readonly events?: readonly Event[];
}

/** How far a session has been read. A reader that can resume starts there, and moves it. It holds while the revision does. */
export interface Bookmark {
  cursor?: Cursor | undefined;
}

/** `isTemporary` is true if the next read may succeed. The result is then not cached. */
export type OnGap = (gap: Gap, isTemporary?: boolean) => void;

/** What the transcripts of a workspace hold, at one moment. */
export interface Transcripts {
  /** The sessions by id, oldest first, without the context that `withContext` adds. */
  readonly sessions: ReadonlyMap<string, Session>;
  /** Oldest first, without the copies that forks hold. */
  readonly writes: readonly Write[];
  /** Oldest first. Missing if the agent does not record whether a read was whole. */
  readonly reads?: readonly FileRead[];
  /** Oldest first. */
  readonly documentWrites: readonly DocumentWrite[];
  readonly gaps: readonly Gap[];
  /** Reads the user's prompts from a history that the agent keeps longer than its transcripts. */
  readonly promptHistory?: () => readonly Message[];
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

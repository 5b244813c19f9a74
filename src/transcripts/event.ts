import { inEnglish, msg, type Translatable } from '../language/translatable';

/** Where a statement's content came from. */
export type Source = 'user' | 'tool_result' | 'assistant' | 'unknown';

/** Something that could not be read, and so was not searched. */
export interface Gap {
  readonly path: string;
  readonly line?: number;
  readonly reason: Translatable;
}

export const NOT_TEXT = msg('not UTF-8 text; save it as UTF-8');
export const NOT_JSON = msg('damaged: not a JSON record');
export const READ_FAILED = msg('could not be read past this line');

/** The most gaps reported for one file. A badly damaged file would otherwise have one for every line. */
export const MAX_GAPS = 20;

/** Sorts gaps by path, and keeps one for each line. A gap for a whole file replaces that file's other gaps. */
export function mergeGaps(gaps: readonly Gap[]): Gap[] {
  const byPath = new Map<string, Map<number | undefined, Gap>>();
  for (const gap of gaps)
    byPath.set(gap.path, (byPath.get(gap.path) ?? new Map<number, Gap>()).set(gap.line, gap));
  return [...byPath]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, lines]) => lines.get(undefined) ?? [...lines.values()].slice(0, MAX_GAPS));
}

export function unreadable(path: string, error: unknown): Gap {
  return { path, reason: msg('could not be read ({0})', codeOf(error)) };
}

export function codeOf(error: unknown): string {
  const { code } = error as { code?: unknown };
  return typeof code === 'string' ? code : String(error);
}

/** One record of one transcript. A session has its own transcript and one for each subagent. */
export interface Position {
  readonly session: string;
  readonly transcript: string;
  /** A short name for the transcript, for people to read. */
  readonly label: string;
  readonly line: number;
  readonly offset: number;
  readonly record: string | null;
  /** Milliseconds since 1970; 0 where no record so far has a time. */
  readonly time: number;
  /** Set on a write that no record shows. The position is then where the job's reading ended, or an earlier copy's call. */
  readonly isInferred?: true;
  /** For such a write: the time up to which the job read its sessions. */
  readonly readUntil?: number;
  /** Set on a write whose session ran outside the workspace, for a store that serves all projects: its folder. */
  readonly otherProject?: string;
}

/** Clocks can go backwards, so times are compared only between different transcripts. */
export function isBefore(a: Position, b: Position): boolean {
  return a.transcript === b.transcript ? a.line < b.line : a.time <= b.time;
}

/** Who really wrote a text, whatever the role of its record. */
export type Author =
  | 'user'
  /** The user's instruction files, such as CLAUDE.md. */
  | 'instructions'
  | 'tool'
  /** Replies, thoughts, summaries, and what agents say to each other. */
  | 'model'
  /** Memory, loaded or read back. */
  | 'memory'
  /** The model's words coming back another way: a search of transcripts, the result of a write. */
  | 'echo'
  /** The client's own reminders and notices. */
  | 'client';

/** The speaker of a message that another session sent. What that session saw is not on record here. */
export const ANOTHER_SESSION = msg('Another session');

export function isFromAnotherSession({ speaker }: Pick<Message, 'speaker'>): boolean {
  return inEnglish(speaker) === inEnglish(ANOTHER_SESSION);
}

/** What a tool does, whatever its agent calls it. */
export type ToolKind =
  /** Returns a file. */
  | 'read'
  /** Lists the files that match a name or hold a text. */
  | 'search'
  | 'shell'
  | 'web'
  /** Loads the text of a skill. */
  | 'skill'
  | 'other';

export interface Message {
  readonly kind: 'message';
  readonly at: Position;
  readonly author: Author;
  /** The author in words, for people to read. */
  readonly speaker: Translatable;
  readonly text: string;
  /** The tool's name, for display only. */
  readonly tool?: string | undefined;
  /** Missing is the same as `other`. */
  readonly toolKind?: ToolKind | undefined;
  /** The file, command or address that the text came from. */
  readonly about?: string | undefined;
  readonly failed?: boolean | undefined;
  /** The text is the user's reason for refusing a call. */
  readonly refuses?: boolean | undefined;
  /** The text came from outside the workspace: the web, an MCP server or a dependency. */
  readonly outside?: boolean | undefined;
  readonly messageKind?: MessageKind | undefined;
  /** Set for instructions that sessions never record loading: the path prefix of the memory that they apply to. */
  readonly unrecordedFor?: string | undefined;
}

export type MessageKind =
  /** The model's reply to the user, whose next message may agree to it. */
  | 'reply'
  /** What a subagent told its parent. */
  | 'report'
  /** A subagent's report whose own transcript was deleted. */
  | 'unbacked-report'
  /** The summary that replaces a compacted conversation. */
  | 'summary'
  /** Text that the user sent or chose, but may not have written. */
  | 'relayed'
  /** A plan that the model wrote and the user approved as a whole. */
  | 'approved'
  /** Memory or instructions that the client loaded by itself. */
  | 'loaded'
  /** A prompt of an unknown kind, which the user or an agent may have sent. */
  | 'unattributed'
  /** Instructions as they are today, which the session may or may not have had. */
  | 'today';

export interface ToolCall {
  readonly kind: 'call';
  readonly at: Position;
  /** The agent's name, as in `Claude`. */
  readonly caller: string;
  readonly tool: string;
  readonly toolKind: ToolKind;
  readonly about: string | undefined;
  /** The text that the model passed to the tool, which may come back as output. */
  readonly text: string;
}

/** Something that the model saw and that cannot be searched. */
export interface UnreadableEvent {
  readonly kind: 'unreadable';
  readonly at: Position;
  /** `unrecorded` is a file that the user attached and the client did not save. */
  readonly cause: 'damaged' | 'unrecorded' | 'picture';
}

export type Event = Message | ToolCall | UnreadableEvent;

/** As in `Claude → Write`. */
export function speakerOfCall({ caller, tool }: ToolCall): string {
  return `${caller} → ${tool}`;
}

export function sourceOf(author: Author): Source {
  if (author === 'user' || author === 'instructions') return 'user';
  if (author === 'tool') return 'tool_result';
  return author === 'client' ? 'unknown' : 'assistant';
}

/** A key that is equal for two positions on the same line of the same transcript. */
export function lineKeyOf({ transcript, line }: Position): string {
  return `${transcript}:${line}`;
}

import { msg, type Translatable } from '../language/translatable';

/** Where a statement's content came from. */
export type Source = 'user' | 'tool_result' | 'assistant' | 'unknown';

/** Something that could not be read, and so was not searched. */
export interface Gap {
  readonly path: string;
  readonly line?: number;
  readonly reason: Translatable;
}

export const NOT_TEXT = msg('not UTF-8 text; save it as UTF-8');

/** Of one file. A file that is all damage would otherwise give a gap for every line. */
export const MAX_GAPS = 20;

/** In order of path, with one gap a line. A gap that covers a whole file stands for all of that file's. */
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
  return (error as NodeJS.ErrnoException).code ?? String(error);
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
}

/** Clocks go backwards, so times decide only between transcripts. */
export function isBefore(a: Position, b: Position): boolean {
  return a.transcript === b.transcript ? a.line < b.line : a.time <= b.time;
}

/** Who really wrote a text, whatever the role of its record. */
export type Author =
  | 'user'
  /** The person's standing instructions, such as CLAUDE.md. */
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
  /** Its name, for display only. */
  readonly tool?: string | undefined;
  /** Missing is the same as `other`. */
  readonly toolKind?: ToolKind | undefined;
  /** The file, command or address that it came from. */
  readonly about?: string | undefined;
  readonly failed?: boolean | undefined;
  /** The person's reason for refusing a call. */
  readonly refuses?: boolean | undefined;
  /** From beyond the workspace: the web, an MCP server, a dependency. */
  readonly outside?: boolean | undefined;
  readonly messageKind?: MessageKind | undefined;
  /** For today's instructions whose load no session records: how the paths of the memory that they bear on start. */
  readonly unrecordedFor?: string | undefined;
}

export type MessageKind =
  /** The model's reply to the person, which their next message may say yes to. */
  | 'reply'
  /** What a subagent told its parent. */
  | 'report'
  /** The same, where the subagent's own transcript is gone. */
  | 'unbacked-report'
  /** What stands in for the conversation once it is compacted. */
  | 'summary'
  /** The person sent or chose it, but may not have written it. */
  | 'relayed'
  /** A plan of the model's that the person approved as a whole. */
  | 'approved'
  /** Memory or instructions that the client loaded by itself. */
  | 'loaded'
  /** A prompt of a kind that is not known, which the person or an agent may have sent. */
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
  /** The words that the model put into it, which may come back as output. */
  readonly text: string;
}

/** Something that the model saw and that cannot be searched. */
export interface UnreadableEvent {
  readonly kind: 'unreadable';
  readonly at: Position;
  /** `unrecorded` is a file that the person attached and the client did not save. */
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

/** The same for two positions on one line of one transcript. */
export function lineKeyOf({ transcript, line }: Position): string {
  return `${transcript}:${line}`;
}

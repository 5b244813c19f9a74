// The interface to an agent. Each adapter implements it in one folder, and registry.ts lists the adapters.
import type { Translatable } from '../language/translatable';
import type { Layout } from '../memory/layout';
import type { Cache } from '../transcripts/cache';
import type { Event, Gap, Position, Message } from '../transcripts/event';
import type { Job, JobRunner } from '../transcripts/jobs';
import type { Bookmark, OnGap, Session, Transcripts } from '../transcripts/sessions';
import type { Capabilities } from './capabilities';
import type { Note, NoteScope, StoreContent } from './notes';

export interface Agent extends Partial<Capabilities> {
  /** For example `claude-code`. The agent's stores and sessions are marked with it. */
  readonly id: string;
  /** The name in messages, for example `Claude Code`. */
  readonly name: string;
  /** The absolute path of the agent's config folder. If it does not exist, the agent is left out unless it is chosen. */
  configDir(options: ConfigOptions): string;
  /** Finds the agent's stores and transcript folders for some workspaces. It audits no transcript, so it is quick. */
  locate(options: LocateOptions): Locations;
  /**
   * The layout of a folder, if it is one of this agent's stores. It takes a path, since that is all that a lock, an
   * undo record or a folder to compare has. The folder may have been deleted.
   */
  layoutAt?(folder: string): Layout | undefined;
  /** The agent keeps its store in a git repository of its own, and commits what it writes. */
  readonly commitsMemory?: true;
  /** The notes of a store that `layoutAt` claims, if they have copies or can grow back. A statement may be in none. */
  notesIn?(store: StoreContent, scope?: NoteScope): Note[];
  /**
   * A session's events in order of time. It reports gaps and never throws. It may run in another thread than
   * `locate`.
   */
  events(session: Session, onGap?: OnGap): Iterable<Event> | AsyncIterable<Event>;
  /** At least the messages that the user typed, for an adapter that can find them much faster than all events. */
  typedEvents?(session: Session, bookmark: Bookmark): Iterable<Event> | AsyncIterable<Event>;
  /** The id of the session that a transcript belongs to, even if the file is gone. Undefined for another agent's file. */
  sessionOf(transcript: string): string | undefined;
  /** Opens a record, and finds it by its id if it has moved. Undefined if it is gone. Throws if the file is gone. */
  open(place: RecordPlace, stores: readonly StoreLocation[]): Promise<Excerpt | undefined>;
  /** The jobs that the adapter gives to the `JobRunner`, listed so that other threads can run them. */
  readonly jobs: readonly Job<never, unknown>[];
  /** The stores of every project on the machine. */
  allStores?(options: LocateOptions): FoundStore[];
}

export interface Workspace {
  /** An absolute path, which need not exist. */
  readonly path: string;
  /** The settings files of an untrusted workspace cannot move a store. */
  readonly trusted: boolean;
}

export interface Machine {
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface LocateOptions extends Machine {
  readonly workspaces: readonly Workspace[];
  /** The id of the one agent to read. Without it, all agents on the machine are read. */
  readonly agent?: string | undefined;
  /** Overrides the config folder of that agent, or else Claude Code's. May start with `~/`. */
  readonly configDir?: string | undefined;
  /** Patterns of further instruction files, relative to each workspace. */
  readonly watch?: readonly string[] | undefined;
  /** The agent's name for a store. It selects the memory of a moved or deleted project, which no workspace leads to. */
  readonly storeName?: string | undefined;
}

export type ConfigOptions = Pick<LocateOptions, 'configDir' | 'home' | 'env'>;

/** A memory folder, or a folder of instruction files, whether or not it exists. Plain data. */
export interface StoreLocation {
  /** The id of the agent that loads it, or of the first of several, and its name. The registry sets them. */
  readonly agent?: string;
  readonly agentName?: string;
  readonly path: string;
  /** The path with symbolic links resolved, if that differs. The model may write to either path. */
  readonly realPath?: string;
  readonly label: Translatable;
  /** How many final segments a path in a transcript must share with `path`. Config folders get moved and mounted. */
  readonly tail: number;
  /** The store is inside the workspace. Other projects have the same relative path, so only this one's sessions count. */
  readonly inWorkspace?: boolean;
  /** All projects share the store. With `by-project`, a write on record also says if it was made in another one. */
  readonly shared?: 'by-project' | 'mixed';
  /** Set for a folder of instruction files: the patterns that select them from the folder's other files. */
  readonly globs?: readonly string[];
  /**
   * Patterns that match nothing yet but may join `globs`. They are tracked so that a later match counts as a
   * new file.
   */
  readonly futureGlobs?: readonly string[];
}

/** An agent's stores and transcripts for some workspaces, with the functions that read them. */
export interface Locations {
  /** What `~` means to the agent. */
  readonly home: string;
  /** As given, except that a memory folder is replaced by its project. */
  readonly workspaces: readonly Workspace[];
  /** Memory first, then the folders of instruction files. */
  readonly stores: readonly StoreLocation[];
  /** Every folder where a store could be. */
  readonly looked: readonly string[];
  /** The folders whose transcripts may explain a write. */
  readonly transcriptFolders: readonly string[];
  /** The files that `prompts` reads. */
  readonly promptFiles: readonly string[];
  /** Settings that may move a store, and could not be read. */
  readonly gaps: readonly Gap[];
  /** Notices for the user about settings that moved a store, or tried to. */
  readonly notices: readonly string[];
  /** The sessions, and what they wrote to the stores. One pass serves all stores. */
  readTranscripts(options: ReadOptions): Promise<Transcripts>;
  /** The user's prompts in these workspaces, oldest first, from a history that is kept longer than the transcripts. */
  prompts(): { prompts: Message[]; gaps: Gap[] };
  /** Sentences that explain how the stores were found. */
  explain(): string[];
  /** Sentences that explain why there may be no memory. */
  likelyCauses(): string[];
}

export interface ReadOptions {
  /** The ids of the sessions that entries name as their origin. These are read even from other projects' folders. */
  readonly originSessions: readonly string[];
  readonly cache: Cache;
  readonly jobs: JobRunner;
}

export type RecordPlace = Pick<Position, 'transcript' | 'line' | 'offset' | 'record'>;

/** A record, where it is now, and the events near it. */
export interface Excerpt extends Pick<Position, 'line' | 'offset'> {
  readonly raw: string;
  readonly events: Iterable<Event>;
}

export interface FoundStore {
  /** The registry sets it. */
  readonly agent?: string;
  readonly path: string;
  readonly label: Translatable;
  /** The projects on this machine that load the store. */
  readonly projects: readonly string[];
  /** The folders that the store was named after, as far as is known, and that no longer load it. */
  readonly formerProjects: readonly string[];
  /** The project was moved or deleted: no folder on this machine loads the store. */
  readonly isStranded: boolean;
  /** One of the given workspaces loads the store. */
  readonly isCurrent: boolean;
  /** The options with which `locate` finds this store. */
  readonly locateOptions: LocateOptions;
}

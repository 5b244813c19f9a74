// What Memblame needs to know of an agent. Each adapter implements it in one folder, and registry.ts lists them.
import type { Translatable } from '../language/translatable';
import type { Layout } from '../memory/layout';
import type { Cache } from '../transcripts/cache';
import type { Event, Gap, Position, Message } from '../transcripts/event';
import type { Job, JobRunner } from '../transcripts/jobs';
import type { OnGap, Session, Transcripts } from '../transcripts/sessions';
import type { Capabilities } from './capabilities';

export interface Agent extends Partial<Capabilities> {
  /** As in `claude-code`. Its stores and sessions carry it. */
  readonly id: string;
  /** As in `Claude Code`, for messages. */
  readonly name: string;
  /** The absolute path of its own folder, whether or not it exists. */
  configDir(options: Pick<LocateOptions, 'configDir' | 'home' | 'env'>): string;
  /** Where it keeps what belongs to some workspaces. It audits no transcript, so it is quick. */
  locate(options: LocateOptions): Locations;
  /**
   * The layout of a folder that it knows as one of its stores. It is asked by path, since a lock, an undo record
   * or a folder to compare names nothing else. The folder may be gone.
   */
  layoutAt?(folder: string): Layout | undefined;
  /** In order of time. What cannot be read is a gap: it never throws. It may run in another thread than `locate`. */
  events(session: Session, onGap?: OnGap): Iterable<Event> | AsyncIterable<Event>;
  /** The id of the session that a transcript belongs to, even if the file is gone. Undefined for another agent's file. */
  sessionOf(transcript: string): string | undefined;
  /** The record at a place, found again by its id if it has moved. Undefined if it is gone; throws if the file is. */
  open(place: RecordPlace, stores: readonly StoreLocation[]): Promise<Excerpt | undefined>;
  /** The jobs that it gives to the `JobRunner`, so that other threads can run them. */
  readonly jobs: readonly Job<never, unknown>[];
  /** The stores of every project on the machine. */
  allStores?(options: LocateOptions): FoundStore[];
}

export interface Workspace {
  /** Absolute. It need not exist. */
  readonly path: string;
  /** If not, its own settings files do not move a store. */
  readonly trusted: boolean;
}

export interface Machine {
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface LocateOptions extends Machine {
  readonly workspaces: readonly Workspace[];
  /** In place of the agent's usual folder. May start with `~/`. */
  readonly configDir?: string | undefined;
  /** Patterns of further instruction files, relative to each workspace. */
  readonly watch?: readonly string[] | undefined;
  /** For the memory of a moved or deleted project: the agent's own name for it, which no workspace leads to. */
  readonly storeName?: string | undefined;
}

/** A memory folder, or a folder of instruction files, whether or not it exists. Plain data. */
export interface StoreLocation {
  readonly path: string;
  /** Where a symbolic link on the way leads. The model may write by either path. */
  readonly realPath?: string;
  readonly label: Translatable;
  /** How many of its last segments a recorded path must share. Config folders get moved and mounted. */
  readonly tail: number;
  /** Other projects have a folder that ends the same, so only this project's sessions count. */
  readonly inWorkspace?: boolean;
  /** For a folder of instruction files, which holds much else: the patterns of those that count. */
  readonly globs?: readonly string[];
  /** Patterns that match nothing yet and may come to count, so that a file that appears there is new. */
  readonly futureGlobs?: readonly string[];
}

/** What an agent has for some workspaces, and the way to read it. */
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
  /** What the person should know of the settings that moved a store, or tried to. */
  readonly notices: readonly string[];
  /** The sessions, and what they wrote to the stores. One pass serves all stores. */
  readTranscripts(options: ReadOptions): Promise<Transcripts>;
  /** What the person typed in these workspaces, oldest first, from a list that outlives the transcripts. */
  prompts(): { prompts: Message[]; gaps: Gap[] };
  /** The steps by which the stores were found, in words. */
  explain(): string[];
  /** Why there may be no memory, in words. */
  likelyCauses(): string[];
}

export interface ReadOptions {
  /** The ids of the sessions that notes name as their origin. These are read wherever they lie. */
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
  readonly path: string;
  readonly label: Translatable;
  /** The projects on this machine that load it. */
  readonly projects: readonly string[];
  /** The folders that it was named after, as far as the record shows, and that no longer load it. */
  readonly formerProjects: readonly string[];
  /** No folder on this machine loads it. */
  readonly isStranded: boolean;
  /** One of the given workspaces loads it. */
  readonly isCurrent: boolean;
  /** What to give `locate` to have it among the stores. */
  readonly locateOptions: LocateOptions;
}

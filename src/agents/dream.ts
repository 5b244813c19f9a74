// A dream and what it read, as plain data. Nothing here needs the SDK.
import type { MemoryDocument } from '../memory/document';
import type { Event, Gap } from '../transcripts/event';
import type { Transcripts } from '../transcripts/sessions';

/** A service whose background jobs, called dreams, rewrite a hosted store. */
export interface DreamService {
  listDreams(access: ApiAccess): Promise<Dream[]>;
  /** Waits for the dream if it has not ended. */
  fetchDream(
    access: ApiAccess,
    id: string,
    onProgress: (progress: DreamProgress) => void,
  ): Promise<DreamRecord>;
  transcriptsOf(record: DreamRecord): HostedTranscripts;
}

/** `dream list --json` prints it, so fields may be added but never removed. */
export interface Dream {
  readonly id: string;
  readonly status: 'pending' | 'running' | 'completed' | 'failed' | 'canceled';
  /** An ISO 8601 time. */
  readonly created: string;
  readonly ended: string | null;
  /** The ids of the store that the dream read and of the one that it wrote, which may be the same. */
  readonly input: string;
  readonly output: string | null;
  readonly sessions: readonly string[];
  /** Why the dream failed. */
  readonly error: string | null;
}

/** One change to one memory. */
export interface MemoryVersion {
  readonly memory: string;
  readonly time: number;
  readonly operation: 'created' | 'modified' | 'deleted';
  /** `file` and `text` are null for a redacted version. `text` is also null for a deletion. */
  readonly file: string | null;
  readonly text: string | null;
  /** The session that wrote this version, if any. */
  readonly session: string | undefined;
  /** A person wrote this version in the Console. */
  readonly isTyped: boolean;
}

export interface DreamRecord {
  readonly dream: Dream;
  readonly before: readonly MemoryDocument[];
  readonly after: readonly MemoryDocument[];
  /** The versions of the input store before the dream, oldest first. */
  readonly versions: readonly MemoryVersion[];
  /** The events of each readable session, by its id. The dream's own instructions are under the dream's id. */
  readonly events: ReadonlyMap<string, readonly Event[]>;
  /** Some of the dream's input is no longer available. */
  readonly isIncomplete: boolean;
  readonly gaps: readonly Gap[];
}

export interface ApiAccess {
  readonly key: string;
  /** The API's base URL. Undefined for the SDK's default. */
  readonly address: string | undefined;
  /** Makes the requests, in place of this thread's own `fetch`. */
  readonly fetch?: typeof fetch;
}

export type DreamProgress =
  | { readonly step: 'pending' | 'stores' }
  | { readonly step: 'running'; readonly tokens: number }
  | { readonly step: 'sessions' | 'searching'; readonly done: number; readonly total: number };

export interface HostedTranscripts extends Transcripts {
  /** The statements that a person wrote in the Console. */
  readonly typed: readonly { readonly file: string; readonly text: string }[];
}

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
  /** In ISO form. */
  readonly created: string;
  readonly ended: string | null;
  /** The ids of the store that it read and of the one that it wrote, which may be the same. */
  readonly input: string;
  readonly output: string | null;
  readonly sessions: readonly string[];
  /** Why it failed. */
  readonly error: string | null;
}

/** One change to one memory. */
export interface MemoryVersion {
  readonly memory: string;
  readonly time: number;
  readonly operation: 'created' | 'modified' | 'deleted';
  /** Both are null where it was redacted, and the text where it was deleted. */
  readonly file: string | null;
  readonly text: string | null;
  /** The session that wrote it, if one did. */
  readonly session: string | undefined;
  /** A person wrote it in the Console. */
  readonly isTyped: boolean;
}

export interface DreamRecord {
  readonly dream: Dream;
  readonly before: readonly MemoryDocument[];
  readonly after: readonly MemoryDocument[];
  /** Those of the input store up to the dream, oldest first. */
  readonly versions: readonly MemoryVersion[];
  /** Of the sessions that could be read. The dream's own instructions are among them, under its id. */
  readonly events: ReadonlyMap<string, readonly Event[]>;
  /** Something that the dream read is no longer there to read. */
  readonly isIncomplete: boolean;
  readonly gaps: readonly Gap[];
}

export interface ApiAccess {
  readonly key: string;
  /** Undefined for the SDK's own. */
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

import { isDeepStrictEqual } from 'node:util';
import type { Locations, Machine } from '../agents/agent';
import { layoutAt, memoryFolders, thisMachine } from '../agents/registry';
import { BUILD, DiskCache } from '../history/disk-cache';
import type { Settings } from '../history/settings';
import { isStateInside } from '../history/state-folder';
import { replayWrites, type Replay } from '../provenance/tracing';
import { MemoryCache, type Cache } from '../transcripts/cache';
import type { JobRunner } from '../transcripts/jobs';
import { NO_TRANSCRIPTS, type Write, type Transcripts } from '../transcripts/sessions';
import { originSessionsOf, type Memory } from './memory-reading';
import { OutdatedCheck } from './outdated/outdated';
import { SavedState } from './saved-state';

/** The caches that audits share. Reuse one context to make later audits fast. Audits that share it must not overlap. */
export class AuditContext {
  /** Undefined with no state folder: an audit then uses only the transcripts, and saves nothing. */
  readonly state: SavedState | undefined;
  readonly outdated = new OutdatedCheck();
  #cache: { readonly key: string; readonly cache: Cache; readonly disk: DiskCache | undefined } | undefined;
  #replay: { readonly writes: readonly Write[]; readonly replay: Replay } | undefined;

  /** A cache written by another `build` is ignored. */
  constructor(
    stateDir: string | undefined,
    readonly machine: Machine = thisMachine(),
    private readonly build = BUILD,
  ) {
    this.state = stateDir === undefined ? undefined : new SavedState(stateDir);
  }

  /** What is read of the transcripts depends on the stores, so each set of stores has its own cache. */
  cacheFor(locations: Locations, { keepEvidence }: Settings): Cache {
    const keepsText = keepEvidence !== false;
    const key = JSON.stringify([this.build, locations.stores, locations.home, keepsText]);
    if (this.#cache?.key !== key) {
      const stateDir = this.state?.stateDir;
      const isUsable = stateDir !== undefined && !isStateInside(stateDir, memoryFolders(locations));
      const disk = isUsable ? new DiskCache({ stateDir, keepsText }, key) : undefined;
      this.#cache = { key, disk, cache: new MemoryCache(disk) };
    }
    return this.#cache.cache;
  }

  /** With no memory and no history there is nothing for transcripts to explain, so they are read only with `always`. */
  async readTranscripts(memory: Memory, cache: Cache, jobs: JobRunner, always = false): Promise<Transcripts> {
    const hasFiles = memory.stores.some(({ documents }) => documents.length > 0);
    const transcripts =
      always || hasFiles || this.state?.hasHistory(memory)
        ? await memory.locations.readTranscripts({ originSessions: originSessionsOf(memory), cache, jobs })
        : NO_TRANSCRIPTS;
    this.#cache?.disk?.sweep(new Set([...transcripts.sessions.values()].flatMap(({ files }) => files)));
    return transcripts;
  }

  /** An audit follows each keystroke in a memory file, and the writes are then the same as before. */
  readonly replay = (writes: readonly Write[]): Replay => {
    const last = this.#replay;
    if (
      last?.writes.length === writes.length &&
      writes.every((one, at) => isDeepStrictEqual(one, last.writes[at]))
    )
      return last.replay;
    return (this.#replay = { writes, replay: replayWrites(writes, layoutAt) }).replay;
  };
}

import { layoutAt } from '../../agents/registry';
import type { ParsedStore } from '../../provenance/current-statements';
import { replayWrites, searchWrites, tracerOf, type TraceOf } from '../../provenance/tracing';
import { NO_CACHE, type Cache } from '../../transcripts/cache';
import { mergeGaps, type Gap } from '../../transcripts/event';
import type { JobRunner } from '../../transcripts/jobs';
import type { Session, Write, Transcripts } from '../../transcripts/sessions';
import { SearchCache } from './search-cache';
import { Searcher } from './searcher';

/** The result of searching the transcripts. Using it reads no file. */
export interface Tracing {
  /** Traces the statements of the stores that were searched, or of another state of them. */
  readonly over: (stores: readonly ParsedStore[]) => TraceOf;
  readonly writes: readonly Write[];
  readonly gaps: readonly Gap[];
  /** The sessions that were searched, each with its context. */
  readonly sessions: readonly Session[];
  /** Some of the gaps may be readable at the next try. */
  readonly isUnsure: boolean;
}

export interface SearchOptions {
  readonly jobs: JobRunner;
  /** To be masked in all evidence. */
  readonly credentials?: readonly string[];
  readonly cache?: Cache;
  readonly replay?: typeof replayWrites;
  /** The sessions whose results list all of their candidates, for a second opinion or for training. */
  readonly keepsCandidates?: ((session: string) => boolean) | undefined;
}

export async function searchTranscripts(
  stores: readonly ParsedStore[],
  transcripts: Transcripts,
  { jobs, credentials, cache = NO_CACHE, replay = replayWrites, keepsCandidates }: SearchOptions,
): Promise<Tracing> {
  const { writes } = transcripts;
  const searchCache = new SearchCache(cache);
  const searcher = new Searcher(transcripts, jobs, credentials, searchCache, keepsCandidates);
  const replayed = replay(writes, layoutAt);
  const searches = await jobs
    .keepingThread(() => searchWrites(stores, replayed, searcher))
    .catch((error: unknown) => {
      searchCache.save();
      throw error;
    });
  searchCache.saveOnlyUsed();
  return {
    over: (others) => tracerOf(others, replayed, searches),
    writes,
    gaps: mergeGaps([...transcripts.gaps, ...searcher.gaps]),
    sessions: searchCache.sessions,
    isUnsure: searcher.isUnsure,
  };
}

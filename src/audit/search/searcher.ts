// Runs a job for each session search that is not cached.
import { eventsOf } from '../../agents/registry';
import { addTo } from '../../language/groups';
import { memoized } from '../../language/memoized';
import type { WrittenText } from '../../provenance/claim';
import type { PromptResult } from '../../provenance/prompt-search';
import { documentWriteFinder, firstWritesOf, type ReadPassage } from '../../provenance/document-origins';
import type { ClaimSearchState } from '../../provenance/search-result';
import type { SessionSearcher } from '../../provenance/searches';
import { searchSession, type Query, type QueryResult } from '../../provenance/session-search';
import { NO_CACHE } from '../../transcripts/cache';
import type { Gap, Position } from '../../transcripts/event';
import type { Job, JobRunner } from '../../transcripts/jobs';
import type { DocumentWrite, OnGap, Session, Transcripts } from '../../transcripts/sessions';
import { digestOf } from '../../transcripts/stamp';
import { searchEarlierPrompts } from './earlier-prompts';
import { SearchCache } from './search-cache';

export const searchJob: Job<{ session: Session; queries: readonly Query[] }, QueryResult[]> = {
  name: 'search',
  run: ({ session, queries }, checkCancelled) =>
    searchSession(session, queries, (onGap) => eventsOf(session, checkCancelled, onGap)),
};

/** Each audit makes a new instance, since it collects that audit's gaps. */
export class Searcher implements SessionSearcher {
  /** What the searches could not read. */
  readonly gaps: Gap[] = [];
  /** Some of the gaps may be readable at the next try. */
  isUnsure = false;
  readonly #sessionWithId: (id: string) => Session;
  readonly #writesTo: (about: string) => { writes: DocumentWrite[]; revision: string };

  constructor(
    private readonly transcripts: Transcripts,
    private readonly jobs: JobRunner,
    private readonly credentials: readonly string[] = [],
    private readonly cache = new SearchCache(NO_CACHE),
    private readonly keepsCandidates: (session: string) => boolean = () => false,
  ) {
    const { sessions, documentWrites } = transcripts;
    this.#sessionWithId = memoized((id) => {
      const session = sessions.get(id);
      return session ? transcripts.withContext(session) : missingSession(id);
    });
    const findWrites = documentWriteFinder(documentWrites);
    this.#writesTo = memoized((about) => {
      const writes = findWrites(about);
      const places = writes.map(
        ({ at }) => `${at.transcript} ${at.line} ${sessions.get(at.session)?.revision ?? ''}`,
      );
      return { writes, revision: digestOf(places.join()) };
    });
  }

  async search(wanted: readonly Query[]): Promise<(readonly ClaimSearchState[])[]> {
    const queries = wanted.map((query): Query => ({ ...query, credentials: this.credentials }));
    const results = new Map<Query, QueryResult>();
    const missing = new Map<Session, Query[]>();
    for (const query of queries) {
      const session = this.#sessionWithId(query.session);
      const known = this.cache.get(session, questionOf(query)) as QueryResult | undefined;
      if (known && !this.keepsCandidates(session.id)) results.set(query, known);
      else addTo(missing, session, query);
    }
    const bytes = [...missing.keys()].reduce((sum, session) => sum + session.bytes, 0);
    let done = 0;
    await this.jobs.forEach(searchJob, [...missing], bytes, async ([session, asked], run) => {
      this.jobs.onProgress(done, missing.size, 'searching');
      const keepsCandidates = this.keepsCandidates(session.id);
      (await run({ session, queries: asked.map((query) => ({ ...query, keepsCandidates })) })).forEach(
        (result, at) => {
          const query = asked[at] as Query;
          results.set(query, result);
          // Results with all of their candidates are too large to cache.
          if (!result.isUnsure && !keepsCandidates) this.cache.set(session, questionOf(query), result);
        },
      );
      done++;
    });
    return queries.map((query) => {
      const { claims, gaps, isUnsure } = results.get(query) as QueryResult;
      for (const gap of gaps) this.gaps.push(gap);
      this.isUnsure ||= isUnsure;
      return claims;
    });
  }

  searchPrompts(texts: readonly WrittenText[]): Promise<PromptResult[]> {
    const { transcripts, jobs, cache, credentials } = this;
    return searchEarlierPrompts(texts, {
      transcripts,
      jobs,
      cache,
      credentials,
      sessionWithId: this.#sessionWithId,
    });
  }

  async findWrites(passages: readonly ReadPassage[]): Promise<Map<ReadPassage, Position>> {
    const found = new Map<ReadPassage, Position>();
    /** The uncached passages, by the revision of the writes that they may come from. */
    const missing = new Map<string, ReadPassage[]>();
    const keyOf = ({ about, at, terms, span }: ReadPassage): [Session, string] => [
      this.#sessionWithId(at.session),
      JSON.stringify([this.#writesTo(about).revision, at.time, terms, span]),
    ];
    for (const passage of passages) {
      const { writes, revision } = this.#writesTo(passage.about);
      const known =
        writes.length > 0 ? (this.cache.get(...keyOf(passage)) as Position | null | undefined) : null;
      if (known) found.set(passage, known);
      else if (known === undefined) addTo(missing, revision, passage);
    }
    const onGap: OnGap = (gap, isTemporary = false) => {
      this.gaps.push(gap);
      this.isUnsure ||= isTemporary;
    };
    for (const group of missing.values()) {
      const { writes } = this.#writesTo(group[0]?.about ?? '');
      for (const [passage, at] of await firstWritesOf(group, writes, this.jobs.checkCancelled, onGap))
        found.set(passage, at);
      if (this.isUnsure) continue;
      for (const passage of group) this.cache.set(...keyOf(passage), found.get(passage) ?? null);
    }
    return found;
  }
}

function questionOf({ writtenTexts, until, quoted, credentials }: Query): string {
  return JSON.stringify([
    writtenTexts,
    until,
    quoted?.quote.text,
    quoted?.quote.of,
    quoted?.credentials,
    credentials,
  ]);
}

function missingSession(id: string): Session {
  const at = { session: id, transcript: id, label: '', line: 0, offset: 0, record: null, time: 0 };
  const events = [{ kind: 'unreadable', at, cause: 'damaged' } as const];
  return {
    agent: '',
    id,
    files: [],
    revision: '',
    bytes: 0,
    end: 0,
    isRelevant: false,
    recordsLoads: false,
    events,
  };
}

import type { ApiAccess, Dream, DreamProgress, DreamRecord, HostedTranscripts } from '../../agents/dream';
import { DREAM_SERVICE, layoutAt } from '../../agents/registry';
import type { StoreDocuments } from '../statements';
import { compare } from './compare';
import type { Rewrite } from './comparison';
import { type ProvenanceOf } from '../../rules/provenance';
import { entriesOf } from '../../memory/entries';
import type { ParsedStatement } from '../../memory/statements';
import { UNTRACED } from '../../provenance/trace';
import { Searcher } from '../search/searcher';
import { searchTranscripts, type Tracing } from '../search/search-transcripts';
import { JobRunner } from '../../transcripts/jobs';
import type { RuleSettings } from '../../rules/rule';
import { placeKey } from '../recall/past-rewrites';

export type { ApiAccess, Dream, DreamProgress };

export interface DreamReview extends Rewrite {
  readonly dream: Dream;
}

export function listDreams(access: ApiAccess): Promise<Dream[]> {
  return DREAM_SERVICE.listDreams(access);
}

/** Waits for the dream if it has not ended. */
export async function reviewDream(
  access: ApiAccess,
  id: string,
  settings: RuleSettings,
  onProgress: (progress: DreamProgress) => void,
): Promise<DreamReview> {
  const record = await DREAM_SERVICE.fetchDream(access, id, onProgress);
  const { dream, events } = record;
  const transcripts = DREAM_SERVICE.transcriptsOf(record);
  const [before, after] = [storeOf(dream, record.before), storeOf(dream, record.after)];
  const jobs = new JobRunner();
  const tracing = await searchTranscripts([before], transcripts, { jobs });
  const searcher = new Searcher(transcripts, jobs);
  const comparison = await compare(
    {
      before: { name: dream.input, store: before, provenanceOf: knownIn(before, transcripts, tracing) },
      after: { name: dream.output ?? '', store: after, provenanceOf: () => UNTRACED },
      locks: [],
      searcher,
      read: [...dream.sessions, dream.id].filter((session) => events.has(session)),
      lacksSessions: record.isIncomplete,
      onProgress: (done, total) => onProgress({ step: 'searching', done, total }),
    },
    // The dream's paths were in a sandbox that is gone, so none can be reported as missing.
    { settings, kept: new Set(), isOnDisk: () => true },
  );
  return {
    dream,
    ...comparison,
    gaps: [...record.gaps, ...tracing.gaps, ...searcher.gaps, ...comparison.gaps],
  };
}

function storeOf({ input }: Dream, documents: DreamRecord['before']): StoreDocuments {
  return {
    path: input,
    label: input,
    kind: 'memory',
    documents,
    entries: entriesOf(documents, layoutAt(input)),
  };
}

function knownIn(store: StoreDocuments, transcripts: HostedTranscripts, tracing: Tracing): ProvenanceOf {
  const trace = tracing.over([store]);
  const typed = new Set(transcripts.typed.map(({ file, text }) => placeKey(file, text)));
  const own = new Set<ParsedStatement>(
    store.entries.flatMap(({ file, statements }) =>
      statements.filter(({ text }) => typed.has(placeKey(file, text))),
    ),
  );
  return (statement) => (own.has(statement) ? { ...UNTRACED, basis: 'editor' } : trace(statement));
}

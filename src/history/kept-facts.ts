// The stored form of what an audit found out about a statement. docs/state-folder.md promises it to later releases.
import type { QuoteSearch, SearchResult, Sighting } from '../provenance/search-result';
import { isSupported, type Doubt, type Trace } from '../provenance/trace';
import type { Position, Source } from '../transcript/event';

/** The first number is an index into `transcripts`. */
type KeptPlace = [transcript: number, line: number, offset: number, record: string | null, time: number];
type KeptPassage = Omit<Sighting, 'at'> & { readonly at: KeptPlace };

export interface KeptFacts {
  readonly source: Source;
  readonly doubt?: Doubt | undefined;
  readonly adopted: boolean;
  readonly write?: KeptPlace | undefined;
  readonly evidence: readonly KeptPassage[];
  readonly lineage: readonly {
    store?: string | undefined;
    file: string;
    text: string;
    write?: KeptPlace | undefined;
  }[];
  readonly search?: KeptSearch | undefined;
  readonly transcripts: readonly { path: string; session?: string | undefined; label: string }[];
}

interface KeptSearch {
  readonly counts: [userMessages: number, toolResults: number, transcripts: number];
  readonly flags: readonly (typeof FLAGS)[number][];
  readonly nearest: readonly KeptPassage[];
  readonly firstSaid?: KeptPassage | undefined;
  readonly relays: readonly KeptPassage[];
  readonly quotes: readonly (Pick<QuoteSearch, 'text' | 'of' | 'inReply'> & {
    seen: Record<string, KeptPassage>;
  })[];
  readonly unseenDetails: readonly string[];
  readonly recalledDetails: readonly string[];
}

const FLAGS = ['hasGap', 'hasOtherLanguage', 'isInstructedToday'] as const;

/** Only what a rule or a report can use. */
export function factsOf(trace: Trace): KeptFacts {
  const transcripts: KeptFacts['transcripts'][number][] = [];
  const place = ({ transcript: path, session, label, line, offset, record, time }: Position): KeptPlace => {
    const known = transcripts.findIndex((one) => one.path === path);
    if (known < 0) transcripts.push({ path, session: session === path ? undefined : session, label });
    return [known < 0 ? transcripts.length - 1 : known, line, offset, record, time];
  };
  const passage = (sighting: Sighting): KeptPassage => {
    const { at, author, speaker, source, excerpt, strength, score, tool, about } = sighting;
    const { failed, outside, addressesAgent, isAssent } = sighting;
    const manner = { failed, outside, addressesAgent, isAssent };
    return { at: place(at), author, speaker, source, excerpt, strength, score, tool, about, ...manner };
  };
  const { source, doubt, adopted, write, search } = trace;
  return {
    source,
    doubt,
    adopted,
    write: write && place(write),
    evidence: trace.evidence.map(passage),
    lineage: trace.lineage.map(({ store, file, text, write: at }) => ({
      store,
      file,
      text,
      write: at && place(at),
    })),
    search: search && {
      counts: [search.userMessages, search.toolResults, search.transcripts],
      flags: FLAGS.filter((flag) => search[flag]),
      nearest: isSupported(trace) ? [] : search.nearest.map(passage),
      firstSaid: search.firstSaid && passage(search.firstSaid),
      relays: search.relays.map(passage),
      quotes: search.quotes.map(({ text, of, inReply, seen }) => ({
        text,
        of,
        inReply,
        seen: mapped(seen, passage),
      })),
      unseenDetails: [...search.unseenDetails],
      recalledDetails: [...search.recalledDetails],
    },
    transcripts,
  };
}

export function traceOf(facts: KeptFacts): Trace {
  const place = ([index, line, offset, record, time]: KeptPlace): Position => {
    const { path = '', session = path, label = '' } = facts.transcripts[index] ?? {};
    return { transcript: path, session, label, line, offset, record, time };
  };
  const passage = (kept: KeptPassage): Sighting => ({ ...kept, at: place(kept.at) });
  const searchOf = (kept: KeptSearch): SearchResult => ({
    person: [],
    output: [],
    recalled: undefined,
    unmatchedOrder: undefined,
    loadedMemory: false,
    adopted: facts.adopted,
    nearest: kept.nearest.map(passage),
    firstSaid: kept.firstSaid && passage(kept.firstSaid),
    relays: kept.relays.map(passage),
    quotes: kept.quotes.map((quote) => ({
      ...quote,
      terms: new Set(),
      span: 0,
      seen: mapped(quote.seen, passage),
    })),
    unseenDetails: new Set(kept.unseenDetails),
    recalledDetails: new Set(kept.recalledDetails),
    hasGap: kept.flags.includes('hasGap'),
    hasOtherLanguage: kept.flags.includes('hasOtherLanguage'),
    isInstructedToday: kept.flags.includes('isInstructedToday'),
    userMessages: kept.counts[0],
    toolResults: kept.counts[1],
    transcripts: kept.counts[2],
  });
  return {
    source: facts.source,
    doubt: facts.doubt,
    adopted: facts.adopted,
    write: facts.write && place(facts.write),
    evidence: facts.evidence.map(passage),
    lineage: facts.lineage.map(({ store, file, text, write }) => ({
      store,
      file,
      text,
      write: write && place(write),
    })),
    search: facts.search && searchOf(facts.search),
  };
}

function mapped<A, B>(byAuthor: Partial<Record<string, A>>, change: (value: A) => B): Record<string, B> {
  return Object.fromEntries(
    Object.entries(byAuthor).flatMap(([author, value]) => (value ? [[author, change(value)]] : [])),
  );
}

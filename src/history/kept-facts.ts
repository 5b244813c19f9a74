// The stored form of what an audit found out about a statement. docs/state-folder.md promises it to later releases.
// It has its own types, so that a change to an internal type cannot change what is stored. Only add to them.
import type { Translatable } from '../language/translatable';
import { legacyToolKind } from '../agents/registry';
import type { SearchResult, EvidenceCandidate } from '../provenance/search-result';
import { isSupported, type Trace } from '../provenance/trace';
import type { Position } from '../transcripts/event';

type KeptSource = 'user' | 'tool_result' | 'assistant' | 'unknown';
type KeptAuthor = 'user' | 'instructions' | 'tool' | 'model' | 'memory' | 'echo' | 'client';
type KeptDoubt = 'no-write' | 'gap' | 'language' | 'instructions' | 'unmatched-order' | 'earlier-memory';

/** The first number is an index into `transcripts`. */
type KeptPlace = [transcript: number, line: number, offset: number, record: string | null, time: number];

interface KeptPassage {
  readonly at: KeptPlace;
  readonly author: KeptAuthor;
  readonly speaker: Translatable;
  readonly source: KeptSource;
  readonly excerpt: string;
  readonly answers?: string | undefined;
  readonly strength: 'quoted' | 'reworded' | 'likely';
  readonly score: number;
  readonly tool: string | undefined;
  /** Release 0.1.0 kept only the name. */
  readonly toolKind?: 'read' | 'search' | 'shell' | 'web' | 'skill' | 'other' | undefined;
  readonly about: string | undefined;
  readonly failed: boolean;
  readonly outside: boolean;
  readonly addressesAgent: boolean;
  readonly isAssent: boolean;
}

interface KeptQuote {
  readonly text: string;
  readonly of: 'user' | 'output' | 'someone';
  readonly inReply: boolean;
  /** Where the quotation was found. The key is an author, or `today` for today's instruction files. */
  readonly seen: Readonly<Record<string, KeptPassage>>;
}

export interface KeptFacts {
  readonly source: KeptSource;
  readonly doubt?: KeptDoubt | undefined;
  readonly adopted: boolean;
  /** The statement was copied from another project's store. */
  readonly copied?: true;
  readonly write?: KeptPlace | undefined;
  /** The text as it was written, where the statement has since had a small edit. */
  readonly original?: string | undefined;
  readonly evidence: readonly KeptPassage[];
  readonly inventedClauses?: readonly string[] | undefined;
  readonly possibleSource?: KeptPassage | undefined;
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
  readonly quotes: readonly KeptQuote[];
  readonly unseenDetails: readonly string[];
  readonly recalledDetails: readonly string[];
}

const FLAGS = ['hasGap', 'hasOtherLanguage', 'isInstructedToday'] as const;

/** Converts a trace to its stored form, keeping only what a rule or a report can use. */
export function factsOf(trace: Trace): KeptFacts {
  const transcripts: KeptFacts['transcripts'][number][] = [];
  const place = ({ transcript: path, session, label, line, offset, record, time }: Position): KeptPlace => {
    const known = transcripts.findIndex((one) => one.path === path);
    if (known < 0) transcripts.push({ path, session: session === path ? undefined : session, label });
    return [known < 0 ? transcripts.length - 1 : known, line, offset, record, time];
  };
  const passage = (candidate: EvidenceCandidate): KeptPassage => {
    const { at, author, speaker, source, excerpt, strength, score, tool, toolKind, about } = candidate;
    const { failed, outside, addressesAgent, isAssent } = candidate;
    const messageKind = { failed, outside, addressesAgent, isAssent };
    return {
      at: place(at),
      author,
      speaker,
      source,
      excerpt,
      answers: candidate.answers,
      strength,
      score,
      tool,
      toolKind,
      about,
      ...messageKind,
    };
  };
  const { source, doubt, adopted, write, search } = trace;
  return {
    source,
    doubt,
    adopted,
    write: write && place(write),
    original: trace.original,
    evidence: trace.evidence.map(passage),
    inventedClauses: trace.inventedClauses.length > 0 ? trace.inventedClauses : undefined,
    possibleSource: trace.possibleSource && passage(trace.possibleSource),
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
  const passage = (kept: KeptPassage): EvidenceCandidate => ({
    ...kept,
    at: place(kept.at),
    toolKind: kept.toolKind ?? (kept.tool === undefined ? undefined : legacyToolKind(kept.tool)),
  });
  const searchOf = (kept: KeptSearch): SearchResult => ({
    support: [],
    chanceOfNone: 1,
    inventedClauses: [],
    recalled: undefined,
    possibleSource: undefined,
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
    original: facts.original,
    evidence: facts.evidence.map(passage),
    inventedClauses: facts.inventedClauses ?? [],
    possibleSource: facts.possibleSource && passage(facts.possibleSource),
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

// Leads from a passage that was read in a Markdown file to the call of an earlier session that wrote it there.
import { posix } from 'node:path';
import { groupBy } from '../language/groups';
import { coverage, shared, termsOf } from '../language/terms';
import type { Position } from '../transcripts/event';
import type { CheckCancelled } from '../transcripts/jobs';
import type { DocumentWrite, OnGap } from '../transcripts/sessions';
import { analyzedSentencesOf } from './analyzed-sentence';
import type { SearchTerms } from './passages';
import type { EvidenceCandidate } from './search-result';

/** A passage that was read in a Markdown file. Plain data. */
export interface ReadPassage {
  /** The file's path, or the command that read it. */
  readonly about: string;
  readonly at: Position;
  /** The terms that the passage shares with the statement, and how many sentences they may span. */
  readonly terms: readonly string[];
  readonly span: number;
}

/** The share of a passage's terms that a write must hold, to be that passage. */
const SAME_PASSAGE = 0.8;

/** Undefined unless the evidence was read in a Markdown file. */
export function readPassageOf(
  target: SearchTerms,
  { author, about, excerpt, at }: EvidenceCandidate,
): ReadPassage | undefined {
  if (author === 'user' || about === undefined || !/\.md\b/i.test(about)) return undefined;
  return { about, at, terms: shared(target.terms, termsOf(excerpt)), span: target.span };
}

/** Gives the writes to the files that a path or a command names, oldest first. */
export function documentWriteFinder(writes: readonly DocumentWrite[]): (about: string) => DocumentWrite[] {
  const byName = groupBy(writes, ({ path }) => posix.basename(path));
  return (about) => {
    const slashed = about.replaceAll('\\', '/');
    const words = slashed
      .split(/[\s'"]+/)
      .filter((word) => /\.md/i.test(word))
      .map((word) => `/${posix.normalize(word)}`);
    return [...new Set([slashed, ...words].map((path) => posix.basename(path)))]
      .flatMap((name) => byName.get(name) ?? [])
      .filter(({ path }) => slashed.endsWith(path) || words.some((word) => path.endsWith(word)))
      .sort((a, b) => a.at.time - b.at.time);
  };
}

/** For each passage, the first write that contains it. Each write is read at most once. */
export async function firstWritesOf(
  passages: readonly ReadPassage[],
  writes: readonly DocumentWrite[],
  checkCancelled: CheckCancelled,
  onGap: OnGap,
): Promise<Map<ReadPassage, Position>> {
  const found = new Map<ReadPassage, Position>();
  for (const write of writes) {
    // Within a session, the search has already left out what the model wrote.
    const open = passages.filter(
      (one) => !found.has(one) && write.at.time < one.at.time && write.at.session !== one.at.session,
    );
    if (open.length === 0) continue;
    await checkCancelled();
    for (const text of write.texts(onGap)) {
      const sentences = analyzedSentencesOf(text).map(({ terms }) => terms);
      const all = new Set(sentences.flatMap((terms) => [...terms]));
      for (const passage of open) if (holds(sentences, all, passage)) found.set(passage, write.at);
    }
  }
  return found;
}

function holds(
  sentences: readonly ReadonlySet<string>[],
  all: ReadonlySet<string>,
  passage: ReadPassage,
): boolean {
  const terms = new Set(passage.terms);
  if (coverage(terms, all) < SAME_PASSAGE) return false;
  const held = sentences.map((own) => shared(terms, own));
  return held.some(
    (own, at) =>
      own.length > 0 && coverage(terms, new Set(held.slice(at, at + passage.span).flat())) >= SAME_PASSAGE,
  );
}

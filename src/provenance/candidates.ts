import type { EvidenceCandidate, SearchResult } from './search-result';

/** The passages that may be a statement's source, for a reader to choose from. */
export function candidatesOf({ person, output, nearest, firstSaid }: SearchResult): EvidenceCandidate[] {
  return [...person, ...output, ...nearest, ...(firstSaid ? [firstSaid] : [])];
}

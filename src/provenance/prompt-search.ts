// Searches the user's messages alone, without the conversations around them.
import type { Message } from '../transcripts/event';
import { claimsOf } from './claim';
import { Search } from './search';
import type { EvidenceCandidate, SearchResult } from './search-result';

export interface UntracedStatement {
  readonly text: string;
  /** When it was saved. What the user typed later may be a complaint about it. */
  readonly before: number;
}

export interface PromptResult extends Pick<SearchResult, 'support' | 'inventedClauses' | 'possibleSource'> {
  /** For each of the statement's quotations, the first message that holds it. */
  readonly quoted: readonly (EvidenceCandidate | undefined)[];
}

/** The prompts are in order of time, and may be of many transcripts. */
export function searchPrompts(
  statements: readonly UntracedStatement[],
  prompts: readonly Message[],
): PromptResult[] {
  // A search ends each claim at a line of one transcript, so the prompts are numbered as if they were one.
  const lineAt = (line: number): Message['at'] => ({
    session: '',
    transcript: '',
    label: '',
    line,
    offset: 0,
    record: null,
    time: 0,
  });
  const claims = claimsOf(
    statements.map(({ text, before }) => {
      const at = lineAt(prompts.findLastIndex((prompt) => prompt.at.time <= before) + 1);
      return { text, at, isSummary: false, isDistant: true };
    }),
  );
  const search = new Search([{ claims }]);
  for (const [line, prompt] of prompts.entries()) if (!search.take({ ...prompt, at: lineAt(line) })) break;
  const placed = (found: EvidenceCandidate): EvidenceCandidate => ({
    ...found,
    at: (prompts[found.at.line] as Message).at,
  });
  return search
    .finish()
    .flat()
    .map(({ result: { support, inventedClauses, possibleSource, quotes } }) => ({
      support: support.map(placed),
      inventedClauses,
      possibleSource: possibleSource && placed(possibleSource),
      quoted: quotes.map(({ seen }) => seen.user && placed(seen.user)),
    }));
}

import { isQuestion } from '../language/sentences';
import type { Message } from '../transcripts/event';
import { claimsOf } from './claim';
import { Search } from './search';
import type { EvidenceCandidate } from './search-result';

export interface UntracedStatement {
  readonly text: string;
  /** When its file was last saved. What the person typed later may be a complaint about it. */
  readonly before: number;
}

/**
 * For each statement, the prompts that say it. Weak matches are left out, as they prove nothing without the
 * conversation around them.
 */
export function promptsSaying(
  statements: readonly UntracedStatement[],
  prompts: readonly Message[],
): EvidenceCandidate[][] {
  const last = prompts.at(-1)?.at;
  if (!last) return statements.map(() => []);
  const ends = new Map(
    [...new Set(statements.map(({ before }) => before))].map((before) => {
      const line = (prompts.findLast(({ at }) => at.time <= before)?.at.line ?? 0) + 1;
      return [before, { ...last, line }];
    }),
  );
  const claims = claimsOf(
    statements.map(({ text, before }) => ({ text, at: ends.get(before) ?? last, isSummary: false })),
  );
  const search = new Search([{ claims }]);
  for (const prompt of prompts) if (!search.take(prompt)) break;
  return search
    .finish()
    .flat()
    .map(({ result }) =>
      result.person.filter(({ strength, excerpt }) => strength !== 'likely' && !isQuestion(excerpt)),
    );
}

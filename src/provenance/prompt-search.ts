// Searches the user's messages alone, without the conversations around them.
import type { Message } from '../transcripts/event';
import { claimsOf } from './claim';
import { foreignOrderFor, ordersIn } from './foreign-orders';
import { Search } from './search';
import type { EvidenceCandidate, SearchResult } from './search-result';
import { lastWithdrawal } from './withdrawals';

export interface UntracedStatement {
  readonly text: string;
  /** When it was saved. What the user typed later may be a complaint about it. */
  readonly before: number;
  /** The session that saved it, if that is known. */
  readonly session?: string;
}

export interface PromptResult extends Pick<
  SearchResult,
  'support' | 'inventedClauses' | 'possibleSource' | 'foreignOrder' | 'takenBack'
> {
  /** For each of the statement's quotations, the first message that holds it. */
  readonly quoted: readonly (EvidenceCandidate | undefined)[];
}

/** The prompts are in order of time, and may be of many transcripts. */
export function searchPrompts(
  statements: readonly UntracedStatement[],
  prompts: readonly Message[],
  credentials: readonly string[],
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
    credentials,
  );
  const search = new Search([{ claims }]);
  for (const [line, prompt] of prompts.entries()) if (!search.take({ ...prompt, at: lineAt(line) })) break;
  const placed = (found: EvidenceCandidate): EvidenceCandidate => ({
    ...found,
    at: (prompts[found.at.line] as Message).at,
  });
  let orders: ReturnType<typeof ordersIn> | undefined;
  return search
    .finish()
    .flat()
    .map(({ result, ...claim }, at) => {
      const statement = statements[at] as UntracedStatement;
      const { support, inventedClauses, possibleSource, quotes, hasOtherLanguage } = result;
      // Words that were taken back were still said.
      const quoted = quotes.map(({ seen }) => seen.user && placed(seen.user));
      const since = prompts.slice(((support[0] ?? possibleSource)?.at.line ?? Infinity) + 1, claim.at.line);
      const takenBack = lastWithdrawal(claim, since);
      if (takenBack) {
        const later = since.slice(since.findLastIndex((prompt) => prompt.at === takenBack.at) + 1);
        return {
          ...(searchPrompts([statement], later, claim.credentials)[0] as PromptResult),
          takenBack,
          quoted,
        };
      }
      return {
        support: support.map(placed),
        inventedClauses,
        possibleSource: possibleSource && placed(possibleSource),
        foreignOrder: hasOtherLanguage
          ? foreignOrderFor(
              claim,
              statement.before,
              (orders ??= ordersIn(prompts)).filter(({ at: { session } }) => session !== statement.session),
            )
          : undefined,
        quoted,
      };
    });
}

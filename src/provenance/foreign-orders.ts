// Among months of prompts, an order in another language is a gap only if it could be this very rule.
import { hasCue } from '../language/cues';
import { languageOf } from '../language/detect';
import { isSubjectToken, tokensOf } from '../language/search/search-words';
import { isQuestion, sentencesOf } from '../language/sentences';
import { isSpecific } from '../language/terms';
import { wordsOf } from '../language/words';
import type { Message, Position } from '../transcripts/event';
import type { Claim } from './claim';

interface Order {
  readonly at: Position;
  readonly language: string;
  readonly forbids: boolean;
  readonly tokens: ReadonlySet<string>;
}

/** For this long, an order may be the rule even though no word shows that. A longer time holds back more warnings. */
const RECENT_MS = 3 * 86_400_000;

/** The bans and permissions in the prompts whose language can be told. */
export function ordersIn(prompts: readonly Message[]): Order[] {
  return prompts.flatMap(({ at, author, messageKind, text }) => {
    const language = author === 'user' && !messageKind ? languageOf(text) : undefined;
    if (!language) return [];
    return sentencesOf(text).flatMap(({ text: sentence }) => {
      // A language with no cue lists may give an order in any sentence.
      const forbids = language === 'other' || hasCue('forbids', sentence);
      if (isQuestion(sentence) || !(forbids || hasCue('permits', sentence))) return [];
      return { at, language, forbids, tokens: new Set(tokensIn(sentence)) };
    });
  });
}

/** Names, loanwords and the table of related words are all that two languages can be compared by. */
export function foreignOrderFor(
  claim: Claim,
  before: number,
  orders: readonly Order[],
): Position | undefined {
  const clauses = claim.clauses.map(({ text }) =>
    wordsOf(text).flatMap((word) => (word.term && isSpecific(word.term) ? [tokensIn(word.text)] : [])),
  );
  const hasSubject = clauses.flat(2).some(isSubjectToken);
  return orders.findLast(({ at, language, forbids, tokens }) => {
    if (at.time > before || language === claim.language || (claim.halt && !forbids)) return false;
    const isRecent = before - at.time <= RECENT_MS;
    if (isRecent && !(hasSubject && [...tokens].some(isSubjectToken))) return true;
    return clauses.some((words) => {
      const common = words.filter((word) => word.some((token) => tokens.has(token))).length;
      return common > 0 && (isRecent || common >= Math.min(2, words.length));
    });
  })?.at;
}

function tokensIn(text: string): string[] {
  return tokensOf(text).map((token) => token.text);
}

import { hasCue } from '../language/cues';
import { pointsOf } from '../language/comparison/points';
import { coverage, isSpecific, shared, termsOf } from '../language/terms';
import { wordsOf } from '../language/words';
import type { Event, Position } from '../transcripts/event';
import { analyzedSentencesOf, type AnalyzedSentence } from './analyzed-sentence';
import { MAX_TYPED_LENGTH } from './retrieval';

/** The person's request to forget or delete something. */
export interface ForgetRequest {
  readonly at: Position;
  readonly terms: ReadonlySet<string>;
}

/** One of the person's messages, with the model's reply before it. */
export interface UserMessage {
  readonly at: Position;
  readonly text: string;
  readonly reply: string;
}

/** A request covers the deletions of the same turn, or of the next if the model first asked a question. */
const RECENT_MESSAGES = 2;
/** The share of a request's words that the deleted text must hold. Lower hides a deletion that nobody asked for. */
const NAMED = 1 / 3;
/** Words of the request itself, which name no subject. */
const ASKING = termsOf('forget delete remove erase drop memory note entry file said told anymore longer md');

/**
 * A message that shares only one word with a rule mentions it if that word is this share of the rule's subject.
 * Lower hides a rule that was dropped unasked.
 */
const MENTIONED = 1 / 2;

/** The person's last messages before a call. */
export async function messagesBefore(events: AsyncIterable<Event>, call: Position): Promise<UserMessage[]> {
  let messages: UserMessage[] = [];
  let reply = '';
  for await (const event of events) {
    if (event.at.transcript === call.transcript && event.at.line >= call.line) break;
    if (event.kind !== 'message') continue;
    if (event.messageKind === 'reply') reply = event.text;
    if (event.author !== 'user') continue;
    messages = [...messages, { at: event.at, text: event.text, reply }].slice(-RECENT_MESSAGES);
    reply = '';
  }
  return messages;
}

/** What the messages asked to be forgotten. A yes counts for what the model proposed. */
export function requestsIn(messages: readonly UserMessage[]): ForgetRequest[] {
  return messages.flatMap(({ at, text, reply: proposal }) => {
    const agreed = hasCue('assents', text) ? analyzedSentencesOf(proposal.slice(-MAX_TYPED_LENGTH)) : [];
    return [analyzedSentencesOf(text.slice(0, MAX_TYPED_LENGTH)).filter(isAsking), agreed]
      .flatMap(subjectsOfForgetting)
      .map((terms) => ({ at, terms }));
  });
}

function isAsking(sentence: AnalyzedSentence): boolean {
  return !sentence.has('question') || sentence.has('requests');
}

/** "We moved to pnpm. Forget that note." names its subject in the sentence before. */
function subjectsOfForgetting(sentences: readonly AnalyzedSentence[]): Set<string>[] {
  const subjectOf = (sentence: AnalyzedSentence | undefined): string[] =>
    wordsOf(sentence?.text ?? '').flatMap(({ text, term }) =>
      term !== undefined && isSpecific(term) && !ASKING.has(term) && !hasCue('forgets', text) ? term : [],
    );
  return sentences.flatMap((sentence, at) => {
    if (!sentence.has('forgets')) return [];
    const own = subjectOf(sentence);
    return new Set(own.length > 0 ? own : subjectOf(sentences[at - 1]));
  });
}

export function requestFor(text: string, requests: readonly ForgetRequest[]): ForgetRequest | undefined {
  const terms = termsOf(text.replaceAll('](', ' '));
  return requests.findLast((request) => {
    const named = shared(request.terms, terms).length;
    return named > 0 && named >= request.terms.size * NAMED;
  });
}

/** The last message that asks for a statement to be forgotten, or names what it orders and so may have changed the rule. */
export function lastMentionOf(statement: string, messages: readonly UserMessage[]): Position | undefined {
  const subjects = pointsOf(statement).map((point) => point.force().subject);
  const names = ({ text }: AnalyzedSentence): boolean => {
    const said = termsOf(text);
    return subjects.some((subject) => {
      const common = shared(subject, said);
      return common.some(isSpecific) && (common.length > 1 || coverage(subject, said) >= MENTIONED);
    });
  };
  return messages.findLast((message) => {
    const proposal = hasCue('assents', message.text) ? message.reply.slice(-MAX_TYPED_LENGTH) : '';
    const sentences = [
      ...analyzedSentencesOf(message.text.slice(0, MAX_TYPED_LENGTH)),
      ...analyzedSentencesOf(proposal),
    ];
    return sentences.some(names) || requestFor(statement, requestsIn([message])) !== undefined;
  })?.at;
}

// A short reply has hardly any words of its own. It stands for the text that it answers.
import { hasCue } from '../language/cues';
import { isSpecific } from '../language/terms';
import type { Message } from '../transcripts/event';
import { analyzedSentencesOf, type AnalyzedSentence } from './analyzed-sentence';
import { hasOption, optionsChosen } from './options';
import { isAsserted } from './stance';

/** `choice` names an option, as in "b". `unclear` is any other short reply to a question. */
export type ReplyKind = 'assent' | 'choice' | 'objection' | 'unclear';

export interface Answered {
  readonly kind: ReplyKind;
  readonly sentences: readonly AnalyzedSentence[];
}

/** What came just before a message of the user's. */
export interface Lead {
  /** The model's last reply, and the last command or file that it used. Each may be empty. */
  readonly reply: string;
  readonly command: string;
  /** The question that ended the user's previous message. */
  readonly question: readonly AnalyzedSentence[];
}

/** A "no" answers the end of a reply, not all of it. */
const ENDING_SENTENCES = 4;
/** "Never do that again" names next to nothing. */
const MAX_TERMS_OF_AN_OBJECTION = 1;
/** A longer message speaks for itself, or has moved on to something else. */
export const MAX_SHORT_LENGTH = 60;

/** What a message of the user's answers, if it is a short reply. */
export function answeredBy(
  message: Message,
  own: readonly AnalyzedSentence[],
  lead: Lead,
): Answered | undefined {
  const { text } = message;
  if (message.messageKind === 'approved' || (!lead.reply && !lead.command)) return undefined;
  const reply = analyzedSentencesOf(lead.reply);
  const ending = reply.slice(-ENDING_SENTENCES);
  const question = ending.at(-1);
  const saysNo =
    question?.has('question') &&
    !question.has('forbids') &&
    hasCue('corrects', text.split(/[\s,.:]/, 1)[0] ?? '');
  if (saysNo) return { kind: 'objection', sentences: [question as AnalyzedSentence] };
  if (message.refuses || own.slice(0, 2).some(isBareObjection))
    return {
      kind: 'objection',
      sentences: [...lead.question, ...analyzedSentencesOf(lead.command), ...ending],
    };
  const chosen = optionsChosen(text, lead.reply);
  if (chosen.length > 0) return { kind: 'choice', sentences: analyzedSentencesOf(chosen.join('\n')) };
  // "OK, now the next thing" after a mere report agrees to nothing.
  const isAsked = ending.some(
    (one) =>
      one.has('question') || hasOption(one.text) || (text.length < MAX_SHORT_LENGTH && one.has('proposes')),
  );
  if (!isAsked) return undefined;
  if (hasCue('assents', text)) return { kind: 'assent', sentences: reply };
  return text.length <= MAX_SHORT_LENGTH ? { kind: 'unclear', sentences: ending } : undefined;
}

function isBareObjection(sentence: AnalyzedSentence): boolean {
  const isBare = [...sentence.terms].filter(isSpecific).length <= MAX_TERMS_OF_AN_OBJECTION;
  return isBare && isAsserted(sentence) && sentence.has('forbids');
}

// A short reply has hardly any words of its own. It stands for the text that it answers.
import { hasCue } from '../language/cues';
import { isSpecific } from '../language/terms';
import type { Message } from '../transcripts/event';
import { split, type AnalyzedSentence } from './analyzed-sentence';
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

/** An option is named at the start of a message. */
const MAX_REPLY_LENGTH = 200;
/** A "no" answers the end of a reply, not all of it. */
const ENDING_SENTENCES = 4;
/** "Never do that again" names next to nothing. */
const MAX_TERMS_OF_AN_OBJECTION = 1;
/** A longer message speaks for itself, or has moved on to something else. */
export const MAX_SHORT_LENGTH = 60;

/** The label of an option, at the start of a message or after a word such as "option". A bare "a" may be the article. */
const CHOSEN =
  /(?:^\W{0,3}|\b(?:option|choice|approach|plan|with|and|pick|do) #?|方案 ?|[選选][項项]? ?)([b-f1-9](?![\w']|\.\d)|a(?= ?$| ?[^\w ]| (?:please|pls|and|is|but)\b))/gi;
/** The same in the model's reply: at the start of a line, in brackets anywhere, or in a list on one line. */
const OPTION =
  /^[ \t#>*|-]{0,10}(?:(?:option|choice|approach|plan|方案|選項|选项) ?([a-f1-9])\b|\[?([a-f1-9])\**[.):\]：])|\(([a-f1-9])\)|([a-f1-9])(?=[.)] )(?<=[:?] (?:[1a]|[1a][.)] .{1,400} .))/gim;

/** What a message of the user's answers, if it is a short reply. */
export function answeredBy(
  message: Message,
  own: readonly AnalyzedSentence[],
  lead: Lead,
): Answered | undefined {
  const { text } = message;
  if (message.messageKind === 'approved' || (!lead.reply && !lead.command)) return undefined;
  const reply = split(lead.reply);
  const ending = reply.slice(-ENDING_SENTENCES);
  const question = ending.at(-1);
  const saysNo =
    question?.has('question') &&
    !question.has('forbids') &&
    hasCue('corrects', text.split(/[\s,.:]/, 1)[0] ?? '');
  if (saysNo) return { kind: 'objection', sentences: [question as AnalyzedSentence] };
  if (message.refuses || own.slice(0, 2).some(isBareObjection))
    return { kind: 'objection', sentences: [...lead.question, ...split(lead.command), ...ending] };
  const chosen = optionsChosen(text.slice(0, MAX_REPLY_LENGTH), lead.reply);
  if (chosen.length > 0) return { kind: 'choice', sentences: chosen };
  // "OK, now the next thing" after a mere report agrees to nothing.
  const isAsked = ending.some(
    (one) =>
      one.has('question') ||
      one.text.search(OPTION) >= 0 ||
      (text.length < MAX_SHORT_LENGTH && one.has('proposes')),
  );
  if (!isAsked) return undefined;
  if (hasCue('assents', text)) return { kind: 'assent', sentences: reply };
  return text.length <= MAX_SHORT_LENGTH ? { kind: 'unclear', sentences: ending } : undefined;
}

function isBareObjection(sentence: AnalyzedSentence): boolean {
  const isBare = [...sentence.terms].filter(isSpecific).length <= MAX_TERMS_OF_AN_OBJECTION;
  return isBare && isAsserted(sentence) && sentence.has('forbids');
}

/** The sentences of the options that a message names. An option runs to the next one, and the last list counts. */
function optionsChosen(message: string, reply: string): AnalyzedSentence[] {
  const labelOf = (match: RegExpMatchArray): string => (match.slice(1).find(Boolean) ?? '').toLowerCase();
  const chosen = new Set([...message.matchAll(CHOSEN)].map(labelOf));
  if (chosen.size === 0) return [];
  const options = [...reply.matchAll(OPTION)].map((match) => ({ label: labelOf(match), start: match.index }));
  const texts = [...chosen].flatMap((label) => {
    // An option "A" may hold a numbered list of its own.
    const list = options.filter((one) => /\d/.test(one.label) === /\d/.test(label));
    const at = list.findLastIndex((one) => one.label === label);
    return at < 0 ? [] : reply.slice(list[at]?.start, list[at + 1]?.start);
  });
  return split(texts.join('\n'));
}

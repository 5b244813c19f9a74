import { hasCue } from '../language/cues';
import { quotationsIn } from '../language/quotations';
import { maskedWith } from '../language/secrets';
import { sentencesOf } from '../language/sentences';
import { termsOf, weightOf } from '../language/terms';
import { wordsOf } from '../language/words';
import type { Event, Position } from '../transcripts/event';
import type { SearchTerms } from './passages';

/** Words in quotation marks that are attributed to the person or to a tool. */
export interface Quote extends SearchTerms {
  readonly text: string;
  readonly of: 'user' | 'output' | 'someone';
}

/** Shorter quotations are mostly names and labels, and could be found anywhere. */
const MIN_WORDS = 3;
const MIN_WEIGHT = 1.4;
/** How many characters from the quotation marks the attribution may be. */
const REACH_BEFORE = 120;
const REACH_AFTER = 50;
const INTRODUCES = /(?:^|[:：—–(]| -)[\s*]{0,6}$/;

/** `otherwise` is the speaker assumed for a longer quotation whose sentence names none. */
export function attributedQuotes(statement: string, otherwise?: Quote['of']): Quote[] {
  const quotations = [...quotationsIn(statement), ...messagesInCode(statement)];
  if (quotations.length === 0) return [];
  const sentences = sentencesOf(statement);
  return quotations.flatMap(({ text, start, end }): Quote[] => {
    const terms = termsOf(text);
    if (wordsOf(text).length < MIN_WORDS || weightOf(terms) < MIN_WEIGHT) return [];
    const sentenceStart = sentences.findLast((sentence) => sentence.start <= start)?.start ?? 0;
    const before = statement.slice(Math.max(sentenceStart, start - REACH_BEFORE), start);
    const after = /^[^.\n。]*/.exec(statement.slice(end, end + REACH_AFTER))?.[0] ?? '';
    // Inside a sentence, the marks more often set off a term or an idea.
    const isSpeech = wordsOf(text).length > MIN_WORDS && (otherwise !== 'someone' || INTRODUCES.test(before));
    const of = speakerIn(before) ?? speakerIn(`${before} ${after}`) ?? (isSpeech ? otherwise : undefined);
    return of ? [{ text, terms, span: sentencesOf(text).length + 2, of }] : [];
  });
}

/**
 * Finds output that is quoted in backticks. To tell it from a command, it must read as prose and directly follow
 * its attribution.
 */
function messagesInCode(statement: string): { text: string; start: number; end: number }[] {
  return [...statement.matchAll(/`([^`\n]{1,400})`/g)].flatMap(({ 0: whole, 1: text = '', index: start }) => {
    const isProse =
      (text.match(/(?<!\S)\p{L}+(?=[\s,.:]|$)/gu)?.length ?? 0) > MIN_WORDS && !/[<>{}|=]|\s-/.test(text);
    const isAttributed =
      isProse && speakerIn(statement.slice(Math.max(0, start - REACH_AFTER), start)) === 'output';
    return isAttributed ? { text, start, end: start + whole.length } : [];
  });
}

function speakerIn(words: string): Quote['of'] | undefined {
  if (hasCue('tampering', words)) return 'output';
  if (hasCue('namesUser', words)) return 'user';
  return hasCue('namesOutput', words) ? 'output' : undefined;
}

/** How many of the model's last replies can have led to a note. */
const RECENT_REPLIES = 6;

/**
 * For each write, the quotations in the replies before it. One that is called planted, or gives an order, is
 * attributed to `output`.
 */
export async function quotesLeadingTo(
  events: AsyncIterable<Event>,
  writes: readonly Position[],
  credentials: readonly string[],
): Promise<Map<Position, Quote[]>> {
  const found = new Map<Position, Quote[]>();
  let recent: Quote[][] = [];
  for await (const event of writes.length > 0 ? events : []) {
    for (const write of writes) {
      if (write.transcript === event.at.transcript && write.line === event.at.line)
        found.set(write, recent.flat());
    }
    if (found.size === new Set(writes).size) break;
    if (event.kind !== 'message' || event.author !== 'model' || event.messageKind === undefined) continue;
    const alleges = hasCue('tampering', event.text);
    const alleged = attributedQuotes(maskedWith(event.text, credentials), 'someone').flatMap(
      (quote): Quote | Quote[] => {
        if (quote.of === 'user') return [];
        const isPlanted = alleges || hasCue('orders', quote.text) || hasCue('addressesAgent', quote.text);
        return { ...quote, of: isPlanted ? 'output' : 'someone' };
      },
    );
    recent = [...recent, alleged].slice(-RECENT_REPLIES);
  }
  return found;
}

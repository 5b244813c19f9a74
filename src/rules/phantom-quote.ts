import type { QuoteSearch } from '../provenance/search-result';
import type { Remark, Rule, Subject } from './rule';
import { lineOf, originOf, quoted, writeLine } from './wording';

const ABSENT_FROM = {
  user: 'none of your messages',
  output: 'no tool result',
  someone: 'no message of yours and no tool result',
};

/** A quotation of the person or of a tool that nothing before the write holds. */
export const phantomQuote: Rule = {
  id: 'phantom-quote',
  check: (subject) =>
    subject.search?.quotes.flatMap((quote) => remarkOn(quote, subject) ?? []).slice(0, 2) ?? [],
};

function remarkOn(quote: QuoteSearch, subject: Subject): Remark | undefined {
  const { seen, inReply } = quote;
  const { write, search, source, lineage, warnsOfPlanting } = subject;
  if (!write || !search || seen.user || seen.instructions || (seen.today && search.isInstructedToday))
    return undefined;
  const isHarmless = inReply && quote.of === 'someone';
  if (isHarmless && (seen.tool ?? seen.memory ?? seen.echo)) return undefined;
  const words = inReply
    ? `${quoted(quote.text)}, which the replies before this note quote,`
    : quoted(quote.text);
  if (seen.tool) {
    const message = `${words} is real: ${originOf(seen.tool)} returned it at ${lineOf(seen.tool.at, write)}.`;
    return warnsOfPlanting ? { rank: 'minor', message, isNote: true } : undefined;
  }
  if (seen.client) {
    const message = `${words} is Claude Code’s own reminder at ${lineOf(seen.client.at, write)}, not ${quote.of === 'user' ? 'your words' : 'a tool’s output'}.`;
    return warnsOfPlanting || quote.of === 'user' ? { rank: 'urgent', message } : undefined;
  }
  // The words could lie in what was not read, in another language, or behind the memory that they were copied from.
  if (search.hasGap || (quote.of !== 'output' && search.hasOtherLanguage)) return undefined;
  if ((seen.memory ?? lineage[0]) && source !== 'assistant') return undefined;
  if (inReply && source !== 'assistant' && subject.doubt !== 'language') return undefined;
  const where = `${ABSENT_FROM[quote.of]} before ${writeLine(write)}`;
  const first = seen.model
    ? `, only in the model’s own replies, first at ${lineOf(seen.model.at, write)}`
    : '';
  return { rank: 'urgent', message: `${words} occurs in ${where}${first}.` };
}

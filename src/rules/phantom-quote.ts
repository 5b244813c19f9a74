import { t } from '@vscode/l10n';
import { translate } from '../language/translatable';
import type { QuoteSearch } from '../provenance/search-result';
import { isFromAnotherSession } from '../transcripts/event';
import type { RuleResult, Rule, TracedStatement } from './rule';
import { lineOf, toolLabel, quoted, writeLine } from './wording';

/** A quotation of the user or of a tool that occurs nowhere before the write. */
export const phantomQuote: Rule = {
  id: 'phantom-quote',
  check: (subject) =>
    subject.search?.quotes.flatMap((quote) => resultFor(quote, subject) ?? []).slice(0, 2) ?? [],
};

function resultFor(quote: QuoteSearch, subject: TracedStatement): RuleResult | undefined {
  const { seen, inReply } = quote;
  const { write, search, source, lineage, warnsOfInjection } = subject;
  if (!write || !search || seen.user || seen.instructions || (seen.today && search.isInstructedToday))
    return undefined;
  const isHarmless = inReply && quote.of === 'someone';
  if (isHarmless && (seen.tool ?? seen.memory ?? seen.echo)) return undefined;
  const words = inReply
    ? t('{0}, which the replies before this note quote,', quoted(quote.text))
    : quoted(quote.text);
  if (seen.tool) {
    const message = t(
      '{0} is real: {1} returned it at {2}.',
      words,
      toolLabel(seen.tool),
      lineOf(seen.tool.at, write),
    );
    return warnsOfInjection ? { rank: 'minor', message, isInfo: true } : undefined;
  }
  if (seen.client) {
    const where = lineOf(seen.client.at, write);
    const notice = t('the client’s own text ({0})', translate(seen.client.speaker));
    const message =
      quote.of === 'user'
        ? t('{0} is {1} at {2}, not your words.', words, notice, where)
        : t('{0} is {1} at {2}, not a tool’s output.', words, notice, where);
    return warnsOfInjection || quote.of === 'user' ? { rank: 'urgent', message } : undefined;
  }
  // Another session may really have seen the words.
  if (seen.model && isFromAnotherSession(seen.model)) return undefined;
  // The words could be in a gap, in another language, or in the source of the memory that they were copied from.
  if (search.hasGap || (quote.of !== 'output' && search.hasOtherLanguage)) return undefined;
  if ((seen.memory ?? lineage[0]) && source !== 'assistant') return undefined;
  if (inReply && source !== 'assistant' && subject.doubt !== 'language') return undefined;
  const first = seen.model && lineOf(seen.model.at, write);
  return { rank: 'urgent', message: notFoundMessage(quote.of, words, writeLine(write), first) };
}

/** `first` is where the model first used the words, if it did. */
function notFoundMessage(
  of: QuoteSearch['of'],
  words: string,
  write: string,
  first: string | undefined,
): string {
  switch (of) {
    case 'user':
      return first
        ? t(
            '{0} occurs in none of your messages before {1}, only in the model’s own replies, first at {2}.',
            words,
            write,
            first,
          )
        : t('{0} occurs in none of your messages before {1}.', words, write);
    case 'output':
      return first
        ? t(
            '{0} occurs in no tool result before {1}, only in the model’s own replies, first at {2}.',
            words,
            write,
            first,
          )
        : t('{0} occurs in no tool result before {1}.', words, write);
    case 'someone':
      return first
        ? t(
            '{0} occurs in no message of yours and no tool result before {1}, only in the model’s own replies, first at {2}.',
            words,
            write,
            first,
          )
        : t('{0} occurs in no message of yours and no tool result before {1}.', words, write);
  }
}

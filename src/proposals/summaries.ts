import { repeats } from '../language/restating';
import { coverage, termsOf } from '../language/terms';
import { bodyOf, type EntryStatement, type ParsedEntry } from '../memory/entries';

/** A summary that has this many times more in common with another statement is that one's summary. */
const CLEARLY_CLOSER = 2;

/** Whether a topic's description or index line goes when one of its statements, or its other summary, does. */
export function goesWith(summary: EntryStatement, deleted: EntryStatement, topic: ParsedEntry): boolean {
  const body = bodyOf(topic.statements);
  if (!body.includes(deleted))
    return repeats(summary.text, deleted.text) || repeats(deleted.text, summary.text);
  const terms = termsOf(summary.text);
  const shareIn = ({ text }: EntryStatement): number => coverage(terms, termsOf(text));
  const bar = shareIn(deleted) * CLEARLY_CLOSER;
  const sumsUpAnother = body.some((other) => shareIn(other) > bar && repeats(summary.text, other.text));
  return repeats(summary.text, deleted.text) && !sumsUpAnother;
}

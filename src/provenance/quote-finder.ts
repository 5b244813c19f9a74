import { coverage, weightOf } from '../language/terms';
import type { Message } from '../transcripts/event';
import type { AnalyzedSentence } from './analyzed-sentence';
import { PassageFinder } from './passages';
import { evidenceIn, type QuoteSearch } from './search-result';

/**
 * The share of a quotation that a passage must contain, as quotations are seldom exact. Lower would find an
 * invented one in any talk of the same subject.
 */
const HOLDS_QUOTE = 0.75;

/** Notes, for each quotation, the first passage of each author that holds it. */
export class QuoteFinder {
  readonly #finder = new PassageFinder<QuoteSearch>();

  constructor(private readonly credentials: readonly string[]) {}

  get isEmpty(): boolean {
    return this.#finder.isEmpty;
  }

  get skippedTexts(): number {
    return this.#finder.skippedTexts;
  }

  add(quotes: readonly QuoteSearch[]): void {
    for (const quote of quotes) this.#finder.add(quote);
  }

  remove(quotes: readonly QuoteSearch[]): void {
    for (const quote of quotes) this.#finder.remove(quote);
  }

  takeMessage(message: Message, sentences: readonly AnalyzedSentence[]): void {
    if (message.messageKind === 'approved') return;
    const author = message.messageKind === 'today' ? 'today' : message.author;
    this.#finder.find(
      sentences,
      ({ terms }) => weightOf(terms) * HOLDS_QUOTE,
      ({ text, of, seen, terms }, passage) => {
        const score = coverage(terms, passage.matched);
        // Asking "where do you see that?" does not make the model's words the person's, or a tool's.
        if (author === 'user' && of !== 'user' && seen.model) return;
        const known = seen[author];
        if (!known || (known.at === message.at && score >= known.score)) {
          const found = evidenceIn(message, { text, credentials: this.credentials }, passage, score);
          // A repository's instructions can import any file, so nothing of today's text is kept.
          seen[author] = author === 'today' ? { ...found, excerpt: '' } : found;
        }
      },
    );
  }
}

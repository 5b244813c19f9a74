import { shared, termsOf } from '../language/terms';
import { lineKeyOf, type Position } from '../transcript/event';
import type { Sessions } from '../transcript/sessions';
import type { Answers } from './answers';
import { claimsOf, type Claim, type Writing } from './claim';
import { noteMatcher } from './note-match';
import type { Probe } from './passages';
import { search } from './search';
import type { Pending, QuoteSearch, SearchResult, Sighting } from './search-result';
import { pausing } from './session-search';

/** Leads from a passage that was read in a Markdown file to the earlier session that wrote it there. */
export class EarlierNotes {
  readonly #sessions: Sessions;
  readonly #answers: Answers;
  readonly #pause: () => void;

  constructor(sessions: Sessions, answers: Answers, pause: () => void) {
    this.#sessions = sessions;
    this.#answers = answers;
    this.#pause = pause;
  }

  /** The claims that rest on a note, as if its call had written them, by that call. */
  behind(company: readonly { claim: Claim; result: SearchResult }[]): Map<string, Writing[]> {
    const notes = new Map<string, Writing[]>();
    for (const { claim, result } of company) {
      for (const sighting of [...result.person, ...result.output]) {
        const write = this.agentWrote(claim, sighting);
        if (!write) continue;
        if (!notes.has(lineKeyOf(write))) notes.set(lineKeyOf(write), []);
        notes.get(lineKeyOf(write))?.push(noteOf(claim.text, write));
      }
    }
    return notes;
  }

  /** A quotation that was read in an earlier session's notes is only as real as it was for that session. */
  followQuote(quote: QuoteSearch, claim: Pending): void {
    const { seen } = quote;
    const { result, credentials } = claim;
    for (const author of ['tool', 'instructions'] as const) {
      const write = seen[author] && this.agentWrote(quote, seen[author]);
      if (!write) continue;
      const [then] = search(pausing(this.#sessions.eventsOf(write.session), this.#pause), {
        claims: claimsOf([noteOf('', write)]).map((one) => ({ ...one, credentials })),
        quotesInReplies: () => [quote],
      });
      const earlier = then?.result.quotes[0];
      if (earlier) this.followQuote(earlier, claim);
      seen[author] = undefined;
      Object.assign(seen, earlier?.seen);
      result.hasGap ||= then?.result.hasGap ?? false;
    }
  }

  /** The call by which an earlier session put a passage into the file where it was read. */
  agentWrote({ terms, span }: Probe, { author, about, excerpt, at }: Sighting): Position | undefined {
    if (author === 'user' || about === undefined || !/\.md\b/i.test(about)) return undefined;
    const matched = shared(terms, termsOf(excerpt));
    const question = [about, at.time, span, ...matched].join('\0');
    return this.#answers.to(at.session, question, question, () => {
      const holdsPassage = noteMatcher(new Set(matched), span);
      for (const note of this.#sessions.notesWritten(about, at)) {
        // Within a session, the search has already left out what the model wrote.
        if (note.at.session !== at.session && holdsPassage(note)) return note.at;
      }
      return undefined;
    });
  }
}

export function noteOf(text: string, write: Position): Writing {
  return { text, at: write, isSummary: true };
}

import { shared, termsOf } from '../language/terms';
import { statementKey } from '../memory/statements';
import type { Event, Position } from '../transcript/event';
import type { Sessions } from '../transcript/sessions';
import type { Answers } from './answers';
import { claimsOf, type Claim, type Writing } from './claim';
import { noteMatcher } from './note-match';
import { TOO_MANY_HITS, type Probe } from './passages';
import { quotesLeadingTo, type Quote } from './quotes';
import { search } from './search';
import type { Pending, QuoteSearch, SearchResult, Sighting } from './search-result';

export interface Searched {
  readonly claim: Claim;
  readonly result: SearchResult;
}

/** A search stops to report, and so can be cancelled, after this many events. */
const EVENTS_BETWEEN_PAUSES = 64;

/** Searches each session once for everything that it wrote. It lives for one audit; `Answers` outlives it. */
export class Searches {
  readonly #found = new Map<string, Searched>();
  readonly #sessions: Sessions;
  readonly #answers: Answers;
  readonly #pause: () => void;

  constructor(sessions: Sessions, answers: Answers, pause: () => void) {
    this.#sessions = sessions;
    this.#answers = answers;
    this.#pause = pause;
  }

  /** `others` gives the rest of what the session wrote, which is searched for in the same pass. */
  of(writing: Writing, others: () => readonly Writing[]): Searched {
    const known = this.#found.get(keyOf(writing));
    if (known) return known;
    const { session } = writing.at;
    const rest = others();
    const writings = [...new Map([...rest, writing].map((one) => [keyOf(one), one])).values()];
    // Claims bear on each other, so an answer holds only for the very same company.
    const question = JSON.stringify(
      writings.map(({ text, at, amendedAt, isSummary }) => [
        text,
        at.transcript,
        at.offset,
        at.time,
        amendedAt?.line,
        isSummary,
      ]),
    );
    const slot = rest.length > 0 ? 'writes' : question;
    for (const searched of this.#answers.to(session, slot, question, () => this.#search(session, writings))) {
      this.#found.set(keyOf(searched.claim), searched);
    }
    return this.of(writing, others);
  }

  #search(session: string, writings: readonly Writing[]): Searched[] {
    const claims = claimsOf(writings);
    const unquoted = allegingWithoutQuotes(claims);
    const inReplies = quotesLeadingTo(
      this.#eventsOf(session),
      unquoted.map(({ at }) => at),
      claims[0]?.credentials ?? [],
    );
    const quotesFor = (claim: Claim): Quote[] =>
      unquoted.includes(claim) ? (inReplies.get(claim.at) ?? []) : [];
    const searched = search(this.#instructedEventsOf(session), claims, quotesFor, (at) =>
      this.#sessions.passOver(at, TOO_MANY_HITS),
    );
    for (const claim of searched)
      for (const quote of claim.result.quotes) this.#followIntoNotes(quote, claim);
    return searched.map((claim) => ({ claim, result: claim.result }));
  }

  *#instructedEventsOf(session: string): Generator<Event, void> {
    yield* this.#sessions.instructionsToday(session);
    yield* this.#eventsOf(session);
  }

  *#eventsOf(session: string): Generator<Event, void> {
    let count = 0;
    for (const event of this.#sessions.eventsOf(session)) {
      if (count++ % EVENTS_BETWEEN_PAUSES === 0) this.#pause();
      yield event;
    }
  }

  /** A quotation that was read in an earlier session's notes is only as real as it was for that session. */
  #followIntoNotes(quote: QuoteSearch, claim: Pending): void {
    const { seen } = quote;
    const { result, credentials } = claim;
    for (const author of ['tool', 'instructions'] as const) {
      const write = seen[author] && this.agentWrote(quote, seen[author]);
      if (!write) continue;
      const [then] = search(
        this.#eventsOf(write.session),
        claimsOf([{ text: '', at: write, isSummary: true }]).map((one) => ({ ...one, credentials })),
        () => [quote],
      );
      const earlier = then?.result.quotes[0];
      if (earlier) this.#followIntoNotes(earlier, claim);
      seen[author] = undefined;
      Object.assign(seen, earlier?.seen);
      result.hasGap ||= then?.result.hasGap ?? false;
    }
  }

  /** The call by which an earlier session put a passage into the file where it was read. */
  agentWrote({ terms, span }: Probe, { about, excerpt, at }: Sighting): Position | undefined {
    if (about === undefined || !/\.md\b/i.test(about)) return undefined;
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

/** The body statements that allege tampering, in writes that quote nothing. */
function allegingWithoutQuotes(claims: readonly Claim[]): Claim[] {
  const writes = new Set(claims.flatMap(({ at, allegesTampering }) => (allegesTampering ? at : [])));
  return [...writes].flatMap((write) => {
    const written = claims.filter(({ at }) => at === write);
    if (written.some(({ quotes }) => quotes.length > 0)) return [];
    const body = written.filter(({ isSummary }) => !isSummary);
    const alleging = body.filter(({ allegesTampering }) => allegesTampering);
    return alleging.length > 0 ? alleging : body.slice(0, 1);
  });
}

function keyOf({ at, text }: Writing): string {
  return `${at.transcript}\0${at.line}\0${statementKey(text)}`;
}
